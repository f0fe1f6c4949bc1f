/* What --kernel and --measure add to the probes. Each device gets workers of its own, one after
 * another, when all other workers are done: nothing else of ours then runs beside a measurement. */
#ifndef CLREPORT_COLLECT_VISITS_H
#define CLREPORT_COLLECT_VISITS_H

#include "collect/collect_options.h"
#include "collect/supervisor.h"

/* Adds to the answers in the job's transcript. It fails only as `supervise` does. */
bool visit_devices(Arena *arena, const CollectOptions *options, Job *job, Strings *notices,
                   Error *error);

#endif
