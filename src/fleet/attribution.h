/* Whether the hosts that have a finding are just those with some driver, kernel or VBIOS. */
#ifndef CLREPORT_FLEET_ATTRIBUTION_H
#define CLREPORT_FLEET_ATTRIBUTION_H

#include "policy/policy.h"

typedef enum { FACTOR_DRIVER, FACTOR_KERNEL, FACTOR_VBIOS, FACTOR_COUNT } Factor;
extern const char *const factor_names[FACTOR_COUNT];

/* The hosts that run one version. */
typedef struct {
    const char *version;
    bool had_it_before; /* in the baseline, so it cannot be why anything changed */
    size_t hosts, affected;
} VersionShare;
typedef VECTOR(VersionShare) VersionShares;

typedef struct {
    Factor factor;
    VersionShares hit, spared; /* where most hosts have the finding, and the rest; largest first */
} Attribution;
typedef VECTOR(Attribution) Attributions;

/* What each host runs. Start it zeroed but for the first two members; the arena owns it. */
typedef struct {
    Arena *arena;
    bool are_changes; /* the findings are against a baseline */
    Map by_host, by_subject;
} Versions;

/* `earlier` is the host's baseline, or NULL. */
void versions_add(Versions *versions, Arena *scratch, const char *host, const Report *report,
                  const Report *earlier, const Policy *policy);

/* The factors that explain it best, if any does. The finding's places are its hosts. */
Attributions attribute_finding(Arena *arena, const Versions *versions, const Finding *finding);

/* "all 56 NVIDIA H200 hosts on 590.44.01, none of 28 on 580.178.04". The model may be NULL. */
const char *attribution_describe(Arena *arena, const Attribution *attribution, const char *model);

#endif
