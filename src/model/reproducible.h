/* Makes a report the same bytes from run to run. */
#ifndef CLREPORT_MODEL_REPRODUCIBLE_H
#define CLREPORT_MODEL_REPRODUCIBLE_H

#include "model/report.h"

/* Drops the time, the volatile values, the build logs and what drivers printed. */
void report_make_reproducible(Arena *arena, Report *report);

#endif
