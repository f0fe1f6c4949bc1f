/* The difference between two reports. */
#ifndef CLREPORT_DIFF_DIFF_H
#define CLREPORT_DIFF_DIFF_H

#include "render/render.h"

/* Decides which card on the new report's bus is which of the old. */

typedef struct {
    const Card *before, *after; /* `after` is NULL for a card without a partner */
    bool is_guess;              /* they share only the model, so their facts are not compared */
} CardPair;

/* One for each card of the old report, in its order. */
typedef VECTOR(CardPair) CardPairs;

CardPairs pair_cards(Arena *arena, const Report *before, const Report *after);

/* Equal for cards with the same chip. */
uint64_t card_model_key(const Card *card);

/* What changed around the drivers: variables, limits, the kernel, libraries, firmware. It is often
 * the cause. */

typedef struct {
    const char *name;           /* "POCL_MEMORY_LIMIT", "limits.data", "kernel" */
    const char *before, *after; /* NULL when not set */
} HostChange;
typedef VECTOR(HostChange) HostChanges;

/* Adds the change, unless it is none or is there already, as with equal cards. */
void host_changes_add(Arena *arena, HostChanges *changes, HostChange change);

enum { CARD_SOFTWARE_COUNT = 3 };
extern const PropertyId card_software[CARD_SOFTWARE_COUNT]; /* what a card runs, or is run by */

const char *library_change_name(Arena *arena, const Driver *driver); /* "path.libamdocl64.so" */
const char *describe_setting(const char *value); /* one side of a change, for people */
Node *host_change_write(Node *list, const HostChange *change);

/* Decides which device of the new report is which of the old. Position counts for nothing, and
 * the time taken grows as n log n. */

typedef enum { BASIS_UUID, BASIS_PCI_ADDRESS, BASIS_NAME, BASIS_TYPE, BASIS_COUNT } Basis;
extern const char *const basis_names[BASIS_COUNT];

typedef struct {
    Listing before, after;
    Basis basis;
    bool is_ambiguous; /* a different choice would have given different findings */
    bool is_other_model;
    Strings not_compared; /* keys known on one side only; filled in by the diff */
} Pair;

typedef struct {
    VECTOR(Pair) pairs;
    Listings only_old, only_new;
} Pairing;

Pairing pair_devices(Arena *arena, const Report *before, const Report *after);

/* The difference between two reports. It refers to both, so they must outlive it. */

typedef struct {
    const Report *before, *after;
    Pairing pairing;
    Findings findings; /* sorted, with equal ones merged */
    Findings unmerged;
    HostChanges host_changes;
    Strings devices_not_compared;
    Gaps gaps;
    Verdict verdict;
} Diff;

/* Marks the policy's acceptances that it uses. */
Diff diff_reports(Arena *arena, const Report *before, const Report *after, Policy *policy);

/* Compares the answers of two devices, or of two platforms, by the property table's rules. */

/* One finding for each cause, each naming `device`, which is NULL for platforms. */
Findings compare_answers(Arena *arena, const Answers *before, const Answers *after,
                         const Listing *device, const Policy *policy);

/* The same findings, in words that tell of no change, and without most of what is only info. */
Findings compare_with_peers(Arena *arena, const Answers *peers, const Answers *own,
                            const Listing *device, const Policy *policy);

/* What only one of two devices knows, and so cannot be compared. */

/* Adds to the gaps what only the old side knows. Every source records some properties, and one
 * reader asks one driver for the same ones each time, so the lack of those is no matter of dialect.
 * `is_same_reader` says that both sides are live reports of one release. */
void note_lacking(Arena *arena, Gaps *gaps, const Answers *before, const Answers *after,
                  bool is_same_reader);

/* The same, with what only the new side knows too. Returns all the keys. */
Strings note_one_sided(Arena *arena, Gaps *gaps, const Answers *before, const Answers *after,
                       bool is_same_reader);

/* Adds one finding if the old side passed probes that the new side did not run. */
void note_probes_not_run(Arena *arena, Findings *findings, const Answers *before,
                         const Listing *after);

/* Measured figures. They never repeat exactly, so a small change is not even info. */

/* Whether both sides have the figure, and its samples spread so widely that they hide the change
 * between the two, or one as large as the tolerance. */
bool is_too_noisy(const Policy *policy, AnswerPair sides, const Property *property);

/* Notes such figures, and a GPU that was busy on either side. */
void note_speed_gaps(Arena *arena, Gaps *gaps, const Policy *policy, const Answers *before,
                     const Listing *after);

/* Findings about the cards on the bus, whether or not a platform lists them. */

/* How a card differs from `peers`, which holds facts of a card. The findings name its device among
 * the listings, which are all of its report's. A card whose devices do not matter gives none. */
Findings compare_card(Arena *arena, const Answers *peers, const Card *card,
                      const Listings *listings, const Policy *policy);

/* Where the card of a lost device is now, and so why the device is gone. */

#define LEFT_THE_BUS "left the bus"
#define LEFT_THE_BUS_REMEDY                                                                        \
    "Unless it was taken out, see what dmesg says, power the machine off and on, and reseat it."
#define STILL_ON_THE_BUS "still on the bus, not offered"

/* Adds to a failed driver's own cause what is known of the devices that it took with it. */
void add_cause_of_casualty(Arena *arena, Finding *failure, const Finding *casualty,
                           const Driver *driver);

/* Tells the changes that only follow from another number of cards in a platform. */

/* Drops those from one device's findings: the card that was lost or added is the finding. */
void drop_side_effects(Findings *findings, size_t cards_before, size_t cards_after);

/* A diff for people and for CI. */
Summary diff_summary(Arena *arena, const Diff *diff, const Policy *policy, const char *title,
                     bool with_info);

/* The outcome of `diff` for scripts. It borrows the outcome's strings. */
Node *diff_document(Arena *arena, const Diff *diff, const Policy *policy);

/* Acceptances that let one diff pass, and no worse one. */

/* A list with an acceptance for whatever failed under the policy that the diff was made with. */
Node *diff_acceptances(Arena *arena, const Diff *diff, const Policy *policy, const char *reason);

#endif
