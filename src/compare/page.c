/* The result of `compare` in words. */
#include "base/str.h"
#include "compare/internal.h"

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

Section section_of_other_changes(Arena *arena, const ReportColumns *columns, Audience audience)
{
    Section section =
        section_of_table(arena, "Other changes", STRING_LIST("In", "Kind", "Rule", "What"));
    FOR_EACH (const ReportColumn, column, *columns)
        add_other_changes(arena, &section, column, audience);
    return section;
}

void note_single_drivers(Arena *arena, Strings *notes, const Report *report)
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

Section section_of_reports(Arena *arena, const ReportColumns *columns, Audience audience)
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
