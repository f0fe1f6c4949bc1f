/* What the answers of one device or platform do that the specification forbids. */
#ifndef CLREPORT_DOCTOR_SPEC_BREACH_H
#define CLREPORT_DOCTOR_SPEC_BREACH_H

#include "model/answers.h"

typedef struct {
    const Property *property;
    const char *message;
} Breach;

typedef struct {
    Arena *arena;
    const Answers *answers;
    VECTOR(Breach) found;
    bool is_blamed[PROPERTY_COUNT]; /* so that one wrong answer is told once */
} Breaches;

/* NULL unless the answer can bear a finding: it is a value, is not yet blamed, and its query is not
 * ruled out, since drivers answer such queries with junk. */
const Value *breaches_witness(const Breaches *breaches, PropertyId id);

/* A list of extensions or features holds many answers, and so is never blamed as a whole. */
void breaches_blame(Breaches *breaches, PropertyId id);

void breaches_add(Breaches *breaches, PropertyId id, const char *pattern, ...) PRINTF_LIKE(3, 4);

#endif
