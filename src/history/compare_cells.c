#include "history/compare_cells.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/str.h"
#include "model/describe.h"
#include "model/display.h"

const char *const cell_state_names[CELL_STATE_COUNT] = {
    [CELL_VALUE] = "value",     [CELL_UNSUPPORTED] = "unsupported", [CELL_ERROR] = "error",
    [CELL_UNKNOWN] = "unknown", [CELL_ABSENT] = "absent",
};

/* The cell of a column without a value, or of one whose list lacks the member. */
static GridCell plain_cell(const Answers *answers, const Property *property)
{
    static const GridCell cells[] = {
        [STATE_UNKNOWN] = {.state = CELL_UNKNOWN, .text = "unknown"},
        [STATE_UNSUPPORTED] = {.state = CELL_UNSUPPORTED, .text = "n/a"},
        [STATE_ERROR] = {.state = CELL_ERROR, .text = "error"},
        [STATE_VALUE] = {.state = CELL_VALUE, .text = "no"},
    };
    return answers ? cells[answers_state(answers, property)]
                   : (GridCell){.state = CELL_ABSENT, .text = "-"};
}

static void fill_cell(Arena *arena, GridCell *cell, const Property *property, bool is_verbatim)
{
    enum { MEMBERS_NAMED = 4 };
    const Value *value = cell->value;
    uint64_t version;
    if (!is_verbatim && !value->is_error && property->judgement == JUDGE_VERSION &&
        property->type == TYPE_TEXT && version_from_banner(value->text, &version)) {
        cell->text = arena_printf(arena, "%u.%u", version_unpack(version).major,
                                  version_unpack(version).minor);
        cell->hash = hash_number(0, version);
    } else {
        cell->text = display_value(arena, property, value, MEMBERS_NAMED);
        cell->hash = value->core_hash;
    }
}

static bool hides_a_difference(const GridRow *line, size_t width)
{
    for (const GridCell *cell = line->cells + 1; cell < line->cells + width; cell++)
        if (cell->hash != cell[-1].hash && str_equal(cell->text, cell[-1].text))
            return true;
    return false;
}

GridRow line_of_property(Arena *arena, const Sides *sides, const Property *property,
                         bool is_verbatim)
{
    GridRow line = {.property = property, .cells = ARENA_ARRAY(arena, GridCell, sides->width)};
    for (size_t i = 0; i < sides->width; i++) {
        line.cells[i] = plain_cell(sides->of[i], property);
        line.cells[i].value = sides->of[i] ? sides->of[i]->of[property_id(property)] : NULL;
        if (line.cells[i].value)
            fill_cell(arena, &line.cells[i], property, is_verbatim);
    }
    /* Sizes are rounded. */
    if (property->type == TYPE_NUMBER && hides_a_difference(&line, sides->width))
        for (GridCell *cell = line.cells; cell < line.cells + sides->width; cell++)
            if (cell->value && !cell->value->is_error)
                cell->text = arena_printf(arena, "%" PRIu64 " %s", cell->value->number,
                                          str_or(unit_name(property->unit), ""));
    return line;
}

static bool has_flags(const Property *property)
{
    return property->type == TYPE_FLAGS || property->type == TYPE_SWITCHES;
}

bool has_member_lines(const Property *property)
{
    if (property->scope == SCOPE_KERNEL)
        return true;
    return property->judgement != JUDGE_INFO && property->judgement != JUDGE_FIXED &&
           (has_flags(property) || property->type == TYPE_BUILDS || property->type == TYPE_NAMES ||
            property->type == TYPE_VERSIONED_NAMES || property->type == TYPE_IMAGE_FORMATS);
}

typedef struct {
    Arena *arena;
    const Sides *sides;
    const Property *property;
    GridRows lines;
    Map cells_by_member;
} Members;

static GridCell *cells_of(Members *members, const char *member, uint64_t bit)
{
    const Sides *sides = members->sides;
    GridCell *cells = map_get(&members->cells_by_member, hash_string(0, member));
    if (cells)
        return cells;
    cells = ARENA_ARRAY(members->arena, GridCell, sides->width);
    for (size_t i = 0; i < sides->width; i++) {
        cells[i] = plain_cell(sides->of[i], members->property);
        if (cells[i].state == CELL_VALUE &&
            sides->of[i]->of[property_id(members->property)]->unknown_bits & bit)
            cells[i] = (GridCell){.state = CELL_UNKNOWN, .text = "unknown"};
    }
    map_put(members->arena, &members->cells_by_member, hash_string(0, member), cells);
    *VECTOR_PUSH(members->arena, members->lines) = (GridRow){members->property, member, cells};
    return cells;
}

static GridCell cell_of_member(const char *text, uint64_t detail)
{
    return (GridCell){.text = text, .has_member = true, .hash = hash_number(1, detail)};
}

static void add_item(Members *members, size_t column, const Item *item)
{
    Arena *arena = members->arena;
    const Property *property = members->property;
    const char *member = item->name;
    GridCell cell = cell_of_member("yes", 0);
    if (property->type == TYPE_IMAGE_FORMATS) {
        size_t uses = display_image_uses(arena, item->number).count;
        cell =
            cell_of_member(arena_printf(arena, "%zu use%s", uses, str_plural(uses)), item->number);
    } else if (property->type == TYPE_VERSIONED_NAMES && property->judgement == JUDGE_LANGUAGES) {
        Version version = version_unpack(item->number);
        member = arena_printf(arena, "%s%c%u.%u", item->name, property->twin ? '_' : ' ',
                              version.major, version.minor);
    } else if (property->type == TYPE_VERSIONED_NAMES) {
        cell = cell_of_member(property->twin ? version_format(arena, item->number) : "yes",
                              item->number);
    }
    cells_of(members, member, 0)[column] = cell;
}

/* A line for each file and kernel, or for one figure of each kernel. */
static void add_build(Members *members, size_t column, const Build *build)
{
    Arena *arena = members->arena;
    const Property *property = members->property;
    if (property->type == TYPE_BUILDS)
        cells_of(members, build->file, 0)[column] =
            cell_of_member(probe_status_names[build->status], build->status);
    FOR_EACH (const BuiltKernel, kernel, build->kernels) {
        const char *member = arena_printf(arena, "%s:%s", build->file, kernel->name);
        if (property->type == TYPE_BUILDS)
            cells_of(members, member, 0)[column] = cell_of_member("yes", 0);
        for (size_t i = 0; i < KERNEL_FIGURES; i++)
            if (kernel_figures[i] == property_id(property) && kernel->figures[i] != FIGURE_UNKNOWN)
                cells_of(members, member, 0)[column] = cell_of_member(
                    display_number(arena, property, kernel->figures[i]), kernel->figures[i]);
    }
}

static int by_member(const void *left, const void *right)
{
    return str_compare(((const GridRow *)left)->member, ((const GridRow *)right)->member);
}

GridRows lines_of_members(Arena *arena, const Sides *sides, const Property *property)
{
    Members members = {.arena = arena, .sides = sides, .property = property};
    for (size_t i = 0; i < sides->width; i++) {
        const Value *value =
            sides->of[i] ? answers_value(sides->of[i], property_container(property)) : NULL;
        if (!value)
            continue;
        if (value->builds)
            FOR_EACH (const Build, build, *value->builds)
                add_build(&members, i, build);
        FOR_EACH_ITEM (item, value)
            add_item(&members, i, item);
        for (uint64_t bits = has_flags(property) ? value->number : 0; bits; bits &= bits - 1) {
            uint64_t bit = bits & -bits;
            cells_of(&members, vocabulary_name(arena, property->vocabulary, bit), bit)[i] =
                cell_of_member("yes", 0);
        }
    }
    VECTOR_SORT(members.lines, by_member);
    return members.lines;
}
