/* Decides which devices stand side by side. It follows each through the columns by diff's pairing,
 * and makes one lineup of those that are equal wherever both are there. */
#ifndef CLREPORT_HISTORY_COMPARE_LINEUPS_H
#define CLREPORT_HISTORY_COMPARE_LINEUPS_H

#include "history/compare_columns.h"

enum { MAX_ROW_GROUPS = 256 };

/* A lineup's devices in one column. */
typedef struct {
    const Listing *listing; /* one of them; NULL if there is none */
    uint64_t likeness;
    size_t count;
    Strings locations;
    bool has_lost, has_gained; /* a device since the left neighbour, as diff tells it */
} DeviceColumn;

typedef struct {
    DeviceColumn *columns; /* one for each column */
} RowGroup;
typedef VECTOR(RowGroup) RowGroups;

/* It sets each column's `devices_unrelated`, and gives up at one more than MAX_ROW_GROUPS. */
RowGroups align_devices(Arena *arena, ReportColumns *columns);

#endif
