/* A user's kernels: whether each file still builds, and what its kernels may do. */
#ifndef CLREPORT_DIFF_COMPARE_BUILDS_H
#define CLREPORT_DIFF_COMPARE_BUILDS_H

#include "diff/comparison.h"

void compare_builds(Comparison *comparison);

/* The files that were built before, and were not given again. */
Strings builds_not_repeated(Arena *arena, const Answers *before, const Answers *after);

#endif
