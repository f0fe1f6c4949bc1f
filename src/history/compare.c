#include "history/compare.h"

#include "base/str.h"

bool compare_reports(Arena *arena, ReportComparison *sides)
{
    ReportColumns *columns = &sides->columns;
    Policy *usual = ARENA_NEW(arena, Policy);
    for (ReportColumn *column = columns->items + 1; column < columns->items + columns->count;
         column++)
        column->diff = diff_reports(arena, column[-1].report, column->report, usual);
    RowGroups groups = align_devices(arena, columns);
    if (groups.count > MAX_ROW_GROUPS)
        return false;
    columns_name(arena, columns);
    GridMaker maker = {.arena = arena, .columns = columns, .wants_all = sides->has_all};
    FOR_EACH (const RowGroup, group, groups) {
        Grid grid = grid_make(&maker, group);
        *VECTOR_PUSH(arena, sides->grids) = grid;
    }
    return true;
}

static bool has_devices(const Report *report, const char *name)
{
    FOR_EACH (const Platform, platform, report->platforms)
        if (platform->devices.count && str_equal(platform_name(platform), name))
            return true;
    return false;
}

static bool is_told_by_a_cell(const ReportColumn *column, const Finding *finding)
{
    if (finding->property)
        return finding->device || has_devices(column->report, finding->platform);
    return column->devices_unrelated && finding->device &&
           (finding->rule == RULE_DEVICE_LOST || finding->rule == RULE_DEVICE_ADDED);
}

Findings column_remarks(Arena *arena, const ReportColumn *column)
{
    Findings remarks = {0};
    FOR_EACH (const Finding, finding, column->diff.findings)
        if (!is_told_by_a_cell(column, finding))
            *VECTOR_PUSH(arena, remarks) = *finding;
    return remarks;
}
