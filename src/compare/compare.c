/* Makes a column of each report, and names the columns. */
#include <string.h>

#include "base/str.h"
#include "compare/internal.h"
#include "format/format.h"
#include "os/clock.h"

void columns_add(Arena *arena, ReportColumns *columns, const Report *report, const Origin *origin)
{
    Arena scratch = {0};
    Error cannot_happen; /* what was written can be read */
    const Node *document = node_copy(arena, report_write(&scratch, report));
    *VECTOR_PUSH(arena, *columns) =
        (ReportColumn){.report = report_read(arena, document, NULL, &cannot_happen),
                       .origin = {.file = arena_string(arena, origin->file),
                                  .host = arena_string(arena, origin->host)}};
    arena_free(&scratch);
}

/* What a column could be called, or NULL. */
typedef const char *(*Namer)(Arena *arena, const ReportColumn *column);

static const char *name_by_devices(Arena *arena, const ReportColumn *column,
                                   const char *(*name_of)(Arena *, const Device *))
{
    enum { MAX_HEADING_LENGTH = 32 };
    Strings names = {0};
    FOR_EACH (const Platform, platform, column->report->platforms)
        FOR_EACH (const Device, device, platform->devices)
            strings_add(arena, &names, name_of(arena, device));
    strings_sort_unique(&names);
    const char *head = strings_join_with(arena, &names, ", ");
    return *head && strlen(head) <= MAX_HEADING_LENGTH ? head : NULL;
}

static const char *driver_version_of(Arena *arena, const Device *device)
{
    (void)arena;
    return str_or(answers_text(&device->answers, DEVICE_driver_version), "");
}

static const char *by_driver(Arena *arena, const ReportColumn *column)
{
    return name_by_devices(arena, column, driver_version_of);
}

static const char *by_model(Arena *arena, const ReportColumn *column)
{
    return name_by_devices(arena, column, device_stable_name);
}

static const char *by_host(Arena *arena, const ReportColumn *column)
{
    (void)arena;
    return report_host_name(column->report);
}

static const char *by_day(Arena *arena, const ReportColumn *column)
{
    const char *time = column->report->collected_at;
    return time ? arena_printf(arena, "%.*s", DATE_LENGTH, time) : NULL;
}

static const char *by_file(Arena *arena, const ReportColumn *column)
{
    (void)arena;
    return column->origin.host;
}

static bool tells_apart(Arena *arena, ReportColumns *columns, Namer namer)
{
    Strings heads = {0};
    FOR_EACH (ReportColumn, column, *columns) {
        column->head = namer(arena, column);
        if (column->head && *column->head)
            strings_add(arena, &heads, column->head);
    }
    strings_sort_unique(&heads);
    return heads.count == columns->count;
}

/* Bare version numbers say little where they are those of different drivers or models. */
static bool has_one_line_of_drivers(const ReportColumns *columns)
{
    FOR_EACH (const ReportColumn, column, *columns) {
        if (column->devices_unrelated)
            return false;
        FOR_EACH (const Pair, pair, column->diff.pairing.pairs)
            if (pair->is_other_model || !str_equal(platform_name(pair->before.platform),
                                                   platform_name(pair->after.platform)))
                return false;
    }
    return true;
}

/* Gives each column a short head that no other has. */
static void columns_name(Arena *arena, ReportColumns *columns)
{
    const Namer namers[] = {has_one_line_of_drivers(columns) ? by_driver : by_model, by_host,
                            by_day, by_file};
    for (size_t i = 0; i < COUNT_OF(namers); i++)
        if (tells_apart(arena, columns, namers[i]))
            return;
    for (size_t i = 0; i < columns->count; i++)
        columns->items[i].head =
            arena_printf(arena, "%zu: %s", i + 1, columns->items[i].origin.host);
}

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
