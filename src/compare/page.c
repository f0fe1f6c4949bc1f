/* The result of `compare` in words. */
#include "base/str.h"
#include "compare/internal.h"
#include "model/display.h"

enum { MAX_NAMED = 3 };

static void add_other_changes(Arena *arena, Section *section, const ReportColumn *column,
                              Audience audience)
{
    static const Policy default_policy = {0};
    Findings others = findings_without_cells(arena, column);
    FOR_EACH (const Finding, finding, others) {
        /* Between unlike machines, no device is lost or new. */
        if (audience == FOR_RECIPIENT && column_is_other_hardware(column) && finding->part->device)
            continue;
        Entry entry = entry_of_finding(arena, finding, &default_policy, audience);
        const char *what =
            arena_printf(arena, "%s%s%s", entry.message, finding->cause.text ? "; cause: " : "",
                         str_or(finding_cause(arena, finding), ""));
        section_add_row(arena, section, STRING_LIST(column->heading, entry.label, entry.rule, what))
            ->cells.items[1]
            .tone = entry.tone;
    }
    FOR_EACH (const HostChange, change, column->diff.host_changes)
        section_add_row(
            arena, section,
            STRING_LIST(column->heading, "context", "", host_change_describe(arena, change)));
}

static Section section_of_other_changes(Arena *arena, const ReportColumns *columns,
                                        Audience audience)
{
    Section section =
        section_of_table(arena, "Other changes", STRING_LIST("In", "Kind", "Rule", "What"));
    FOR_EACH (const ReportColumn, column, *columns)
        add_other_changes(arena, &section, column, audience);
    return section;
}

static void note_single_drivers(Arena *arena, Strings *notes, const Report *report)
{
    Listings listings = report_listings(arena, report);
    Tally drivers = {0};
    Strings alone = {0};
    FOR_EACH (const Listing, listing, listings)
        tally_add(arena, &drivers, number_key(listing->physical), 1);
    FOR_EACH (const Listing, listing, listings)
        if (tally_of(&drivers, number_key(listing->physical)) == 1)
            strings_add(arena, &alone, device_name(listing->device));
    strings_sort_unique(&alone);
    if (alone.count)
        strings_add(arena, notes,
                    arena_printf(arena, "Left out, as only one driver offers it: %s",
                                 strings_join(arena, &alone, SIZE_MAX)));
    if (report_is_incomplete(report))
        strings_add(arena, notes,
                    "The report is incomplete, so a driver or a device may be missing");
}

static Section section_of_notes(Arena *arena, const ReportComparison *comparison)
{
    const ReportColumns *columns = &comparison->columns;
    size_t limit = comparison->in_full ? SIZE_MAX : MAX_NAMED;
    Strings notes = {0};
    note_gaps(arena, &notes, "Left out", comparison->input_gaps, SIZE_MAX);
    for (const ReportColumn *column = columns->items + 1; column < columns->items + columns->count;
         column++) {
        const char *step = arena_printf(
            arena, "%s and %s", comparison->is_of_drivers ? column->heading : column[-1].heading,
            comparison->is_of_drivers ? "the driver to its left" : column->heading);
        if (column->devices_unrelated)
            strings_add(arena, &notes,
                        arena_printf(arena, "Unrelated devices stand side by side in %s", step));
        note_gaps(arena, &notes, arena_printf(arena, "Not compared between %s", step),
                  &column->diff.gaps, limit);
    }
    if (comparison->is_of_drivers)
        note_single_drivers(arena, &notes, columns->items->report);
    FOR_EACH (const RowGroup, group, comparison->groups)
        if (group->rows.count == 0)
            strings_add(arena, &notes,
                        arena_printf(arena, "No row for %s. %s",
                                     name_group(arena, comparison, group),
                                     group_location(arena, comparison, group)));
    return section_of_lines(arena, "Notes", "Note", &notes);
}

static Section section_of_reports(Arena *arena, const ReportColumns *columns, Audience audience)
{
    Section section =
        section_of_table(arena, "Reports", STRING_LIST("Column", "Host", "Taken", "File"));
    FOR_EACH (const ReportColumn, column, *columns) {
        Period period = {0};
        period_add_report(&period, column->report);
        section_add_row(arena, &section,
                        STRING_LIST(column->heading, str_or(report_host_name(column->report), "-"),
                                    audience == FOR_RECIPIENT && period.dated
                                        ? describe_time_for(arena, audience, period.last, TO_MINUTE)
                                        : str_or(column->report->collected_at, "-"),
                                    column->origin.file));
    }
    return section;
}

static const char *conclude(Arena *arena, const ReportComparison *comparison)
{
    size_t rows = 0, left_out = 0, marks[MARK_NONE + 1] = {0};
    FOR_EACH (const RowGroup, group, comparison->groups) {
        rows += group->rows.count;
        left_out += group->minor_rows.count;
        FOR_EACH (const GridRow, row, group->rows)
            for (size_t i = 0; i < comparison->columns.count; i++)
                marks[cell_mark(&row->cells[i])]++;
    }
    const char *what = comparison->is_of_drivers ? "drivers" : "reports";
    Text words = {0};
    if (rows)
        text_printf(&words,
                    "%zu %s differ in %zu row%s: %zu cell%s better than the one to the left, "
                    "and %zu worse.",
                    comparison->columns.count, what, rows, str_plural(rows), marks[MARK_BETTER],
                    marks[MARK_BETTER] == 1 ? " is" : "s are", marks[MARK_WORSE]);
    else
        text_printf(&words, "No row differs in %zu %s.", comparison->columns.count, what);
    if (left_out)
        text_printf(&words, " --all adds %zu minor row%s.", left_out, str_plural(left_out));
    return text_finish(&words, arena);
}

Page compare_page(Arena *arena, const ReportComparison *comparison)
{
    const ReportColumns *columns = &comparison->columns;
    Page page = {.command = "compare", .conclusion = conclude(arena, comparison)};
    add_release_notes(arena, &page, comparison, FOR_OPERATOR);
    add_groups(arena, &page, comparison, for_operator(comparison->in_full));
    page_add_section(arena, &page, section_of_other_changes(arena, columns, FOR_OPERATOR));
    page_add_section(arena, &page, section_of_notes(arena, comparison));
    page_add_section(arena, &page, section_of_reports(arena, columns, FOR_OPERATOR));
    return page;
}

/* The page for a recipient */

static bool is_mostly_unlike(const ReportComparison *comparison)
{
    size_t unlike = 0;
    FOR_EACH (const ReportColumn, column, comparison->columns)
        unlike += column_is_other_hardware(column);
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
    page->title = arena_printf(arena, "%s side by side",
                               describe_count(arena, devices->columns.count, "device"));
    page->conclusion = "These are different devices, so a difference is no fault.";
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

static void describe_steps(Arena *arena, Page *page, const ReportComparison *comparison,
                           StepCounts counts)
{
    const ReportColumn *first = comparison->columns.items,
                       *last = first + comparison->columns.count - 1;
    Strings devices = {0}, platforms = {0};
    FOR_EACH (const RowGroup, group, comparison->groups)
        strings_add(arena, &devices, name_group(arena, comparison, group));
    FOR_EACH (const Platform, platform, last->report->platforms)
        strings_add(arena, &platforms, platform_name(platform));
    page->title =
        comparison->is_of_versions
            ? arena_printf(arena, "%s, from version %s to %s",
                           strings_join(arena, &platforms, MAX_NAMED), first->heading,
                           last->heading)
            : arena_printf(arena, "%s side by side",
                           describe_count(arena, comparison->columns.count,
                                          comparison->is_of_drivers ? "driver" : "report"));
    page->conclusion =
        counts.losses || counts.gains
            ? arena_printf(arena, "%s and %s%s.",
                           counts.losses ? describe_losses(arena, counts.losses) : "No loss",
                           counts.gains ? describe_count(arena, counts.gains, "gain") : "no gain",
                           counts.steps > 1 ? arena_printf(arena, ", over %zu steps", counts.steps)
                                            : "")
            : "Nothing that could be compared was gained or lost.";
    strings_add(
        arena, &page->preamble,
        arena_printf(arena,
                     "Each is compared with the one before, by what it offers to programs%s%s.",
                     devices.count ? " on " : "", strings_join(arena, &devices, MAX_NAMED)));
}

static Section section_of_unchecked(Arena *arena, const ReportComparison *comparison)
{
    Section section = section_of_gaps(arena, comparison->input_gaps, FOR_RECIPIENT);
    Strings notes = {0};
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
    if (comparison->is_of_drivers)
        note_single_drivers(arena, &notes, comparison->columns.items->report);
    FOR_EACH (const char *, note, notes)
        *VECTOR_PUSH(arena, section.entries) = (Entry){"Note", TONE_FAINT, .message = *note};
    return section;
}

Page compare_recipient_page(Arena *arena, const ReportComparison *comparison)
{
    const ReportColumns *columns = &comparison->columns;
    const ReportComparison *devices =
        is_mostly_unlike(comparison) ? compare_unlike_devices(arena, columns) : NULL;
    Page page = {.command = "compare"};
    for (size_t i = 0; i < (comparison->is_of_drivers ? 1 : columns->count); i++)
        period_add_report(&page.period, columns->items[i].report);
    page.dates = describe_report_times(arena, page.period);
    if (devices)
        add_unlike_devices(arena, &page, devices);
    StepCounts counts = add_release_notes(arena, &page, comparison, FOR_RECIPIENT);
    if (!devices) {
        describe_steps(arena, &page, comparison, counts);
        add_groups(arena, &page, comparison, FOR_RECIPIENT);
    }
    page_add_section(arena, &page, section_of_other_changes(arena, columns, FOR_RECIPIENT));
    page_add_section(arena, &page, section_of_unchecked(arena, comparison));
    page_add_section(
        arena, &page,
        section_of_reports(arena, devices ? &devices->columns : columns, FOR_RECIPIENT));
    return page;
}
