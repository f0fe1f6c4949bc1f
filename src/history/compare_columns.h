/* The reports of a comparison, in the order given, each with what diff says of the step to it. */
#ifndef CLREPORT_HISTORY_COMPARE_COLUMNS_H
#define CLREPORT_HISTORY_COMPARE_COLUMNS_H

#include "diff/diff.h"
#include "model/host.h"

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

/* Gives each column a short head that no other has. */
void columns_name(Arena *arena, ReportColumns *columns);

#endif
