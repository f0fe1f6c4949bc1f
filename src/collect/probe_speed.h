/* The probe of --measure: it sizes each workload to the device, samples it, and notices a GPU that
 * another process is using. */
#ifndef CLREPORT_COLLECT_PROBE_SPEED_H
#define CLREPORT_COLLECT_PROBE_SPEED_H

#include "collect/trial.h"

/* Sends the figures and then the outcome. They count only if that is a pass. */
void probe_speed(Trial *trial, bool with_fp64);

#endif
