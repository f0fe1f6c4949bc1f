/* How far a number may change before that is a finding. A zeroed Tolerances allows 1% in sizes of
 * memory, and what the table gives. */
#ifndef CLREPORT_POLICY_TOLERANCE_H
#define CLREPORT_POLICY_TOLERANCE_H

#include "policy/requirement.h"

typedef struct {
    Requirements devices; /* on the answers that the property is among; none for every device */
    double fraction;      /* of the old value */
    uint64_t amount;      /* in the property's unit */
} Tolerance;

typedef struct {
    VECTOR(Tolerance) of[PROPERTY_COUNT]; /* the last that fits a device counts */
} Tolerances;

bool tolerances_read(Arena *arena, const Node *map, Tolerances *tolerances, Error *error);

/* The answers of the device, card or platform whose number it is. */
typedef struct {
    const Answers *before, *after;
} AnswerPair;

uint64_t tolerated_change(const Tolerances *tolerances, AnswerPair sides, const Property *property,
                          uint64_t before);
bool is_tolerated(const Tolerances *tolerances, AnswerPair sides, const Property *property,
                  uint64_t before, uint64_t after);

#endif
