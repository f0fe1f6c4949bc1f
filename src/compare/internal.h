/* What the files of this folder share. */
#ifndef CLREPORT_COMPARE_INTERNAL_H
#define CLREPORT_COMPARE_INTERNAL_H

#include "compare/compare.h"

extern const char *const cell_state_names[CELL_STATE_COUNT];

typedef struct {
    DeviceColumn *columns; /* one for each column */
} RowGroup;
typedef VECTOR(RowGroup) RowGroups;

/* It sets each column's `devices_unrelated`, and gives up at one more than MAX_ROW_GROUPS. */
RowGroups align_devices(Arena *arena, ReportColumns *columns);

typedef struct {
    Arena *arena;
    const ReportColumns *columns;
    bool wants_all;
    Map platforms_shown; /* a platform's lines come once, with the first of its lineups */
} GridMaker;

Grid grid_make(GridMaker *maker, const RowGroup *group);

typedef enum { MARK_BETTER, MARK_WORSE, MARK_CAUTION, MARK_NONE } Mark;
extern const char *const mark_names[MARK_NONE];

Mark cell_mark(const GridCell *cell);

/* What diff finds in the step to this column and no cell can say: why a device is gone, a driver
 * that failed, a card that no platform lists. */
Findings column_remarks(Arena *arena, const ReportColumn *column);

#endif
