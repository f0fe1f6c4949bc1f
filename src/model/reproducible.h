/* Makes a report the same bytes from run to run. */
#ifndef CLREPORT_MODEL_REPRODUCIBLE_H
#define CLREPORT_MODEL_REPRODUCIBLE_H

#include "model/report.h"

/* Drops the time, the volatile values and the build logs. */
void report_make_reproducible(Arena *arena, Report *report);

#endif
