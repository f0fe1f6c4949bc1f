/* AMD gives the allocation limit modulo 2^32 as its pipe packet size, which can then fall as the
 * limit rises. Such an answer says nothing of its own. */
#ifndef CLREPORT_MODEL_WRAPPED_H
#define CLREPORT_MODEL_WRAPPED_H

#include "model/answers.h"

bool is_wrapped(const Answers *answers, const Property *property);

/* What such a driver would answer, given the other answers; NULL if that is not known. */
const Value *wrapped_value(Arena *arena, const Answers *answers, const Property *property);

#endif
