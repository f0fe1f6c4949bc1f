/* Which VBIOS, firmware, kernel driver and library file most hosts have. */
#ifndef CLREPORT_FLEET_SOFTWARE_POLL_H
#define CLREPORT_FLEET_SOFTWARE_POLL_H

#include "base/map.h"
#include "diff/host_changes.h"

/* Start it zeroed. It borrows the reports' texts. */
typedef struct {
    Map by_subject;
} SoftwarePoll;

void software_poll_add(Arena *arena, Arena *scratch, SoftwarePoll *poll, const Report *report);

/* Where a report that has voted differs from what half of the voters have, as the old side. */
HostChanges find_unusual_software(Arena *arena, const SoftwarePoll *poll, const Report *report);

#endif
