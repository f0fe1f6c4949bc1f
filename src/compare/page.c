/* The result of `compare` in words. */
#include "base/str.h"
#include "compare/internal.h"

enum { MAX_NAMED = 3 };

/* Each kind of row gets its own table, since their names differ much in length. */
typedef enum { ROWS_PROPERTIES, ROWS_EXTENSIONS, ROWS_MEMBERS, ROW_KIND_COUNT } RowKind;

static RowKind row_kind(const GridRow *row)
{
    return !row->member                             ? ROWS_PROPERTIES
           : property_lists_features(row->property) ? ROWS_EXTENSIONS
                                                    : ROWS_MEMBERS;
}

static const char *name_row(Arena *arena, const GridRow *row)
{
    const Property *property = row->property;
    if (!property)
        return "devices";
    const char *owner = property->scope == SCOPE_PLATFORM ? "platform."
                        : property->scope == SCOPE_CARD   ? "card."
                                                          : "";
    if (!row->member)
        return arena_printf(arena, "%s%s", owner, property->key);
    if (row_kind(row) == ROWS_EXTENSIONS)
        return arena_printf(arena, "%s%s%s", row->member, property->twin ? " revision" : "",
                            *owner ? " (platform)" : "");
    return arena_printf(arena, "%s%s: %s", owner, property->key, row->member);
}

static Phrase phrase_of(Arena *arena, const GridCell *cell)
{
    Mark mark = cell_mark(cell);
    if (mark == MARK_NONE)
        return (Phrase){cell->text, cell->state == CELL_VALUE ? TONE_PLAIN : TONE_FAINT};
    return (Phrase){arena_printf(arena, "%s (%s)", cell->text, mark_names[mark]),
                    mark == MARK_BETTER                              ? TONE_GOOD
                    : cell->finding->severity == SEVERITY_REGRESSION ? TONE_BAD
                                                                     : TONE_WARNING};
}

/* A device that was only renamed is shown under its last name. */
static const char *name_group(Arena *arena, const ReportColumns *columns, const RowGroup *group)
{
    Strings names = {0};
    const Listing *last = NULL;
    bool is_count_constant = true;
    for (size_t i = 0; i < columns->count; i++) {
        const Listing *listing = group->columns[i].listing;
        is_count_constant &= group->columns[i].count == group->columns[0].count;
        if (!listing)
            continue;
        if (!last || listings_differ_in_model(last, listing))
            strings_add(arena, &names, NULL);
        names.items[names.count - 1] = device_stable_name(arena, listing->device);
        last = listing;
    }
    const char *name = strings_join(arena, &names, MAX_NAMED);
    return is_count_constant && group->columns[0].count > 1
               ? arena_printf(arena, "%zu x %s", group->columns[0].count, name)
               : name;
}

/* Two groups may have the same name, so the platform and the locations tell them apart. */
static const char *group_location(Arena *arena, const ReportColumns *columns, const RowGroup *group)
{
    enum { MAX_LOCATIONS_NAMED = 8 };
    const DeviceColumn *devices = &group->columns[columns->count - 1];
    while (!devices->count)
        devices--;
    return arena_printf(arena, "Listed by %s%s%s.", platform_name(devices->listing->platform),
                        devices->locations.count ? ", at " : "",
                        strings_join(arena, &devices->locations, MAX_LOCATIONS_NAMED));
}

static void add_group(Arena *arena, Page *page, const ReportComparison *comparison,
                      const RowGroup *group)
{
    static const struct {
        const char *heading, *first_column;
    } kinds[ROW_KIND_COUNT] = {
        [ROWS_PROPERTIES] = {"properties", "Property"},
        [ROWS_EXTENSIONS] = {"extensions and features", "Name"},
        [ROWS_MEMBERS] = {"flags and lists", "Member"},
    };
    const ReportColumns *columns = &comparison->columns;
    for (RowKind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        Section section = section_of_table(
            arena,
            arena_printf(arena, "%s: %s", name_group(arena, columns, group), kinds[kind].heading),
            STRING_LIST(kinds[kind].first_column));
        section.is_grid = true;
        section.lead = comparison->groups.count > 1 ? group_location(arena, columns, group) : NULL;
        FOR_EACH (const ReportColumn, column, *columns)
            strings_add(arena, &section.columns, column->heading);
        FOR_EACH (const GridRow, row, group->rows) {
            if (row_kind(row) != kind)
                continue;
            Row *added = section_add_row(arena, &section, STRING_LIST(name_row(arena, row)));
            for (size_t i = 0; i < columns->count; i++)
                *VECTOR_PUSH(arena, added->cells) = phrase_of(arena, &row->cells[i]);
        }
        page_add_section(arena, page, section);
    }
}

static void add_other_changes(Arena *arena, Section *section, const ReportColumn *column)
{
    static const Policy default_policy = {0};
    Findings others = findings_without_cells(arena, column);
    FOR_EACH (const Finding, finding, others) {
        Entry entry = entry_of_finding(arena, finding, &default_policy, false);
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

static Section section_of_other_changes(Arena *arena, const ReportColumns *columns)
{
    Section section =
        section_of_table(arena, "Other changes", STRING_LIST("In", "Kind", "Rule", "What"));
    FOR_EACH (const ReportColumn, column, *columns)
        add_other_changes(arena, &section, column);
    return section;
}

static Section section_of_notes(Arena *arena, const ReportComparison *comparison)
{
    const ReportColumns *columns = &comparison->columns;
    size_t limit = comparison->in_full ? SIZE_MAX : MAX_NAMED;
    Strings notes = {0};
    note_gaps(arena, &notes, "Left out", comparison->input_gaps, SIZE_MAX);
    for (const ReportColumn *column = columns->items + 1; column < columns->items + columns->count;
         column++) {
        const char *step = arena_printf(arena, "%s and %s", column[-1].heading, column->heading);
        if (column->devices_unrelated)
            strings_add(arena, &notes,
                        arena_printf(arena, "Unrelated devices stand side by side in %s", step));
        note_gaps(arena, &notes, arena_printf(arena, "Not compared between %s", step),
                  &column->diff.gaps, limit);
    }
    FOR_EACH (const RowGroup, group, comparison->groups)
        if (group->rows.count == 0)
            strings_add(arena, &notes,
                        arena_printf(arena, "No row for %s. %s", name_group(arena, columns, group),
                                     group_location(arena, columns, group)));
    return section_of_lines(arena, "Notes", "Note", &notes);
}

static Section section_of_reports(Arena *arena, const ReportColumns *columns)
{
    Section section =
        section_of_table(arena, "Reports", STRING_LIST("Column", "Host", "Taken", "File"));
    FOR_EACH (const ReportColumn, column, *columns)
        section_add_row(arena, &section,
                        STRING_LIST(column->heading, str_or(report_host_name(column->report), "-"),
                                    str_or(column->report->collected_at, "-"),
                                    column->origin.file));
    return section;
}

static const char *conclude(Arena *arena, const ReportComparison *comparison)
{
    size_t rows = 0, left_out = 0, marks[MARK_NONE + 1] = {0};
    FOR_EACH (const RowGroup, group, comparison->groups) {
        rows += group->rows.count;
        left_out += group->rows_left_out;
        FOR_EACH (const GridRow, row, group->rows)
            for (size_t i = 0; i < comparison->columns.count; i++)
                marks[cell_mark(&row->cells[i])]++;
    }
    Text words = {0};
    if (rows)
        text_printf(&words,
                    "%zu reports differ in %zu row%s: %zu cell%s better than the one to the left, "
                    "and %zu worse.",
                    comparison->columns.count, rows, str_plural(rows), marks[MARK_BETTER],
                    marks[MARK_BETTER] == 1 ? " is" : "s are", marks[MARK_WORSE]);
    else
        text_printf(&words, "No row differs in %zu reports.", comparison->columns.count);
    if (left_out)
        text_printf(&words, " --all adds %zu minor row%s.", left_out, str_plural(left_out));
    return text_finish(&words, arena);
}

Page compare_page(Arena *arena, const ReportComparison *comparison)
{
    Page page = {.command = "compare", .conclusion = conclude(arena, comparison)};
    FOR_EACH (const RowGroup, group, comparison->groups)
        add_group(arena, &page, comparison, group);
    page_add_section(arena, &page, section_of_other_changes(arena, &comparison->columns));
    page_add_section(arena, &page, section_of_notes(arena, comparison));
    page_add_section(arena, &page, section_of_reports(arena, &comparison->columns));
    return page;
}
