/* Drift in a fleet: each host against its own past, a baseline or its peers. */
#ifndef CLREPORT_FLEET_FLEET_H
#define CLREPORT_FLEET_FLEET_H

#include "render/render.h"

/* What a host is compared with. One that has no past, or no baseline, is compared with its peers.
 */
typedef enum { AGAINST_PEERS, AGAINST_BASELINE, AGAINST_PAST } FleetReference;

typedef struct {
    FleetReference reference;
    int64_t since;               /* with AGAINST_PAST, the time from which a finding is new */
    const ReportStore *baseline; /* with AGAINST_BASELINE */
    bool is_golden;              /* the baseline has one report, which applies to every host */
    const char *group_by;        /* a label, or NULL */
    int64_t now;
    uint32_t max_age_seconds; /* 0 for no limit */
} FleetOptions;

typedef struct Fleet Fleet;

/* The result borrows from the stores, which must be finished. With AGAINST_PAST, the store's
 * purpose must be ORDER_AS_SERIES. It adds to `gaps`. */
const Fleet *fleet_analyse(Arena *arena, const ReportStore *store, FleetOptions options,
                           Policy *policy, Gaps *gaps);

Verdict fleet_verdict(const Fleet *fleet);
Page fleet_page(Arena *arena, const Fleet *fleet, const Policy *policy, bool in_full);
Page fleet_recipient_page(Arena *arena, const Fleet *fleet, const Policy *policy);
Node *fleet_document(Arena *arena, const Fleet *fleet, const Policy *policy);
Gauges fleet_gauges(Arena *arena, const Fleet *fleet);

#endif
