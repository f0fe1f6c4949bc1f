/* Reports side by side. */
#ifndef CLREPORT_COMPARE_COMPARE_H
#define CLREPORT_COMPARE_COMPARE_H

#include "diff/diff.h"

/* What each report says of one property, as lines of cells. Nothing here judges. */

typedef enum {
    CELL_VALUE,
    CELL_UNSUPPORTED,
    CELL_ERROR,
    CELL_UNKNOWN,
    CELL_ABSENT, /* the device is not in this report */
    CELL_STATE_COUNT
} CellState;

typedef struct {
    CellState state;
    bool has_member; /* in a member's line */
    const char *text;
    const Value *value;     /* of a whole property */
    uint64_t hash;          /* equal where two cells of a line say the same */
    const Finding *finding; /* by which it is better or worse than its left neighbour, or NULL */
} GridCell;

typedef struct {
    const Property *property; /* NULL for the number of devices */
    const char *member;       /* as a finding's `item` has it; NULL for the property as a whole */
    GridCell *cells;          /* one for each column */
} GridRow;
typedef VECTOR(GridRow) GridRows;

/* The reports of a comparison, in the order given, each with what diff says of the step to it. */

enum { MAX_COLUMNS = 32 };

typedef struct {
    const Report *report;
    Origin origin;
    const char *head;
    Diff diff; /* from the left neighbour; zeroed in the first column */
    /* The devices that diff calls lost and new stand side by side all the same. */
    bool devices_unrelated;
} ReportColumn;
typedef VECTOR(ReportColumn) ReportColumns;

/* Copies the report and its origin into the arena. */
void columns_add(Arena *arena, ReportColumns *columns, const Report *report, const Origin *origin);

/* Decides which devices stand side by side. It follows each through the columns by diff's pairing,
 * and makes one lineup of those that are equal wherever both are there. */

enum { MAX_ROW_GROUPS = 256 };

/* A lineup's devices in one column. */
typedef struct {
    const Listing *listing; /* one of them; NULL if there is none */
    uint64_t likeness;
    size_t count;
    Strings locations;
    bool has_lost, has_gained; /* a device since the left neighbour, as diff tells it */
} DeviceColumn;

/* The lines in which a lineup differs, with diff's findings as their marks. */
typedef struct {
    const DeviceColumn *columns;
    GridRows lines;
    size_t lines_left_out; /* they differ, but say nothing that another line does not */
} Grid;

/* Reports side by side. It all lives in the arena. */

typedef struct {
    ReportColumns columns;
    VECTOR(Grid) grids; /* one for each lineup, also where nothing differs */
    Gaps input_gaps;
    bool has_all; /* also the lines that say nothing new */
} ReportComparison;

/* Takes a ReportComparison with all but its grids, and at least two columns. False if there would
 * be more than MAX_ROW_GROUPS. */
bool compare_reports(Arena *arena, ReportComparison *sides);

/* A comparison in words. */
Page compare_page(Arena *arena, const ReportComparison *sides);

/* A comparison as a document. schema/compare_shapes.c describes it. */
Node *compare_document(Arena *arena, const ReportComparison *sides);

#endif
