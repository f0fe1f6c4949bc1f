/* Limits that a driver derives from the allocation limit, and that moved with it. */
#ifndef CLREPORT_DIFF_FOLLOWERS_H
#define CLREPORT_DIFF_FOLLOWERS_H

#include "policy/finding.h"

/* Moves each of them into the `followers` of the finding about the allocation limit. The findings
 * are those of one device. */
void fold_derived_limits(Arena *arena, Findings *findings);

#endif
