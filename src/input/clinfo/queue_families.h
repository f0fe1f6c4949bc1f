/* Intel's queue families as clinfo prints them. It repeats each family's properties in the place
 * of its capabilities, so those stay unknown. */
#ifndef CLREPORT_INPUT_CLINFO_QUEUE_FAMILIES_H
#define CLREPORT_INPUT_CLINFO_QUEUE_FAMILIES_H

#include "model/value.h"

bool parse_queue_families(Arena *arena, const char *text, Value *families);

/* Whether the line carries on the text dialect's list of families. */
bool continues_queue_families(const char *line);

#endif
