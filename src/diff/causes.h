/* One finding a cause: each finding that another explains moves into that one's `related`. */
#ifndef CLREPORT_DIFF_CAUSES_H
#define CLREPORT_DIFF_CAUSES_H

#include "policy/policy.h"

/* The findings are those of one device, or of one platform. */
void fold_by_cause(Arena *arena, Findings *findings, const Policy *policy);

#endif
