/* What the files of this folder share. */
#ifndef CLREPORT_COMPARE_INTERNAL_H
#define CLREPORT_COMPARE_INTERNAL_H

#include "compare/compare.h"

/* The devices of one row group in one column. */
typedef struct {
    const Listing *listing; /* one of them; NULL if there is none */
    uint64_t hash;          /* of what equal devices share */
    size_t count;
    Strings locations;
    bool has_lost, has_gained; /* a device since the left neighbour, according to the diff */
} DeviceColumn;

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
    bool has_member; /* in a member's row */
    const char *text;
    const Value *value;     /* of a whole property */
    uint64_t hash;          /* equal where two cells of a row have the same value */
    const Finding *finding; /* by which it is better or worse than its left neighbour, or NULL */
} GridCell;

typedef enum { MARK_BETTER, MARK_WORSE, MARK_CAUTION, MARK_NONE } Mark;
extern const char *const mark_names[MARK_NONE];

Mark cell_mark(const GridCell *cell);

typedef struct {
    const Property *property; /* NULL for the number of devices */
    const char *member;       /* as a finding's `item` has it; NULL for the property as a whole */
    GridCell *cells;          /* one for each column */
} GridRow;
typedef VECTOR(GridRow) GridRows;

/* Devices that are equal wherever both are present, and the rows in which the columns differ. */
typedef struct {
    DeviceColumn *columns;
    GridRows rows;
    size_t rows_left_out; /* minor rows, which only --all shows */
} RowGroup;
typedef VECTOR(RowGroup) RowGroups;

struct ReportComparison {
    ReportColumns columns;
    RowGroups groups; /* also those without a row */
    const Gaps *input_gaps;
    bool in_full;
};

/* Follows each device through the columns by the diffs' pairs. It sets each column's
 * `devices_unrelated`, makes no rows, and stops at one more than MAX_ROW_GROUPS. */
RowGroups align_devices(Arena *arena, ReportColumns *columns);

void make_rows(Arena *arena, ReportComparison *comparison);

/* The findings of the column's diff that no cell shows: why a device is gone, a driver that failed,
 * a card that no platform lists. */
Findings findings_without_cells(Arena *arena, const ReportColumn *column);

#endif
