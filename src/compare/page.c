/* The result of `compare` in words. */
#include "base/str.h"
#include "compare/internal.h"

enum { MAX_NAMED = 3 };

/* Their names differ so much in length that each sort of line reads best in a table of its own. */
typedef enum { ROWS_PROPERTIES, ROWS_EXTENSIONS, ROWS_MEMBERS, ROW_KIND_COUNT } RowKind;

static RowKind row_kind(const GridRow *line)
{
    return !line->member                             ? ROWS_PROPERTIES
           : property_lists_features(line->property) ? ROWS_EXTENSIONS
                                                     : ROWS_MEMBERS;
}

static const char *name_line(Arena *arena, const GridRow *line)
{
    const Property *property = line->property;
    if (!property)
        return "devices";
    const char *owner = property->scope == SCOPE_PLATFORM ? "platform."
                        : property->scope == SCOPE_CARD   ? "card."
                                                          : "";
    if (!line->member)
        return arena_printf(arena, "%s%s", owner, property->key);
    if (row_kind(line) == ROWS_EXTENSIONS)
        return arena_printf(arena, "%s%s%s", line->member, property->twin ? " revision" : "",
                            *owner ? " (platform)" : "");
    return arena_printf(arena, "%s%s: %s", owner, property->key, line->member);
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

/* A device that only got a new name goes by its last. */
static const char *name_grid(Arena *arena, const ReportColumns *columns, const Grid *grid)
{
    Strings names = {0};
    const Listing *last = NULL;
    bool is_count_steady = true;
    for (size_t i = 0; i < columns->count; i++) {
        const Listing *listing = grid->columns[i].listing;
        is_count_steady &= grid->columns[i].count == grid->columns[0].count;
        if (!listing)
            continue;
        if (!last || listings_differ_in_model(last, listing))
            strings_add(arena, &names, NULL);
        names.items[names.count - 1] = device_stable_name(arena, listing->device);
        last = listing;
    }
    const char *name = strings_join(arena, &names, MAX_NAMED);
    return is_count_steady && grid->columns[0].count > 1
               ? arena_printf(arena, "%zu x %s", grid->columns[0].count, name)
               : name;
}

/* Two grids may have one name. */
static const char *locate_grid(Arena *arena, const ReportColumns *columns, const Grid *grid)
{
    enum { LOCATIONS_NAMED = 8 };
    const DeviceColumn *column_devices = &grid->columns[columns->count - 1];
    while (!column_devices->count)
        column_devices--;
    return arena_printf(arena, "Listed by %s%s%s.",
                        platform_name(column_devices->listing->platform),
                        column_devices->locations.count ? ", at " : "",
                        strings_join(arena, &column_devices->locations, LOCATIONS_NAMED));
}

static void add_grid(Arena *arena, Page *page, const ReportComparison *sides, const Grid *grid)
{
    static const struct {
        const char *heading, *corner;
    } kinds[ROW_KIND_COUNT] = {
        [ROWS_PROPERTIES] = {"properties", "Property"},
        [ROWS_EXTENSIONS] = {"extensions and features", "Name"},
        [ROWS_MEMBERS] = {"flags and lists", "Member"},
    };
    const ReportColumns *columns = &sides->columns;
    for (RowKind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        Section section = section_of_table(
            arena,
            arena_printf(arena, "%s: %s", name_grid(arena, columns, grid), kinds[kind].heading),
            WORDS(kinds[kind].corner));
        section.is_grid = true;
        section.lead = sides->grids.count > 1 ? locate_grid(arena, columns, grid) : NULL;
        FOR_EACH (const ReportColumn, column, *columns)
            strings_add(arena, &section.columns, column->head);
        FOR_EACH (const GridRow, line, grid->lines) {
            if (row_kind(line) != kind)
                continue;
            Row *row = section_add_row(arena, &section, WORDS(name_line(arena, line)));
            for (size_t i = 0; i < columns->count; i++)
                *VECTOR_PUSH(arena, row->cells) = phrase_of(arena, &line->cells[i]);
        }
        page_add_section(arena, page, section);
    }
}

static void add_remarks(Arena *arena, Section *section, const ReportColumn *column)
{
    static const Policy usual = {0};
    Findings remarks = column_remarks(arena, column);
    FOR_EACH (const Finding, finding, remarks) {
        Entry entry = entry_of_finding(arena, finding, &usual);
        const char *what =
            arena_printf(arena, "%s%s%s", entry.message, finding->cause ? "; cause: " : "",
                         str_or(finding->cause, ""));
        section_add_row(arena, section, WORDS(column->head, entry.label, what))
            ->cells.items[1]
            .tone = entry.tone;
    }
    FOR_EACH (const HostChange, change, column->diff.host_changes)
        section_add_row(
            arena, section,
            WORDS(column->head, "context",
                  arena_printf(arena, "%s was %s, and is now %s", change->name,
                               describe_setting(change->before), describe_setting(change->after))));
}

static Section section_of_remarks(Arena *arena, const ReportColumns *columns)
{
    Section section = section_of_table(arena, "Other changes", WORDS("In", "Kind", "What"));
    FOR_EACH (const ReportColumn, column, *columns)
        add_remarks(arena, &section, column);
    return section;
}

static Section section_of_notes(Arena *arena, const ReportComparison *sides)
{
    const ReportColumns *columns = &sides->columns;
    size_t most = sides->has_all ? SIZE_MAX : MAX_NAMED;
    Strings notes = {0};
    note_gaps(arena, &notes, "Left out", &sides->input_gaps, SIZE_MAX);
    for (const ReportColumn *column = columns->items + 1; column < columns->items + columns->count;
         column++) {
        const char *step = arena_printf(arena, "%s and %s", column[-1].head, column->head);
        if (column->devices_unrelated)
            strings_add(arena, &notes,
                        arena_printf(arena, "Unrelated devices stand side by side in %s", step));
        note_gaps(arena, &notes, arena_printf(arena, "Not compared between %s", step),
                  &column->diff.gaps, most);
    }
    FOR_EACH (const Grid, grid, sides->grids)
        if (grid->lines.count == 0)
            strings_add(arena, &notes,
                        arena_printf(arena, "No row for %s. %s", name_grid(arena, columns, grid),
                                     locate_grid(arena, columns, grid)));
    return section_of_lines(arena, "Notes", "Note", &notes);
}

static Section section_of_reports(Arena *arena, const ReportColumns *columns)
{
    Section section = section_of_table(arena, "Reports", WORDS("Column", "Host", "Taken", "File"));
    FOR_EACH (const ReportColumn, column, *columns)
        section_add_row(arena, &section,
                        WORDS(column->head, str_or(report_host_name(column->report), "-"),
                              str_or(column->report->collected_at, "-"), column->origin.file));
    return section;
}

static const char *conclude(Arena *arena, const ReportComparison *sides)
{
    size_t rows = 0, left_out = 0, marks[MARK_NONE + 1] = {0};
    FOR_EACH (const Grid, grid, sides->grids) {
        rows += grid->lines.count;
        left_out += grid->lines_left_out;
        FOR_EACH (const GridRow, line, grid->lines)
            for (size_t i = 0; i < sides->columns.count; i++)
                marks[cell_mark(&line->cells[i])]++;
    }
    Text words = {0};
    if (rows)
        text_printf(&words,
                    "%zu reports differ in %zu row%s: %zu cell%s better than the one to the left, "
                    "and %zu worse.",
                    sides->columns.count, rows, str_plural(rows), marks[MARK_BETTER],
                    marks[MARK_BETTER] == 1 ? " is" : "s are", marks[MARK_WORSE]);
    else
        text_printf(&words, "No row differs in %zu reports.", sides->columns.count);
    if (left_out)
        text_printf(&words, " --all adds %zu minor row%s.", left_out, str_plural(left_out));
    return text_finish(&words, arena);
}

Page compare_page(Arena *arena, const ReportComparison *sides)
{
    Page page = {.command = "compare", .conclusion = conclude(arena, sides)};
    FOR_EACH (const Grid, grid, sides->grids)
        add_grid(arena, &page, sides, grid);
    page_add_section(arena, &page, section_of_remarks(arena, &sides->columns));
    page_add_section(arena, &page, section_of_notes(arena, sides));
    page_add_section(arena, &page, section_of_reports(arena, &sides->columns));
    return page;
}
