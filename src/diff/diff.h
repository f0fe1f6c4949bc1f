/* The difference between two reports, and the comparisons of single parts that it is made of. */
#ifndef CLREPORT_DIFF_DIFF_H
#define CLREPORT_DIFF_DIFF_H

#include "render/render.h"

/* Pairing: which device or card of the new report is which of the old */

typedef enum { BASIS_UUID, BASIS_PCI_ADDRESS, BASIS_NAME, BASIS_TYPE, BASIS_COUNT } Basis;
extern const char *const basis_names[BASIS_COUNT];

typedef struct {
    Listing before, after;
    Basis basis;
    bool is_ambiguous; /* a different choice would have given different findings */
    bool is_other_model;
    /* diff_reports sets these two. */
    const Part *part;
    Strings not_compared; /* keys known on one side only */
} Pair;

typedef struct {
    VECTOR(Pair) pairs;
    Listings only_old, only_new;
} Pairing;

/* The result does not depend on the order of the devices. The time is O(n log n). */
Pairing pair_devices(Arena *arena, const Report *before, const Report *after);

typedef struct {
    const Card *before, *after; /* `after` is NULL for a card without a partner */
    bool is_by_model_only;      /* they share only the model, so their facts are not compared */
} CardPair;
typedef VECTOR(CardPair) CardPairs; /* one for each card of the old report, in its order */

/* One id of a card. A card may have several, each of another type. */
typedef struct {
    const char *id;
    uint64_t type;                 /* ids are comparable only within one type */
    const char *slot;              /* NULL if not known */
    const char *platform, *device; /* NULL for a card that no platform lists */
    bool lacks_domain;             /* as in a Listing */
} CardId;
typedef VECTOR(CardId) CardIds;

/* The ids of the cards that the policy covers, as far as they identify the hardware. */
CardIds report_card_ids(Arena *arena, const Report *report, const Policy *policy);

/* Changes to the host, which are often the cause of a finding */

typedef struct {
    const char *name;           /* "POCL_MEMORY_LIMIT", "limits.data", "kernel" */
    const char *before, *after; /* NULL when not set */
    bool is_of_card;
} HostChange;
typedef VECTOR(HostChange) HostChanges;

/* Adds the change, unless both values are equal or the list already has it. */
void host_changes_add(Arena *arena, HostChanges *changes, HostChange change);
HostChange host_change_copy(Arena *arena, const HostChange *change);

const char *describe_setting(const char *value); /* one side of a change, for people */
const char *host_change_describe(Arena *arena, const HostChange *change);
void host_changes_write(Node *parent, const HostChanges *changes); /* as "context" */

/* One change, with all the hosts that had it. */
typedef struct {
    HostChange change;
    Strings hosts;
} SharedChange;

/* Start it zeroed. */
typedef struct {
    VECTOR(SharedChange) all;
    Map positions;
} SharedChanges;

/* Returns a copy of the change. All changes of one host must be added before those of the next. */
HostChange shared_changes_add(Arena *arena, SharedChanges *shared, const HostChange *change,
                              const char *host);
void shared_changes_write(Node *parent, const SharedChanges *shared); /* as "context" */

/* "at the same time on 3 of 4 hosts: kernel 6.1 -> 6.8", for a finding that `hosts` hosts have. */
const char *shared_change_describe(Arena *arena, const SharedChange *shared, size_t hosts);

enum { CARD_SETUP_COUNT = 5 };
extern const PropertyId card_setup[CARD_SETUP_COUNT]; /* firmware, kernel driver, modes */

/* The report's variables and limits, each as a change from not being set. */
HostChanges report_settings(Arena *arena, const Report *report);

const char *library_change_name(Arena *arena, const Driver *driver); /* "path.libamdocl64.so" */

/* The diff */

/* A diff points into both reports, so they must outlive it. */
typedef struct {
    const Report *before, *after;
    Pairing pairing;
    CardPairs cards;
    Parts hidden;      /* devices without a partner, which an incomplete report may be hiding */
    Parts unasked;     /* those whose driver --driver left out of the other report */
    Findings findings; /* sorted, with equal ones joined */
    Findings raw_findings;
    HostChanges host_changes;
    Gaps gaps;
    Verdict verdict;
    bool renews_baseline; /* the new report takes the place of the old; set by the caller */
    bool suggests_any_machine;
} Diff;

/* Sets `was_used` in the policy's acceptances that match. */
Diff diff_reports(Arena *arena, const Report *before, const Report *after, Policy *policy);

/* Adds, as warnings, what doctor finds in the new report and not in the old one. */
void diff_add_diagnoses(Arena *arena, Diff *diff, Policy *policy);

/* Sets `suggests_any_machine` if the failure, or else every gain, would be gone under that option.
 */
void diff_try_any_machine(Diff *diff, const Policy *policy);

/* The files that built on the device's old side, and were not tried on its new one. */
Strings builds_not_repeated(Arena *arena, const Part *device);

/* Adds the problems that a check found in the new report, and leaves the verdict to the caller. One
 * that the diff has already stays one finding. */
void diff_add_problems(Arena *arena, Diff *diff, const Policy *policy, const Findings *problems);

/* What else changed and may have caused a finding of this platform, or of the host if that is NULL:
 * the versions of its drivers, and the changes to the host. The result borrows from the diff. */
HostChanges diff_context(Arena *arena, const Diff *diff, const char *platform);

/* `is_unlike_peers` if the old side is what the host's peers have. */
void entry_add_shared_change(Arena *arena, Entry *entry, const SharedChange *shared,
                             bool is_unlike_peers);

const char *host_change_as_suspect(Arena *arena, const HostChange *change); /* "kernel 6.8" */

/* `old_name` and `new_name` are those of the inputs. */
Page diff_recipient_page(Arena *arena, const Diff *diff, const Policy *policy, const char *old_name,
                         const char *new_name);
Page diff_page(Arena *arena, const Diff *diff, const Policy *policy, const char *title,
               bool in_full);
Strings diff_hints(Arena *arena, const Diff *diff); /* what the user may want to do next */
Node *diff_document(Arena *arena, const Diff *diff, const Policy *policy);

/* A list of acceptances that lets this diff pass under its policy, and no worse one. */
Node *diff_acceptances(Arena *arena, const Diff *diff, const Policy *policy, const char *reason);

/* Single parts */

/* Compares two sets of answers by the rules of the property table: one finding for each cause. The
 * name of their platform may be NULL. */
Findings compare_answers(Arena *arena, const char *platform, const Answers *before,
                         const Answers *after, const Policy *policy);

/* Compares a part with its peers' answers in `before`. Most info findings are left out. */
Findings compare_with_peers(Arena *arena, const Part *part, const Policy *policy);

/* Drops the findings that follow only from a changed number of devices in the part's platform. */
void drop_side_effects(Findings *findings, size_t devices_before, size_t devices_after);

/* Adds a gap for each property that only the old side has. `is_same_collector` says that both
 * reports were collected live by one release of clreport, and so by the same queries. */
void note_missing_properties(Arena *arena, Gaps *gaps, const Answers *before, const Answers *after,
                             bool is_same_collector);

/* Like note_missing_properties, but for the properties that either side lacks. Returns their keys.
 */
Strings note_one_sided_properties(Arena *arena, Gaps *gaps, const Answers *before,
                                  const Answers *after, bool is_same_collector);

/* Adds findings for the probes and builds that passed on the old side and did not run again. */
void note_probes_not_run(Arena *arena, Findings *findings, const Part *device);

/* Whether both sides have the measurement, and its noise exceeds the change and the tolerance. */
bool is_too_noisy(const Policy *policy, const Part *part, const Property *property);

/* Adds gaps for noisy measurements, and for a GPU that was busy on either side. */
void note_speed_gaps(Arena *arena, Gaps *gaps, const Policy *policy, const Part *device);

/* The causes of a lost device. */
#define LEFT_THE_BUS "left the bus"
#define LEFT_THE_BUS_REMEDY                                                                        \
    "Unless it was taken out, see what dmesg says, power the machine off and on, and reseat it."
#define STILL_ON_THE_BUS "still on the bus, not offered"

/* Appends the cause of a device's loss to the finding about the failed driver that listed it. */
void add_cause_of_device(Arena *arena, Finding *failed_driver, Cause of_device);

#endif
