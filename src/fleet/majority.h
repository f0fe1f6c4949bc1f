/* How one host differs from what is usual in its fleet. */
#ifndef CLREPORT_ANALYSIS_PEERS_H
#define CLREPORT_ANALYSIS_PEERS_H

#include "fleet/composition.h"

/* Findings as a diff gives them, with the majority as the old side. */
Findings compare_with_peers(Arena *arena, const Census *census, const Report *report,
                            Policy *policy);

#endif
