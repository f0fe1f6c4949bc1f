/* The difference between two reports. It refers to both, so they must outlive it. */
#ifndef CLREPORT_DIFF_DIFF_H
#define CLREPORT_DIFF_DIFF_H

#include "diff/host_changes.h"
#include "diff/pairing.h"
#include "policy/policy.h"
#include "policy/verdict.h"

typedef struct {
    const Report *before, *after;
    Pairing pairing;
    Findings findings; /* sorted, with equal ones merged */
    Findings unmerged;
    HostChanges host_changes;
    Strings devices_not_compared;
    Gaps gaps;
    Verdict verdict;
} Diff;

/* Marks the policy's acceptances that it uses. */
Diff diff_reports(Arena *arena, const Report *before, const Report *after, Policy *policy);

#endif
