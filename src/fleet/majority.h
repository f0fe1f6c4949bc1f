/* How one host differs from what is usual in its fleet. */
#ifndef CLREPORT_FLEET_MAJORITY_H
#define CLREPORT_FLEET_MAJORITY_H

#include "fleet/usual_differences.h"

/* Findings as a diff gives them, with the majority as the old side. Adds the host's gaps. The group
 * is the policy's for this host, or NULL. */
Findings compare_with_majority(Arena *arena, const Census *census, UsualDifferences *usual,
                               const Report *report, const HostGroup *group, Policy *policy,
                               Gaps *gaps);

#endif
