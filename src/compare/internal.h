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
    Findings changes;          /* its gains and losses against column_before; set by make_rows */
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
    bool has_member, is_yes_or_no; /* in a member's row; the second if the text says no more */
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
    GridRows minor_rows; /* with `in_full`, these are among the others */
} RowGroup;
typedef VECTOR(RowGroup) RowGroups;

typedef enum { HEADED_BY_OTHER, HEADED_BY_VERSION, HEADED_BY_HOST, HEADED_BY_DAY } HeadingKind;

struct ReportComparison {
    ReportColumns columns;
    RowGroups groups; /* also those without a row */
    const Gaps *input_gaps;
    bool in_full;
    HeadingKind headings;
    bool is_of_drivers; /* a driver that does not offer a device has not lost it */
};

/* Many hosts stand in no order, so none is better than its neighbour. Two may be a before and
 * after. */
static inline bool is_of_many_hosts(const ReportComparison *comparison)
{
    return comparison->headings == HEADED_BY_HOST && comparison->columns.count > 2;
}

/* The column that this one is held against: its left neighbour, or among drivers the nearest to the
 * left that has the group's devices. The column must not be the first. */
size_t column_before(const ReportComparison *comparison, const RowGroup *group, size_t column);

/* Follows each device through the columns by the diffs' pairs. It sets each column's
 * `devices_unrelated`, makes no rows, and stops at one more than MAX_ROW_GROUPS. */
RowGroups align_devices(Arena *arena, ReportColumns *columns);

/* The same for the drivers of the one report, whose columns take the place of its own. There are
 * none if no device has two drivers. */
RowGroups align_drivers(Arena *arena, ReportColumns *columns);

void make_rows(Arena *arena, ReportComparison *comparison);

/* The findings of the column's diff that no cell shows: why a device is gone, a driver that failed,
 * a card that no platform lists. */
Findings findings_without_cells(Arena *arena, const ReportColumn *column);

/* The name of the group's devices, with their number if that stays the same. */
const char *name_group(Arena *arena, const ReportComparison *comparison, const RowGroup *group);

/* Adds what each column gained and lost, in sentences for release notes. A recipient also gets a
 * highlight for each step, and no step between unlike hardware. */
typedef struct {
    size_t steps, losses, gains;
} StepCounts;
StepCounts add_release_notes(Arena *arena, Page *page, const ReportComparison *comparison,
                             Audience audience);

const char *describe_losses(Arena *arena, size_t count); /* "2 losses" */

/* Whether the column has other hardware than the one before, so that neither is better. */
bool column_is_other_hardware(const ReportColumn *column);

/* The unlike devices of all reports, as one group with a column for each, and with all rows that
 * differ. NULL if there are more than MAX_COLUMNS. */
const ReportComparison *compare_unlike_devices(Arena *arena, const ReportColumns *reports);

/* tables.c */

void add_groups(Arena *arena, Page *page, const ReportComparison *comparison, Audience audience);
void add_device_tables(Arena *arena, Page *page, const ReportComparison *devices); /* unlike ones */
const char *name_row(Arena *arena, const GridRow *row, Audience audience);
const char *group_location(Arena *arena, const ReportComparison *comparison, const RowGroup *group);

/* page.c: what the pages for both audiences have */

Section section_of_other_changes(Arena *arena, const ReportColumns *columns, Audience audience);
Section section_of_reports(Arena *arena, const ReportColumns *columns, Audience audience);
void note_single_drivers(Arena *arena, Strings *notes, const Report *report);

#endif
