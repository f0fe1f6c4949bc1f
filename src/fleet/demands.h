/* Holds a fleet's hosts against the policy's requirements and groups. It lives in the arena. */
#ifndef CLREPORT_FLEET_DEMANDS_H
#define CLREPORT_FLEET_DEMANDS_H

#include "check/check.h"

typedef struct {
    const char *host;
    const HostGroup *group; /* or NULL */
    Strings reasons;
    uint64_t kind; /* equal where the same is unmet, whatever was found */
} Shortfall;

/* Start it zeroed. */
typedef struct {
    VECTOR(Shortfall) shortfalls;
    Map groups_used;
    size_t ungrouped_hosts;
} RequirementResults;

/* Whether the policy has nothing to say of the host, as it has only devices that do not matter. */
bool is_not_covered(const Policy *policy, const HostRequirements *required, const Report *report);

/* Notes the host's group, and adds its gaps. */
HostRequirements requirements_for_host(Arena *arena, Arena *scratch,
                                       RequirementResults *requirement_results,
                                       const Policy *policy, const Report *report, Gaps *gaps);

/* Whether the check passed. If not, the host is noted with the reasons. */
bool requirement_results_add(Arena *arena, RequirementResults *requirement_results,
                             const char *host, const Check *check);

/* Adds the gaps for groups that fit no host. */
void requirement_results_finish(Arena *arena, RequirementResults *requirement_results,
                                const Policy *policy, Gaps *gaps);

#endif
