/* Makes a report fit for a public bug tracker. */
#ifndef CLREPORT_MODEL_ANONYMISE_H
#define CLREPORT_MODEL_ANONYMISE_H

#include "model/report.h"

/* Removes the host name, UUIDs and the LUID, and rewrites home folders as "~" wherever a path can
 * stand. Labels stay: the user chose them. */
void report_anonymise(Arena *arena, Report *report);

#endif
