/* Finds the lists in a line-by-line dump that lost members on the way, since a shorter list would
 * read as a loss. */
#ifndef CLREPORT_INPUT_CLINFO_REPAIR_DAMAGE_H
#define CLREPORT_INPUT_CLINFO_REPAIR_DAMAGE_H

#include "input/clinfo/dump.h"

/* The length to which a pager or a log cut the lines of an unwrapped dump, or UINT32_MAX. */
uint32_t find_cut_length(const Lines *lines);

/* Whether a value, as printed, was cut at the margin or has another program's message in it. */
bool value_is_torn(const Property *property, const char *printed);

/* Makes such lists unknown. `last` is the answer with which the dump stops, if any. */
void drop_partial_lists(Dump *dump, const Value *const *last);

#endif
