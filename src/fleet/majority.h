/* How one host differs from what is usual in its fleet. */
#ifndef CLREPORT_FLEET_MAJORITY_H
#define CLREPORT_FLEET_MAJORITY_H

#include "fleet/composition.h"

/* Findings as a diff gives them, with the majority as the old side. */
Findings compare_with_majority(Arena *arena, const Composition *composition, const Report *report,
                               Policy *policy);

#endif
