/* Turns a driver's bytes into a typed value. */
#ifndef CLREPORT_COLLECT_DECODE_H
#define CLREPORT_COLLECT_DECODE_H

#include "model/value.h"

/* Bytes that do not fit the type give an error value. NULL means that the driver said "not
 * applicable". The result does not refer to the bytes. */
const Value *decode_answer(Arena *arena, const Property *property, const void *bytes, size_t size);

#endif
