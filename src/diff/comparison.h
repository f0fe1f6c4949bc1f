/* What the files that compare two sets of answers share. */
#ifndef CLREPORT_DIFF_COMPARISON_H
#define CLREPORT_DIFF_COMPARISON_H

#include "policy/policy.h"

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

typedef enum { MOVED_DOWN, MOVED_UP, MOVED_ASIDE } Movement;

/* "fell from A to B", or its like among peers. */
const char *comparison_movement(const Comparison *comparison, Movement movement, const char *from,
                                const char *to);
const char *comparison_number_movement(const Comparison *comparison, const Property *property,
                                       uint64_t before, uint64_t after);

/* The rule for two numbers that differ, under the policy's tolerance. */
Rule comparison_judge_numbers(const Comparison *comparison, const Property *property,
                              uint64_t before, uint64_t after);

#endif
