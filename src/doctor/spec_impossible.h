/* Numbers that no device can have, whatever its version and its profile. */
#ifndef CLREPORT_DOCTOR_SPEC_IMPOSSIBLE_H
#define CLREPORT_DOCTOR_SPEC_IMPOSSIBLE_H

#include "model/answers.h"

/* Why the answer is impossible, as in "no power of two"; NULL if it is possible or not known. */
const char *spec_impossibility(Arena *arena, const Answers *answers, const Property *property);

#endif
