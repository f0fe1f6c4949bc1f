/* Collects this machine's report. The calling process loads neither a driver nor the loader, and
 * must have no other threads. */
#ifndef CLREPORT_COLLECT_COLLECT_H
#define CLREPORT_COLLECT_COLLECT_H

#include "collect/collect_options.h"
#include "model/report.h"

/* `notices` receives lines for the user: what drivers printed, and what could not be found out.
 * NULL only if collection could not even be tried. The report has no time yet. */
Report *collect_report(Arena *arena, const CollectOptions *options, Strings *notices, Error *error);

#endif
