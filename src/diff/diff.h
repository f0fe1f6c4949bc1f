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

/* The order of devices counts for nothing, and the time taken grows as n log n. */
Pairing pair_devices(Arena *arena, const Report *before, const Report *after);

typedef struct {
    const Card *before, *after; /* `after` is NULL for a card without a partner */
    bool is_guess;              /* they share only the model, so their facts are not compared */
} CardPair;
typedef VECTOR(CardPair) CardPairs; /* one for each card of the old report, in its order */

uint64_t card_model_key(const Card *card); /* equal for cards with the same chip */

/* Changes around the drivers, which are often the cause of a finding */

typedef struct {
    const char *name;           /* "POCL_MEMORY_LIMIT", "limits.data", "kernel" */
    const char *before, *after; /* NULL when not set */
    bool is_of_card;
} HostChange;
typedef VECTOR(HostChange) HostChanges;

/* Adds the change, unless it is none or is there already, as with equal cards. */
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

/* Hosts must come one after another. It copies the change, and returns the copy. */
HostChange shared_changes_add(Arena *arena, SharedChanges *shared, const HostChange *change,
                              const char *host);
void shared_changes_write(Node *parent, const SharedChanges *shared); /* as "context" */

enum { CARD_SOFTWARE_COUNT = 3 };
extern const PropertyId card_software[CARD_SOFTWARE_COUNT]; /* its firmware and its kernel driver */

const char *library_change_name(Arena *arena, const Driver *driver); /* "path.libamdocl64.so" */

/* The diff */

/* It refers to both reports, so they must outlive it. */
typedef struct {
    const Report *before, *after;
    Pairing pairing;
    CardPairs cards;
    Parts hidden;      /* devices without a partner, which an incomplete report may be hiding */
    Findings findings; /* sorted, with equal ones joined */
    Findings unjoined;
    HostChanges host_changes;
    Gaps gaps;
    Verdict verdict;
} Diff;

/* Marks the policy's acceptances that it uses. */
Diff diff_reports(Arena *arena, const Report *before, const Report *after, Policy *policy);

Page diff_page(Arena *arena, const Diff *diff, const Policy *policy, const char *title,
               bool in_full);
Node *diff_document(Arena *arena, const Diff *diff, const Policy *policy);

/* A list of acceptances that lets this diff pass under its policy, and no worse one. */
Node *diff_acceptances(Arena *arena, const Diff *diff, const Policy *policy, const char *reason);

/* Single parts */

/* Compares the part's two sides by the rules of the property table: one finding for each cause. */
Findings compare_part(Arena *arena, const Part *part, const Policy *policy);
Findings compare_answers(Arena *arena, const Answers *before, const Answers *after,
                         const Policy *policy);

/* The same with `before` as what the part's peers have, and without most of what is only info. */
Findings compare_with_peers(Arena *arena, const Part *part, const Policy *policy);

/* The card's part, named by the first of its listings that the policy covers. NULL if the card
 * has listings and the policy covers none of them. */
Part *covered_card_part(Arena *arena, const Card *card, const Listings *own, const Policy *policy);

/* Drops the findings that follow only from a changed number of devices in the part's platform. */
void drop_side_effects(Findings *findings, size_t devices_before, size_t devices_after);

/* Adds to the gaps what only the old side knows. `is_same_reader` says that both sides are live
 * reports of one release, which ask one driver for the same properties each time. */
void note_lacking(Arena *arena, Gaps *gaps, const Answers *before, const Answers *after,
                  bool is_same_reader);

/* The same, with what only the new side knows too. Returns all the keys. */
Strings note_one_sided(Arena *arena, Gaps *gaps, const Answers *before, const Answers *after,
                       bool is_same_reader);

/* Adds findings for the probes and builds that passed on the old side and did not run again. */
void note_probes_not_run(Arena *arena, Findings *findings, const Part *device);

/* Whether both sides have the figure, and its samples spread so widely that they hide the change
 * between the two, or one as large as the tolerance. */
bool is_too_noisy(const Policy *policy, AnswerPair sides, const Property *property);

/* Notes such figures, and a GPU that was busy on either side. */
void note_speed_gaps(Arena *arena, Gaps *gaps, const Policy *policy, const Part *device);

/* The causes of a lost device. */
#define LEFT_THE_BUS "left the bus"
#define LEFT_THE_BUS_REMEDY                                                                        \
    "Unless it was taken out, see what dmesg says, power the machine off and on, and reseat it."
#define STILL_ON_THE_BUS "still on the bus, not offered"

/* Adds the cause of a device's loss to that of the failed driver that listed it. */
void add_cause_of_device(Arena *arena, Finding *failed_driver, Cause of_device);

#endif
