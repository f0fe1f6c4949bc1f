/* Reports side by side, with the findings of `diff` as the marks of the cells. */
#ifndef CLREPORT_COMPARE_COMPARE_H
#define CLREPORT_COMPARE_COMPARE_H

#include "diff/diff.h"

enum { MAX_COLUMNS = 32, MAX_ROW_GROUPS = 256 };

typedef struct {
    const Report *report;
    Origin origin;
    const char *heading;
    Diff diff;              /* from the left neighbour; zeroed in the first column */
    bool devices_unrelated; /* the diff's lost and new devices are shown side by side */
} ReportColumn;
typedef VECTOR(ReportColumn) ReportColumns;

/* Copies the report and its origin into the arena. */
void columns_add(Arena *arena, ReportColumns *columns, const Report *report, const Origin *origin);

typedef struct ReportComparison ReportComparison;

/* Needs at least two columns. `in_full` keeps the rows that only follow from others. Returns NULL
 * if there would be more than MAX_ROW_GROUPS unequal devices. */
const ReportComparison *compare_reports(Arena *arena, ReportColumns columns, const Gaps *input_gaps,
                                        bool in_full);

Page compare_page(Arena *arena, const ReportComparison *comparison);
Node *compare_document(Arena *arena, const ReportComparison *comparison);

#endif
