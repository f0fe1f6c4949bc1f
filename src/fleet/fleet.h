/* Finds drift in a fleet: against each host's peers, or against a baseline. */
#ifndef CLREPORT_FLEET_FLEET_H
#define CLREPORT_FLEET_FLEET_H

#include "fleet/age.h"
#include "fleet/baseline.h"
#include "fleet/composition.h"
#include "fleet/demands.h"
#include "fleet/likely_causes.h"
#include "fleet/problems.h"

typedef struct {
    Baseline baseline;
    const char *group_by; /* a label, or NULL */
    AgeLimit age;
} FleetOptions;

/* How one host did. */
typedef struct {
    const Host *host;
    bool fails;
    Findings findings;         /* only without a baseline */
    HostChanges likely_causes; /* likewise; the majority is the old side */
} HostResult;

typedef struct {
    Census census;

    bool has_baseline;
    Period period, baseline_period;
    VECTOR(HostResult) host_results; /* worst findings first, and then by name */
    Problems problems;
    LikelyCauses likely_causes;
    RequirementResults requirement_results;
    Strings missing_hosts, new_hosts;
    Strings uncovered_hosts; /* with only devices that do not matter to the policy */
    size_t failing_hosts, superseded_reports;
    Gaps gaps;
    Verdict verdict;
} Fleet;

/* It borrows from the stores, which must be sorted. The gaps are those of reading them. */
Fleet fleet_analyse(Arena *arena, const HostStore *store, FleetOptions options, Policy *policy,
                    Gaps gaps);

#endif
