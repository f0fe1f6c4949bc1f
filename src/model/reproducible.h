/* Makes a report the same bytes from run to run. */
#ifndef CLREPORT_MODEL_REPRODUCIBLE_H
#define CLREPORT_MODEL_REPRODUCIBLE_H

#include "model/report.h"

/* A copy without the time, volatile and measured values, build logs and what drivers printed. */
const Report *reproducible_copy(Arena *arena, const Report *original);

#endif
