/* Finds drift in a fleet: against each host's peers, or against a baseline. */
#ifndef CLREPORT_FLEET_FLEET_H
#define CLREPORT_FLEET_FLEET_H

#include "diff/diff.h"
#include "fleet/composition.h"

typedef struct {
    const char *host;
    Findings findings;
} Outlier;

typedef struct {
    const char *host;
    Strings reasons;
} Shortfall;

typedef struct {
    const HostStore *hosts; /* NULL to compare with peers instead */
    bool is_golden;         /* its one report stands for every host */
} Baseline;

typedef struct {
    Composition composition;
    bool has_baseline;
    VECTOR(Outlier) outliers; /* worst first; only without a baseline */
    Findings groups;          /* equal findings as one, with the hosts as places */
    Strings missing_hosts, new_hosts;
    VECTOR(Shortfall) shortfalls; /* hosts that fail the policy's requirements */
    size_t failing_hosts;
    Verdict verdict;
} Fleet;

/* It borrows from both inventories, which must be sorted. */
Fleet fleet_analyse(Arena *arena, const HostStore *store, Baseline baseline, Policy *policy);

#endif
