/* Where format 1.0 differs from today's. A report is written in the format that it came in. */
#ifndef CLREPORT_FORMAT_FIRST_FORMAT_H
#define CLREPORT_FORMAT_FIRST_FORMAT_H

#include "model/report.h"

bool is_first_format(const Report *report);

/* The row by which the report's format spells a value: 1.0 gave every version OpenCL's layout.
 * It may be a copy in the arena, and so has no id. */
const Property *property_as_spelt(Arena *arena, const Report *report, const Property *property);

/* The probe that a driver broke off in, which 1.0 has only in the words of the detail, or NULL. */
const Property *first_format_probe(const char *detail);

#endif
