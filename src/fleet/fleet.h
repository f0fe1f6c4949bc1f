/* Finds drift in a fleet: against each host's peers, or against a baseline. */
#ifndef CLREPORT_FLEET_FLEET_H
#define CLREPORT_FLEET_FLEET_H

#include "fleet/baseline.h"
#include "fleet/composition.h"
#include "policy/verdict.h"

typedef struct {
    const char *host;
    Findings findings;
    HostChanges likely_causes; /* with the majority as the old side */
} Outlier;

/* What changed, or differs from the peers', on hosts that are worse. */
typedef struct {
    HostChange change;
    Strings hosts;
} LikelyCause;

typedef struct {
    const char *host;
    Strings reasons;
} Shortfall;

typedef struct {
    Composition composition;
    bool has_baseline;
    VECTOR(Outlier) outliers;            /* worst first; only without a baseline */
    Findings groups;                     /* equal findings as one, with the hosts as places */
    VECTOR(LikelyCause *) likely_causes; /* most hosts first */
    Strings missing_hosts, new_hosts;
    VECTOR(Shortfall) shortfalls; /* hosts that fail the policy's requirements */
    size_t failing_hosts, superseded_reports;
    Gaps gaps;
    Verdict verdict;
} Fleet;

/* It borrows from both stores, which must be sorted. The gaps are those of reading them. */
Fleet fleet_analyse(Arena *arena, const HostStore *store, Baseline baseline, Policy *policy,
                    Gaps gaps);

#endif
