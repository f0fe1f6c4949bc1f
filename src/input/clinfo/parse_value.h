/* Values as the clinfo programs print them, in any dialect. */
#ifndef CLREPORT_INPUT_CLINFO_PARSE_VALUE_H
#define CLREPORT_INPUT_CLINFO_PARSE_VALUE_H

#include "model/value.h"

/* False if the text is not understood. On success *value is NULL where the text holds nothing
 * to keep, such as handles. An error string gives an error value. */
bool parse_value(Arena *arena, const Property *property, const char *text, const Value **value);

/* The error that the text stands for, or NULL. */
const Value *parse_query_error(Arena *arena, const char *text);

/* All the numbers outside parentheses, as items. */
bool parse_numbers(Arena *arena, const char *text, Value *numbers);

#endif
