/* What the files of this folder share. */
#ifndef CLREPORT_DIFF_INTERNAL_H
#define CLREPORT_DIFF_INTERNAL_H

#include "diff/diff.h"

/* The comparison of one part's answers. */
typedef struct {
    Arena *arena;
    const Part *part;
    const Policy *policy;
    bool is_among_peers;
    Findings findings;
} Comparison;

/* Like compare_answers, for the two sides of a part. */
Findings compare_part(Arena *arena, const Part *part, const Policy *policy);

/* Adds a finding about a property. A loss in an experimental extension is only a warning. */
Finding *comparison_add(Comparison *comparison, const Property *property, Rule rule,
                        Message message);

/* The rule for two numbers that differ, under the policy. */
Rule comparison_number_rule(const Comparison *comparison, const Property *property, uint64_t before,
                            uint64_t after);

/* Whether the part is a processor, and the policy lets it be any one. */
bool ignores_machine(const Policy *policy, const Part *part);

/* Whether it is, and a change of this property need not be the driver's doing. */
bool is_due_to_machine(const Policy *policy, const Part *part, const Property *property);

/* Whether this is the allocation limit of such a part, whose memory is known. */
bool scales_with_memory(const Policy *policy, const Part *part, const Property *property);

/* That limit is judged as a share of memory if the memory changed too. */
bool is_judged_as_share(const Policy *policy, const Part *part, const Property *property);
Rule rule_for_share(const Part *part);

/* The least that this driver may give on another machine, or 0 if that is under 1%. */
uint32_t least_share_percent(const Answers *answers);

/* Whether a driver may have derived the change of this limit from that of the allocation limit. */
bool moved_with_allocation(const Part *part, const Property *limit);

void compare_members(Comparison *comparison, const Property *property, const Value *before,
                     const Value *after);
void compare_builds(Comparison *comparison);

/* Whether the change of a measured figure is no larger than the spread of its samples. */
bool is_within_noise(const Value *before, const Value *after);

/* Compares the properties of a later release, which cannot be judged. */
void compare_unknown_keys(Arena *arena, Findings *findings, const Part *part, ExtraAnswers before,
                          ExtraAnswers after);

/* Both take the findings of one part. The first moves each finding into the `related` of its cause.
 * The second moves limits into the `derived` of the allocation limit. */
void fold_by_cause(Arena *arena, Findings *findings, const Policy *policy);
void fold_derived_limits(Arena *arena, Findings *findings);

/* Adds to `related` the properties of other devices that change because this one is lost. */
void note_side_effects(Arena *arena, Finding *loss);

int listings_in_report_order(const void *left, const void *right); /* for VECTOR_SORT */

CardPairs pair_cards(Arena *arena, const Report *before, const Report *after);

/* These add to the diff's raw findings, its gaps and its hidden devices. */
void compare_cards(Arena *arena, Diff *diff, const Policy *policy);
void compare_hardware(Arena *arena, Diff *diff, const Policy *policy);
void find_lost_and_added(Arena *arena, Diff *diff, const Policy *policy);

/* Gives the findings that come from dividing a card anew that as their cause. */
void explain_divided_cards(Arena *arena, Diff *diff);

/* Whether the old report's card, which may be NULL, is a virtual function that is gone. */
bool was_turned_off(const Diff *diff, const Card *card);

/* The cause has no text if the reports do not show one. */
Cause cause_of_lost_device(Arena *arena, const Diff *diff, const Listing *lost);
bool has_left_the_bus(const Diff *diff, const Listing *lost); /* false where that is not known */

/* Empty unless both reports were collected live: a dump records none of it. */
HostChanges find_host_changes(Arena *arena, const Diff *diff);
Map index_by_key(Arena *arena, const Node *map); /* `map` may be NULL */

#endif
