/* What the files of this folder share. */
#ifndef CLREPORT_DIFF_INTERNAL_H
#define CLREPORT_DIFF_INTERNAL_H

#include "diff/diff.h"

/* Properties of a later release, which can be compared but not judged. */
void compare_unknown_keys(Arena *arena, Findings *findings, ExtraAnswers before,
                          ExtraAnswers after);

/* What the files that compare two sets of answers share. */

typedef struct {
    Arena *arena;
    const Answers *before, *after;
    const Policy *policy;
    bool is_with_peers; /* `before` is what other devices have, so nothing "fell" or "is gone" */
    Findings findings;
} Comparison;

enum { MEMBERS_SHOWN = 6 }; /* of a list, in one message */

/* Adds a finding about a property, and softens it where the table says so. */
Finding *comparison_add(Comparison *comparison, const Property *property, Rule rule,
                        const char *message);

/* Whichever of the two wordings suits the comparison. */
const char *comparison_words(const Comparison *comparison, const char *over_time,
                             const char *among_peers);
const char *comparison_number_movement(const Comparison *comparison, const Property *property,
                                       uint64_t before, uint64_t after);

/* The rule for two numbers that differ, under the policy's tolerance. */
Rule comparison_judge_numbers(const Comparison *comparison, const Property *property,
                              uint64_t before, uint64_t after);

/* Compares the values that are made of members: sets, flags and their like. */
void compare_sets(Comparison *comparison, const Property *property, const Value *before,
                  const Value *after);

/* A user's kernels: whether each file still builds, and what its kernels may do. */

void compare_builds(Comparison *comparison);

/* The files that were built before, and were not given again. */
Strings builds_not_repeated(Arena *arena, const Answers *before, const Answers *after);

/* Finds a change that is beyond both its tolerance and the spreads. */
void compare_speed(Comparison *comparison, const Property *property);

/* Findings about what is there at all: drivers, devices without a partner, and gaps in the
 * inputs. The hard part is to tell a device that is gone from one that could not be seen. */

/* Returns the devices without a partner that an incomplete report may be hiding. */
Strings find_lost_and_added(Arena *arena, const Report *before, const Report *after,
                            const Pairing *pairing, const CardPairs *cards, const Policy *policy,
                            Findings *findings);

void compare_buses(Arena *arena, const Report *before, const Report *after, const CardPairs *pairs,
                   const Policy *policy, Findings *findings, Gaps *gaps);

/* Gives the finding its cause and its remedy, as far as the reports show them. */
void explain_lost_device(Arena *arena, Finding *finding, const Listing *lost, const Report *before,
                         const Report *after, const CardPairs *cards);

/* One finding a cause: each finding that another explains moves into that one's `related`. */

/* The findings are those of one device, or of one platform. */
void fold_by_cause(Arena *arena, Findings *findings, const Policy *policy);

/* Limits that a driver derives from the allocation limit, and that moved with it. */

/* Moves each of them into the `followers` of the finding about the allocation limit. The findings
 * are those of one device. */
void fold_derived_limits(Arena *arena, Findings *findings);

/* Adds to the finding for a lost card what its loss changes on the others. */
void note_side_effects(Arena *arena, Finding *loss, const Listing *listing);

/* Empty unless both reports were collected live: a dump records none of it. */
HostChanges find_host_changes(Arena *arena, const Report *before, const Report *after,
                              const CardPairs *cards);

#endif
