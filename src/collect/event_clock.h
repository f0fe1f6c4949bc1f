/* Checks the times of a driver's events against the host's clock. Each function is false only if a
 * workload failed. */
#ifndef CLREPORT_COLLECT_EVENT_CLOCK_H
#define CLREPORT_COLLECT_EVENT_CLOCK_H

#include "collect/workloads.h"

/* Sets the bench's `tick` if the events do not count nanoseconds. */
bool event_clock_calibrate(Bench *bench);

/* Sets `ignores_events` if laps like this one of run_floats take far longer than they say. */
bool event_clock_check_lap(Bench *bench, uint32_t scale, const Lap *lap);

#endif
