/* What changed, or differs from the peers', on the hosts that are worse. It lives in the arena. */
#ifndef CLREPORT_FLEET_LIKELY_CAUSES_H
#define CLREPORT_FLEET_LIKELY_CAUSES_H

#include "base/map.h"
#include "diff/host_changes.h"

typedef struct {
    HostChange change;
    Strings hosts;
} LikelyCause;

/* Start it zeroed. */
typedef struct {
    VECTOR(LikelyCause *) all;
    Map by_change;
} LikelyCauses;

/* Returns copies that outlive the host's report. */
HostChanges likely_causes_add(Arena *arena, LikelyCauses *causes, const char *host,
                              HostChanges changes);
void likely_causes_sort(LikelyCauses *causes); /* most hosts first */

#endif
