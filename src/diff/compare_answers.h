/* Compares the answers of two devices, or of two platforms, by the property table's rules. */
#ifndef CLREPORT_DIFF_COMPARE_ANSWERS_H
#define CLREPORT_DIFF_COMPARE_ANSWERS_H

#include "model/answers.h"
#include "policy/finding.h"

typedef struct {
    bool is_set;
    double fraction; /* of the old value */
    uint64_t amount; /* in the property's unit */
} Tolerance;

typedef struct {
    Arena *arena;
    const Answers *before, *after;
    const Tolerance *tolerances; /* by PropertyId; where not set, 1% for memory and else none */
    Findings findings;
} Comparison;

/* Fills `findings`. They name neither device nor platform, and are not folded by cause yet. */
void compare_answers(Comparison *comparison);

/* The rest is shared by the files that make up the comparison. */

void compare_sets(Comparison *comparison, const Property *property, const Value *before,
                  const Value *after);

/* The rule for a change of this property for the better or for the worse. */
Rule rule_for(const Property *property, Direction direction);

/* Ties a new finding to its property, and softens it where the table says so. */
Finding *comparison_tie(const Comparison *comparison, Finding *finding, const Property *property);

#endif
