/* The rows of a comparison as tables of a page. */
#include "base/hash.h"
#include "base/str.h"
#include "compare/internal.h"
#include "model/display.h"
#include "model/extension.h"

/* Each kind of row gets its own table, since their names differ much in length. */
typedef enum { ROWS_PROPERTIES, ROWS_EXTENSIONS, ROWS_MEMBERS, ROW_KIND_COUNT } RowKind;

static RowKind row_kind(const GridRow *row)
{
    return !row->member                             ? ROWS_PROPERTIES
           : property_lists_features(row->property) ? ROWS_EXTENSIONS
                                                    : ROWS_MEMBERS;
}

const char *name_row(Arena *arena, const GridRow *row, Audience audience)
{
    const Property *property = row->property;
    if (!property)
        return "devices";
    const char *owner = property->scope == SCOPE_PLATFORM ? "platform."
                        : property->scope == SCOPE_CARD   ? "card."
                                                          : "";
    if (!row->member && audience == FOR_RECIPIENT && property_plain_name(property))
        return property_plain_name(property);
    if (!row->member)
        return arena_printf(arena, "%s%s", owner, property->key);
    if (row_kind(row) == ROWS_EXTENSIONS)
        return arena_printf(
            arena, "%s%s%s",
            audience == FOR_RECIPIENT ? display_extension(arena, row->member) : row->member,
            property->twin ? " revision" : "",
            *owner ? " (platform)"
            : property->judgement != JUDGE_EXTENSIONS && !is_feature_name(row->member)
                ? " (OpenCL C feature)"
                : "");
    return arena_printf(arena, "%s%s: %s", owner, property->key, row->member);
}

static Phrase phrase_of(Arena *arena, const GridCell *cell)
{
    Mark mark = cell_mark(cell);
    if (!cell->finding || mark == MARK_NONE)
        return (Phrase){cell->text, .tone = cell->state == CELL_VALUE ? TONE_PLAIN : TONE_FAINT};
    return (Phrase){arena_printf(arena, "%s (%s)", cell->text, mark_names[mark]),
                    .tone = mark == MARK_BETTER                              ? TONE_GOOD
                            : cell->finding->severity == SEVERITY_REGRESSION ? TONE_BAD
                                                                             : TONE_WARNING};
}

/* A member is a tick, a list is whole, and other hardware is neither better nor worse. */
static Phrase plain_phrase_of(Arena *arena, const GridRow *row, GridCell cell, bool is_unmarked)
{
    if (is_unmarked)
        cell.finding = NULL;
    Phrase phrase = phrase_of(arena, &cell);
    if (cell.state != CELL_VALUE || !row->property)
        return phrase;
    if (cell.value && property_has_items(row->property)) {
        const char *whole = display_value(arena, row->property, cell.value, SIZE_MAX);
        phrase.in_full = str_equal(whole, cell.text) ? NULL : whole;
    }
    if (row->member && cell.is_yes_or_no && cell_mark(&cell) == MARK_NONE) {
        phrase.sign = cell.has_member ? "&#10003;" : "&#8211;";
        phrase.tone = !cell.has_member ? TONE_FAINT : is_unmarked ? TONE_STRONG : TONE_PLAIN;
    }
    return phrase;
}

/* Two groups may have the same name, so the platform and the locations tell them apart. */
const char *group_location(Arena *arena, const ReportComparison *comparison, const RowGroup *group)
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
    Strings names;
} EqualRows;

/* One group's tables. */
typedef struct {
    Arena *arena;
    const ReportComparison *comparison;
    const RowGroup *group;
    Audience audience;
} TableWriter;

/* Image formats, files and kernels come by the dozen, so those with equal cells share a row. */
static Key row_key(const TableWriter *writer, const GridRow *row)
{
    const Property *property = row->property;
    if (writer->audience == FOR_OPERATOR_IN_FULL || !row->member ||
        (property->topic != TOPIC_KERNELS && property->type != TYPE_IMAGE_FORMATS))
        return pointer_key(row);
    uint64_t cells = 0;
    for (size_t i = 0; i < writer->comparison->columns.count; i++)
        cells = hash_string(hash_number(cells, cell_mark(&row->cells[i])), row->cells[i].text);
    return (Key){.numbers = {(uintptr_t)property, cells, 1}};
}

static void add_row(const TableWriter *writer, Section *section, const EqualRows *equal)
{
    Arena *arena = writer->arena;
    const ReportColumns *columns = &writer->comparison->columns;
    const GridRow *row = equal->first;
    Row *added =
        section_add_row(arena, section, STRING_LIST(strings_join(arena, &equal->names, 1)));
    if (equal->names.count > 1)
        added->cells.items->in_full = strings_join(arena, &equal->names, SIZE_MAX);
    for (size_t i = 0; i < columns->count; i++)
        if (has_column(writer->comparison, writer->group, i))
            *VECTOR_PUSH(arena, added->cells) =
                writer->audience == FOR_RECIPIENT
                    ? plain_phrase_of(arena, row, row->cells[i],
                                      is_of_many_hosts(writer->comparison) ||
                                          column_is_other_hardware(&columns->items[i]))
                    : phrase_of(arena, &row->cells[i]);
}

/* ROW_KIND_COUNT stands for every kind. */
static Section table_of_rows(const TableWriter *writer, const GridRows *rows, RowKind kind,
                             const char *topic)
{
    static const char *const first_columns[] = {[ROWS_PROPERTIES] = "Property",
                                                [ROWS_EXTENSIONS] = "Name",
                                                [ROWS_MEMBERS] = "Member",
                                                [ROW_KIND_COUNT] = "Property"};
    Arena *arena = writer->arena;
    const ReportComparison *comparison = writer->comparison;
    bool has_many_groups = comparison->groups.count > 1;
    Section section = section_of_table(
        arena,
        has_many_groups || writer->audience != FOR_RECIPIENT
            ? arena_printf(arena, "%s: %s", name_group(arena, comparison, writer->group), topic)
            : capitalise(arena, topic),
        STRING_LIST(first_columns[kind]));
    section.is_grid = true;
    section.lead = has_many_groups ? group_location(arena, comparison, writer->group) : NULL;
    for (size_t i = 0; i < comparison->columns.count; i++)
        if (has_column(comparison, writer->group, i))
            strings_add(arena, &section.columns, comparison->columns.items[i].heading);

    VECTOR(EqualRows) shown = {0};
    Map positions = {0};
    FOR_EACH (const GridRow, row, *rows) {
        if (kind != ROW_KIND_COUNT && row_kind(row) != kind)
            continue;
        EqualRows *equal = VECTOR_GET_OR_ADD(arena, shown, &positions, row_key(writer, row));
        equal->first = equal->first ? equal->first : row;
        strings_add(arena, &equal->names, name_row(arena, row, writer->audience));
    }
    FOR_EACH (const EqualRows, equal, shown)
        add_row(writer, &section, equal);
    return section;
}

static const char *const row_topics[ROW_KIND_COUNT] = {
    [ROWS_PROPERTIES] = "properties",
    [ROWS_EXTENSIONS] = "extensions and features",
    [ROWS_MEMBERS] = "flags and lists",
};

void add_groups(Arena *arena, Page *page, const ReportComparison *comparison, Audience audience)
{
    FOR_EACH (const RowGroup, group, comparison->groups) {
        TableWriter writer = {arena, comparison, group, audience};
        for (RowKind kind = 0; kind < ROW_KIND_COUNT; kind++)
            page_add_section(arena, page,
                             table_of_rows(&writer, &group->rows, kind, row_topics[kind]));
        if (audience != FOR_RECIPIENT)
            continue;
        Section minor =
            table_of_rows(&writer, &group->minor_rows, ROW_KIND_COUNT, "minor differences");
        minor.prominence = PROMINENCE_BACKGROUND;
        page_add_section(arena, page, minor);
    }
}

typedef struct {
    GridRow row;
    size_t devices, position;
} RankedRow;

static int commonest_first(const void *left, const void *right)
{
    const RankedRow *a = left, *b = right;
    return FIRST_DIFFERENCE(ORDER_OF(b->devices, a->devices), ORDER_OF(a->position, b->position));
}

/* What most devices have comes first. A revision only repeats the row of its extension. */
static GridRows rows_by_spread(Arena *arena, const GridRows *rows, size_t width)
{
    VECTOR(RankedRow) ranked = {0};
    GridRows sorted = {0};
    FOR_EACH (const GridRow, row, *rows) {
        RankedRow own = {*row, .position = ranked.count};
        for (size_t i = 0; row_kind(row) == ROWS_EXTENSIONS && i < width; i++)
            own.devices += row->cells[i].has_member;
        if (!row->member || !row->property->twin)
            *VECTOR_PUSH(arena, ranked) = own;
    }
    VECTOR_SORT(ranked, commonest_first);
    FOR_EACH (const RankedRow, own, ranked)
        *VECTOR_PUSH(arena, sorted) = own->row;
    return sorted;
}

void add_device_tables(Arena *arena, Page *page, const ReportComparison *devices)
{
    static const RowKind order[] = {ROWS_EXTENSIONS, ROWS_PROPERTIES, ROWS_MEMBERS};
    TableWriter writer = {arena, devices, devices->groups.items, FOR_RECIPIENT};
    GridRows rows = rows_by_spread(arena, &writer.group->rows, devices->columns.count);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        Section section = table_of_rows(&writer, &rows, order[i], row_topics[order[i]]);
        if (order[i] == ROWS_EXTENSIONS)
            section.lead =
                "A tick says that the device has it, and n/a that its version of OpenCL has "
                "no such list. What all have alike is left out.";
        else
            section.prominence = PROMINENCE_BACKGROUND;
        page_add_section(arena, page, section);
    }
}
