/* The key of a snapshot in a database. It is the same for one report in any notation, and a report
 * keeps it from release to release. */
#ifndef CLREPORT_EXPORT_SNAPSHOT_ID_H
#define CLREPORT_EXPORT_SNAPSHOT_ID_H

#include "export/columns.h"

/* Both are SQL literals. The core id leaves out the details of answers that 0.1.0 ignored. */
const char *snapshot_id(Arena *arena, const Snapshot *snapshot);
const char *snapshot_core_id(Arena *arena, const Snapshot *snapshot);

/* The key of what a device shares with its equals. */
uint64_t capability_set_id(const Listing *listing);

#endif
