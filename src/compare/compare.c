/* Makes a column of each report, and names the columns. */
#include <string.h>

#include "base/str.h"
#include "compare/internal.h"
#include "format/format.h"
#include "os/clock.h"

void columns_add(Arena *arena, ReportColumns *columns, const Report *report, const Origin *origin)
{
    *VECTOR_PUSH(arena, *columns) =
        (ReportColumn){.report = report_copy(arena, report),
                       .origin = {.file = arena_string(arena, origin->file),
                                  .host = arena_string(arena, origin->host)}};
}

/* Returns a possible heading for the column, or NULL. */
typedef const char *(*HeadingFunction)(Arena *arena, const ReportColumn *column);

static const char *heading_by_devices(Arena *arena, const ReportColumn *column,
                                      const char *(*name_of)(Arena *, const Device *))
{
    enum { MAX_HEADING_LENGTH = 32 };
    Strings names = {0};
    FOR_EACH (const Platform, platform, column->report->platforms)
        FOR_EACH (const Device, device, platform->devices)
            strings_add(arena, &names, name_of(arena, device));
    strings_sort_unique(&names);
    const char *heading = strings_join_with(arena, &names, ", ");
    return *heading && strlen(heading) <= MAX_HEADING_LENGTH ? heading : NULL;
}

static const char *driver_version_of(Arena *arena, const Device *device)
{
    (void)arena;
    return str_or(answers_text(&device->answers, DEVICE_driver_version), "");
}

static const char *by_driver(Arena *arena, const ReportColumn *column)
{
    return heading_by_devices(arena, column, driver_version_of);
}

static const char *by_model(Arena *arena, const ReportColumn *column)
{
    return heading_by_devices(arena, column, device_stable_name);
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

static const char *by_platform(Arena *arena, const ReportColumn *column)
{
    (void)arena;
    return platform_name(column->platform);
}

static const char *by_platform_and_version(Arena *arena, const ReportColumn *column)
{
    return arena_printf(arena, "%s %s", platform_name(column->platform),
                        driver_version_of(arena, column->platform->devices.items));
}

/* Sets each column's heading, and returns whether all are set and unique. */
static bool try_headings(Arena *arena, ReportColumns *columns, HeadingFunction heading_of)
{
    Strings headings = {0};
    FOR_EACH (ReportColumn, column, *columns) {
        column->heading = heading_of(arena, column);
        if (column->heading && *column->heading)
            strings_add(arena, &headings, column->heading);
    }
    strings_sort_unique(&headings);
    return headings.count == columns->count;
}

/* Version numbers alone are poor headings if they are those of different drivers or models. */
static bool has_one_driver_family(const ReportColumns *columns)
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

/* Gives each column a short, unique heading. */
static void set_headings(Arena *arena, ReportComparison *comparison)
{
    ReportColumns *columns = &comparison->columns;
    const HeadingFunction of_reports[] = {has_one_driver_family(columns) ? by_driver : by_model,
                                          by_host, by_day, by_file, NULL},
                          of_drivers[] = {by_platform, by_platform_and_version, NULL};
    for (const HeadingFunction *candidate = comparison->is_of_drivers ? of_drivers : of_reports;
         *candidate; candidate++) {
        if (try_headings(arena, columns, *candidate)) {
            comparison->headings = *candidate == by_driver ? HEADED_BY_VERSION
                                   : *candidate == by_host ? HEADED_BY_HOST
                                   : *candidate == by_day  ? HEADED_BY_DAY
                                                           : HEADED_BY_OTHER;
            return;
        }
    }
    for (size_t i = 0; i < columns->count; i++)
        columns->items[i].heading = arena_printf(
            arena, "%zu: %s", i + 1,
            (comparison->is_of_drivers ? by_platform : by_file)(arena, &columns->items[i]));
}

static RowGroups align_reports(Arena *arena, ReportColumns *columns)
{
    Policy *policy = ARENA_NEW(arena, Policy);
    for (ReportColumn *column = columns->items + 1; column < columns->items + columns->count;
         column++)
        column->diff = diff_reports(arena, column[-1].report, column->report, policy);
    return align_devices(arena, columns);
}

const ReportComparison *compare_reports(Arena *arena, ReportColumns columns, const Gaps *input_gaps,
                                        bool in_full, Error *error)
{
    bool is_of_drivers = columns.count == 1;
    RowGroups groups = (is_of_drivers ? align_drivers : align_reports)(arena, &columns);
    ReportComparison comparison = {columns, groups, input_gaps, in_full,
                                   .is_of_drivers = is_of_drivers};
    if (columns.count == 0)
        error_set(error, (Place){0},
                  "no device is offered by two drivers of this report; to compare it with another, "
                  "give both");
    else if (columns.count > MAX_COLUMNS)
        error_set(error, (Place){0},
                  "more than %d drivers share devices, which is the most that compare takes",
                  MAX_COLUMNS);
    else if (groups.count > MAX_ROW_GROUPS)
        error_set(
            error, (Place){0},
            "the reports hold more than %d unequal devices, which is the most that compare takes",
            MAX_ROW_GROUPS);
    else {
        set_headings(arena, &comparison);
        make_rows(arena, &comparison);
        return arena_copy(arena, &comparison, sizeof comparison);
    }
    return NULL;
}

bool column_is_other_hardware(const ReportColumn *column)
{
    const Pairing *pairing = &column->diff.pairing;
    size_t same = 0;
    FOR_EACH (const Pair, pair, pairing->pairs)
        same += !pair->is_other_model;
    return column->devices_unrelated ||
           (same == 0 &&
            (pairing->pairs.count || (pairing->only_old.count && pairing->only_new.count)));
}

/* AMD's drivers name a device by its chip, which few readers know. */
static const char *name_with_board(Arena *arena, const Device *device)
{
    const char *name = device_stable_name(arena, device), *board = driver_board(arena, device);
    return board && !strstr(name, board) ? arena_printf(arena, "%s (%s)", board, name) : name;
}

/* Devices of one name are told apart by their drivers, and then by their reports. */
static void name_devices(Arena *arena, ReportColumns *columns, const DeviceColumn *devices)
{
    for (int round = 0; round < 2; round++) {
        Tally uses = {0};
        FOR_EACH (const ReportColumn, column, *columns)
            tally_add(arena, &uses, text_key(column->heading), 1);
        for (size_t i = 0; i < columns->count; i++) {
            ReportColumn *column = &columns->items[i];
            const Listing *listing = devices[i].listing;
            if (tally_of(&uses, text_key(column->heading)) > 1)
                column->heading =
                    round ? arena_printf(arena, "%s, in %s", column->heading, column->origin.host)
                          : arena_printf(arena, "%s, %s %s", column->heading,
                                         platform_name(listing->platform),
                                         driver_version_of(arena, listing->device));
        }
    }
}

const ReportComparison *compare_unlike_devices(Arena *arena, const ReportColumns *reports)
{
    ReportComparison comparison = {.in_full = true};
    DeviceColumn *devices = ARENA_ARRAY(arena, DeviceColumn, MAX_COLUMNS);
    Map seen = {0};
    FOR_EACH (const ReportColumn, report, *reports) {
        Listings listings = report_listings(arena, report->report);
        FOR_EACH (const Listing, listing, listings) {
            if (!map_mark(arena, &seen, number_key(device_shared_hash(listing->device))))
                continue;
            if (comparison.columns.count == MAX_COLUMNS)
                return NULL;
            devices[comparison.columns.count] = (DeviceColumn){listing, .count = 1};
            *VECTOR_PUSH(arena, comparison.columns) = (ReportColumn){
                report->report, .origin = report->origin,
                .heading = name_with_board(arena, listing->device), .devices_unrelated = true};
        }
    }
    name_devices(arena, &comparison.columns, devices);
    VECTOR_PUSH(arena, comparison.groups)->columns = devices;
    make_rows(arena, &comparison);
    return arena_copy(arena, &comparison, sizeof comparison);
}

static Key sides_key(const Answers *before, const Answers *after)
{
    return (Key){.numbers = {(uintptr_t)before, (uintptr_t)after}};
}

/* Cells show each pair of devices, with their platforms and their cards. */
static Map find_parts_with_cells(Arena *arena, const Diff *diff)
{
    Map shown = {0};
    FOR_EACH (const Pair, pair, diff->pairing.pairs) {
        const Card *before = pair->before.device->card, *after = pair->after.device->card;
        map_mark(arena, &shown, sides_key(pair->part->before, pair->part->after));
        map_mark(arena, &shown,
                 sides_key(&pair->before.platform->answers, &pair->after.platform->answers));
        if (before && after)
            map_mark(arena, &shown, sides_key(&before->answers, &after->answers));
    }
    return shown;
}

static bool has_cells(const ReportColumn *column, const Map *shown, const Finding *finding)
{
    if (!finding->property)
        return column->devices_unrelated &&
               (finding->message == MESSAGE_DEVICE_GONE || finding->message == MESSAGE_DEVICE_NEW);
    FOR_EACH (const Part *const, part, finding->parts)
        if (!map_get(shown, sides_key((*part)->before, (*part)->after)))
            return false;
    return true;
}

Findings findings_without_cells(Arena *arena, const ReportColumn *column)
{
    Map shown = find_parts_with_cells(arena, &column->diff);
    Findings others = column->diff.findings;
    VECTOR_CLONE(arena, others);
    VECTOR_FILTER(const Finding, finding, others, !has_cells(column, &shown, finding));
    return others;
}
