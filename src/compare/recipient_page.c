/* A comparison for a recipient: steps from report to report, hosts that should be alike, or unlike
 * devices. */
#include "base/str.h"
#include "compare/internal.h"
#include "model/display.h"

enum { MAX_NAMED = 3 };

static bool is_mostly_unlike(const ReportComparison *comparison)
{
    size_t unlike = 0;
    for (size_t i = 1; i < comparison->columns.count; i++)
        unlike += column_is_other_hardware(&comparison->columns.items[i]);
    return unlike && quorum_reached(AT_LEAST_HALF, unlike, comparison->columns.count - 1);
}

static Chart chart_of_limit(Arena *arena, const ReportComparison *devices, PropertyId id)
{
    const Property *property = &property_table[id];
    Chart chart = {property_plain_name(property), .subtitle = property->meaning};
    for (size_t i = 0; i < devices->columns.count; i++) {
        const Value *value =
            answers_value(&devices->groups.items->columns[i].listing->device->answers, id);
        *VECTOR_PUSH(arena, chart.bars) = (Bar){
            devices->columns.items[i].heading,
            value ? value->number : 0,
            {.text = value ? display_number(arena, property, value->number) : "not reported"}};
        chart.full_length = MAX(chart.full_length, value ? value->number : 0);
    }
    return chart;
}

static Highlight highlight_of_limit(Arena *arena, const Chart *chart, size_t section)
{
    const Bar *most = chart->bars.items, *least = NULL;
    FOR_EACH (const Bar, bar, chart->bars) {
        most = bar->length > most->length ? bar : most;
        least = bar->length && (!least || bar->length < least->length) ? bar : least;
    }
    return (Highlight){chart->title, TONE_PLAIN,
                       .text = least && least->length < most->length
                                   ? arena_printf(arena, "from %s on %s to %s on %s",
                                                  least->amount.text, least->label,
                                                  most->amount.text, most->label)
                                   : most->amount.text,
                       .section = section};
}

static void add_unlike_devices(Arena *arena, Page *page, const ReportComparison *devices)
{
    enum { HIGHLIGHTED_LIMITS = 3 };
    static const PropertyId limits[] = {DEVICE_global_mem_size,   DEVICE_max_mem_alloc_size,
                                        DEVICE_max_compute_units, DEVICE_max_clock_frequency,
                                        DEVICE_local_mem_size,    DEVICE_max_work_group_size,
                                        DEVICE_image2d_max_width, DEEP_measured_fp32,
                                        DEEP_measured_fp64,       DEEP_measured_memory_bandwidth};
    Section section = {"Limits", .lead = "A longer bar is more, which need not be faster: makers "
                                         "count compute units in different ways."};

    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        Chart chart = chart_of_limit(arena, devices, limits[i]);
        if (chart.full_length == 0)
            continue;
        *VECTOR_PUSH(arena, section.charts) = chart;
        if (i < HIGHLIGHTED_LIMITS)
            *VECTOR_PUSH(arena, page->highlights) =
                highlight_of_limit(arena, &chart, page->sections.count);
    }
    page_add_section(arena, page, section);
    add_device_tables(arena, page, devices);
}

static const char *side_by_side(Arena *arena, size_t count, const char *noun)
{
    return arena_printf(arena, "%s side by side", describe_count(arena, count, noun));
}

static const char *describe_counts(Arena *arena, StepCounts counts)
{
    return arena_printf(arena, "%s and %s",
                        counts.losses ? describe_losses(arena, counts.losses) : "No loss",
                        counts.gains ? describe_count(arena, counts.gains, "gain") : "no gain");
}

/* Steps between reports of one device come first, since only they can be faults. */
static void add_unlike_reports(Arena *arena, Page *page, const ReportComparison *comparison,
                               const ReportComparison *devices)
{
    StepCounts counts = add_release_notes(arena, page, comparison, FOR_RECIPIENT);
    if (counts.losses || counts.gains)
        strings_add(arena, &page->answer,
                    arena_printf(arena, "%s between reports of the same device.",
                                 describe_counts(arena, counts)));
    strings_add(arena, &page->answer,
                "These are not all of one model. Differences between models are expected.");
    page->title = devices ? side_by_side(arena, devices->columns.count, "device")
                          : side_by_side(arena, comparison->columns.count, "report");
    if (devices)
        add_unlike_devices(arena, page, devices);
    else
        add_groups(arena, page, comparison, FOR_RECIPIENT);
}

static void add_steps(Arena *arena, Page *page, const ReportComparison *comparison)
{
    const ReportColumn *first = comparison->columns.items,
                       *last = first + comparison->columns.count - 1;
    StepCounts counts = add_release_notes(arena, page, comparison, FOR_RECIPIENT);
    Strings devices = {0}, platforms = {0};
    FOR_EACH (const RowGroup, group, comparison->groups)
        strings_add(arena, &devices, name_group(arena, comparison, group));
    FOR_EACH (const Platform, platform, last->report->platforms)
        strings_add(arena, &platforms, platform_name(platform));
    page->title = comparison->headings == HEADED_BY_VERSION
                      ? arena_printf(arena, "%s, from version %s to %s",
                                     strings_join(arena, &platforms, MAX_NAMED), first->heading,
                                     last->heading)
                      : side_by_side(arena, comparison->columns.count,
                                     comparison->is_of_drivers ? "driver" : "report");
    strings_add(arena, &page->answer,
                counts.losses || counts.gains
                    ? arena_printf(arena, "%s%s.", describe_counts(arena, counts),
                                   counts.steps > 1
                                       ? arena_printf(arena, ", over %zu steps", counts.steps)
                                       : "")
                    : "Nothing that could be compared was gained or lost.");
    strings_add(
        arena, &page->preamble,
        arena_printf(arena,
                     "Each is compared with the one before, by what it offers to programs%s%s.",
                     devices.count ? " on " : "", strings_join(arena, &devices, MAX_NAMED)));
    add_groups(arena, page, comparison, FOR_RECIPIENT);
}

/* "10 GiB on node-2; 19.795 GiB on 3 hosts", with the rarest value first. */
static const char *describe_spread(Arena *arena, const ReportColumns *hosts, const GridRow *row)
{
    Tally counts = {0};
    Map named = {0};
    Strings parts = {0};
    for (size_t i = 0; i < hosts->count; i++)
        tally_add(arena, &counts, text_key(row->cells[i].text), 1);
    for (size_t count = 1; count <= hosts->count; count++) {
        for (size_t i = 0; i < hosts->count; i++) {
            Key key = text_key(row->cells[i].text);
            if (tally_of(&counts, key) == count && map_mark(arena, &named, key))
                strings_add(arena, &parts,
                            arena_printf(arena, "%s on %s", row->cells[i].text,
                                         count == 1 ? hosts->items[i].heading
                                                    : describe_count(arena, count, "host")));
        }
    }
    return strings_join(arena, &parts, MAX_NAMED);
}

/* A host without a device differs in no row if all are like it. */
static size_t add_failed_hosts(Arena *arena, Page *page, const ReportColumns *hosts)
{
    FOR_EACH (const ReportColumn, host, *hosts) {
        const char *fault = report_device_count(host->report) ? NULL : "It has no device";
        FOR_EACH (const Driver, driver, host->report->drivers)
            if (driver_aborted(driver))
                fault = arena_printf(arena, "The driver %s", driver_describe(arena, driver));
        if (fault)
            *VECTOR_PUSH(arena, page->highlights) =
                (Highlight){"Problem", TONE_BAD, host->heading, .text = fault};
    }
    return page->highlights.count;
}

static void add_hosts(Arena *arena, Page *page, const ReportComparison *comparison)
{
    size_t failed = add_failed_hosts(arena, page, &comparison->columns);
    FOR_EACH (const RowGroup, group, comparison->groups)
        FOR_EACH (const GridRow, row, group->rows)
            *VECTOR_PUSH(arena, page->highlights) =
                (Highlight){"Differs", TONE_PLAIN, name_row(arena, row, FOR_RECIPIENT),
                            .text = describe_spread(arena, &comparison->columns, row)};
    size_t points = page->highlights.count - failed;
    page->title = side_by_side(arena, comparison->columns.count, "host");
    if (failed)
        strings_add(arena, &page->answer,
                    arena_printf(arena, "%s %s no device, or a driver that fails.",
                                 describe_count(arena, failed, "host"),
                                 failed == 1 ? "has" : "have"));
    if (comparison->groups.count)
        strings_add(arena, &page->answer,
                    points ? arena_printf(arena, "The hosts differ in %s.",
                                          describe_count(arena, points, "point"))
                           : "The hosts are alike in all that could be compared.");
    add_groups(arena, page, comparison, FOR_RECIPIENT);
}

static ReportComparison with_days_in_words(Arena *arena, ReportComparison comparison)
{
    ReportColumns *columns = &comparison.columns;
    columns->items = arena_copy(arena, columns->items, columns->count * sizeof *columns->items);
    for (ReportColumn *column = columns->items; column < columns->items + columns->count;
         column++) {
        Period period = {0};
        period_add_report(&period, column->report);
        if (comparison.headings == HEADED_BY_DAY && period.dated)
            column->heading = describe_time_for(arena, FOR_RECIPIENT, period.last, TO_DAY);
    }
    return comparison;
}

static Section section_of_unchecked(Arena *arena, const ReportComparison *comparison)
{
    Section section = section_of_gaps(arena, comparison->input_gaps, FOR_RECIPIENT);
    Strings notes = {0};
    if (comparison->is_of_drivers)
        note_single_drivers(arena, &notes, comparison->columns.items->report);
    FOR_EACH (const ReportColumn, column, comparison->columns) {
        Section own = section_of_gaps(arena, &column->diff.gaps, FOR_RECIPIENT);
        FOR_EACH (Entry, entry, own.entries) {
            entry->subject = arena_printf(arena, "Between %s and the one before", column->heading);
            if (!column_is_other_hardware(column))
                *VECTOR_PUSH(arena, section.entries) = *entry;
        }
        if (report_is_incomplete(column->report) && !comparison->is_of_drivers)
            strings_add(arena, &notes,
                        arena_printf(arena, "The report %s is incomplete", column->origin.file));
    }
    FOR_EACH (const char *, note, notes)
        *VECTOR_PUSH(arena, section.entries) = (Entry){"Note", TONE_FAINT, .message = *note};
    return section;
}

Page compare_recipient_page(Arena *arena, const ReportComparison *original)
{
    ReportComparison comparison = with_days_in_words(arena, *original);
    const ReportColumns *columns = &comparison.columns;
    const ReportComparison *devices = NULL;
    Page page = {.command = "compare"};
    for (size_t i = 0; i < (comparison.is_of_drivers ? 1 : columns->count); i++)
        period_add_report(&page.period, columns->items[i].report);
    page.dates = describe_report_times(arena, page.period);
    if (is_mostly_unlike(&comparison)) {
        devices = compare_unlike_devices(arena, columns);
        add_unlike_reports(arena, &page, &comparison, devices);
    } else if (is_of_many_hosts(&comparison)) {
        add_hosts(arena, &page, &comparison);
    } else {
        add_steps(arena, &page, &comparison);
    }
    page_add_section(arena, &page, section_of_other_changes(arena, columns, FOR_RECIPIENT));
    page_add_section(arena, &page, section_of_unchecked(arena, &comparison));
    page_add_section(
        arena, &page,
        section_of_reports(arena, devices ? &devices->columns : columns, FOR_RECIPIENT));
    return page;
}
