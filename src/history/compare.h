/* Reports side by side. It all lives in the arena. */
#ifndef CLREPORT_HISTORY_COMPARE_H
#define CLREPORT_HISTORY_COMPARE_H

#include "history/compare_grid.h"

typedef struct {
    ReportColumns columns;
    VECTOR(Grid) grids; /* one for each lineup, also where nothing differs */
    Gaps input_gaps;
    bool has_all; /* also the lines that say nothing new */
} ReportComparison;

/* Takes a ReportComparison with all but its grids, and at least two columns. False if there would
 * be more than MAX_ROW_GROUPS. */
bool compare_reports(Arena *arena, ReportComparison *sides);

/* What diff finds in the step to this column and no cell can say: why a device is gone, a driver
 * that failed, a card that no platform lists. */
Findings column_remarks(Arena *arena, const ReportColumn *column);

#endif
