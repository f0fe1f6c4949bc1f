/* The result of `compare` in words. */
#include "base/hash.h"
#include "base/str.h"
#include "compare/internal.h"
#include "model/extension.h"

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
                            *owner ? " (platform)"
                            : property->judgement != JUDGE_EXTENSIONS &&
                                    !is_feature_name(row->member)
                                ? " (OpenCL C feature)"
                                : "");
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

/* Two groups may have the same name, so the platform and the locations tell them apart. */
static const char *group_location(Arena *arena, const ReportComparison *comparison,
                                  const RowGroup *group)
{
    enum { MAX_LOCATIONS_NAMED = 8 };
    const DeviceColumn *devices = &group->columns[comparison->columns.count - 1];
    while (!devices->count)
        devices--;
    return arena_printf(arena, "Listed by %s%s%s.",
                        comparison->is_of_drivers ? "these drivers"
                                                  : platform_name(devices->listing->platform),
                        devices->locations.count ? ", at " : "",
                        strings_join(arena, &devices->locations, MAX_LOCATIONS_NAMED));
}

static bool has_column(const ReportComparison *comparison, const RowGroup *group, size_t column)
{
    return !comparison->is_of_drivers || group->columns[column].count;
}

/* Rows of one table that are shown as one. */
typedef struct {
    const GridRow *first;
    size_t count;
} EqualRows;

/* Image formats, files and kernels come by the dozen, so those with equal cells share a row. */
static Key row_key(const ReportComparison *comparison, const GridRow *row)
{
    const Property *property = row->property;
    if (comparison->in_full || !row->member ||
        (property->topic != TOPIC_KERNELS && property->type != TYPE_IMAGE_FORMATS))
        return pointer_key(row);
    uint64_t cells = 0;
    for (const GridCell *cell = row->cells; cell < row->cells + comparison->columns.count; cell++)
        cells = hash_string(hash_number(cells, cell_mark(cell)), cell->text);
    return (Key){.numbers = {(uintptr_t)property, cells, 1}};
}

static void add_rows(Arena *arena, Section *section, const ReportComparison *comparison,
                     const RowGroup *group, RowKind kind)
{
    VECTOR(EqualRows) shown = {0};
    Map positions = {0};
    FOR_EACH (const GridRow, row, group->rows) {
        if (row_kind(row) != kind)
            continue;
        EqualRows *equal = VECTOR_GET_OR_ADD(arena, shown, &positions, row_key(comparison, row));
        *equal = (EqualRows){equal->count ? equal->first : row, equal->count + 1};
    }
    FOR_EACH (const EqualRows, equal, shown) {
        const char *name = name_row(arena, equal->first);
        Row *added =
            section_add_row(arena, section,
                            STRING_LIST(equal->count > 1 ? arena_printf(arena, "%s and %zu more",
                                                                        name, equal->count - 1)
                                                         : name));
        for (size_t i = 0; i < comparison->columns.count; i++)
            if (has_column(comparison, group, i))
                *VECTOR_PUSH(arena, added->cells) = phrase_of(arena, &equal->first->cells[i]);
    }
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
        Section section =
            section_of_table(arena,
                             arena_printf(arena, "%s: %s", name_group(arena, comparison, group),
                                          kinds[kind].heading),
                             STRING_LIST(kinds[kind].first_column));
        section.is_grid = true;
        section.lead =
            comparison->groups.count > 1 ? group_location(arena, comparison, group) : NULL;
        for (size_t i = 0; i < columns->count; i++)
            if (has_column(comparison, group, i))
                strings_add(arena, &section.columns, columns->items[i].heading);
        add_rows(arena, &section, comparison, group, kind);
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
    Page page = {.command = "compare", .conclusion = conclude(arena, comparison)};
    add_release_notes(arena, &page, comparison);
    FOR_EACH (const RowGroup, group, comparison->groups)
        add_group(arena, &page, comparison, group);
    page_add_section(arena, &page, section_of_other_changes(arena, &comparison->columns));
    page_add_section(arena, &page, section_of_notes(arena, comparison));
    page_add_section(arena, &page, section_of_reports(arena, &comparison->columns));
    return page;
}
