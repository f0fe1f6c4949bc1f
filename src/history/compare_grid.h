/* The lines in which a lineup differs, with diff's findings as their marks. */
#ifndef CLREPORT_HISTORY_COMPARE_GRID_H
#define CLREPORT_HISTORY_COMPARE_GRID_H

#include "history/compare_cells.h"
#include "history/compare_lineups.h"

typedef struct {
    const DeviceColumn *columns;
    GridRows lines;
    size_t lines_left_out; /* they differ, but say nothing that another line does not */
} Grid;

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

#endif
