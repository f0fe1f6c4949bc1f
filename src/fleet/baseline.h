/* Finds each host's earlier report. */
#ifndef CLREPORT_FLEET_BASELINE_H
#define CLREPORT_FLEET_BASELINE_H

#include "model/host_store.h"

typedef struct {
    const HostStore *hosts; /* NULL to compare with the majority instead */
    bool is_golden;         /* its one report stands for every host */
} Baseline;

typedef struct {
    Map earlier;     /* see host_pairs_earlier */
    Strings missing; /* the baseline's hosts that none was paired with */
} HostPairs;

/* Hosts go by name. Where a report names none, it goes with the file of the same name, if there is
 * just one on each side. */
HostPairs pair_hosts(Arena *arena, const HostStore *fleet, Baseline baseline);

const Host *host_pairs_earlier(const HostPairs *pairs, const Host *host); /* NULL for a new one */

#endif
