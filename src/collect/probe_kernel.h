/* The probes that build a small kernel, run it and check its result, one for each precision. */
#ifndef CLREPORT_COLLECT_PROBE_KERNEL_H
#define CLREPORT_COLLECT_PROBE_KERNEL_H

#include "collect/trial.h"

bool probe_single_precision(Trial *trial);
bool probe_double_precision(Trial *trial);
bool probe_half_precision(Trial *trial);

#endif
