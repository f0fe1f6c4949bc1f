/* Reports side by side, with the findings of `diff` as the marks of the cells. */
#ifndef CLREPORT_COMPARE_COMPARE_H
#define CLREPORT_COMPARE_COMPARE_H

#include "diff/diff.h"

enum { MAX_COLUMNS = 32, MAX_ROW_GROUPS = 256 };

typedef struct {
    const Report *report;
    const Platform *platform; /* NULL unless the columns are the drivers of one report */
    Origin origin;
    const char *heading;
    Diff diff;              /* from the left neighbour; of a driver, only the gaps */
    bool devices_unrelated; /* the diff's lost and new devices are shown side by side */
} ReportColumn;
typedef VECTOR(ReportColumn) ReportColumns;

/* Copies the report and its origin into the arena. */
void columns_add(Arena *arena, ReportColumns *columns, const Report *report, const Origin *origin);

typedef struct ReportComparison ReportComparison;

/* One report gives a column for each driver that shares a device with another. `in_full` keeps the
 * rows that only follow from others. It fails if there is nothing to compare, or too much. */
const ReportComparison *compare_reports(Arena *arena, ReportColumns columns, const Gaps *input_gaps,
                                        bool in_full, Error *error);

Page compare_page(Arena *arena, const ReportComparison *comparison);
Page compare_recipient_page(Arena *arena, const ReportComparison *original);
Node *compare_document(Arena *arena, const ReportComparison *comparison);

#endif
