/* Values as the clinfo programs print them, in any dialect. */
#ifndef CLREPORT_IMPORT_PRINTED_H
#define CLREPORT_IMPORT_PRINTED_H

#include "model/value.h"

/* False if the text is not understood. On success *value is NULL where the text holds nothing
 * to keep, such as handles. An error string gives an error value. */
bool printed_value(Arena *arena, const Property *property, const char *text, const Value **value);

/* The error that the text stands for, or NULL. */
const Value *printed_error(Arena *arena, const char *text);

/* All the numbers outside parentheses, as items. */
bool printed_numbers(Arena *arena, const char *text, Value *numbers);

bool printed_flags(Arena *arena, const Vocabulary *vocabulary, const char *text, Value *flags);

/* clinfo prints the three flags for local FP atomics under the names of the global ones. */
enum { LOCAL_FP_ATOMICS_SHIFT = 16 };

#endif
