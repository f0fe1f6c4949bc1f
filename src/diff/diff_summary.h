/* A diff for people and for CI. */
#ifndef CLREPORT_DIFF_DIFF_SUMMARY_H
#define CLREPORT_DIFF_DIFF_SUMMARY_H

#include "diff/diff.h"
#include "render/summary.h"

Summary diff_summary(Arena *arena, const Diff *diff, const Policy *policy, const char *title,
                     bool with_info);

#endif
