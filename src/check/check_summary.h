/* A check for people and for CI. */
#ifndef CLREPORT_CHECK_CHECK_SUMMARY_H
#define CLREPORT_CHECK_CHECK_SUMMARY_H

#include "check/check.h"
#include "render/summary.h"

Summary check_summary(Arena *arena, const Check *check, const Policy *policy, const char *title);

#endif
