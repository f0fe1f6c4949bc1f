/* Builds a user's files and asks what their kernels may do. It runs nothing. */
#ifndef CLREPORT_COLLECT_PROBE_SOURCES_H
#define CLREPORT_COLLECT_PROBE_SOURCES_H

#include "collect/kernel_source.h"
#include "collect/trial.h"

/* Each file is a probe of its own, with its own timeout. */
void probe_sources(Trial *trial, const KernelSources *sources);

#endif
