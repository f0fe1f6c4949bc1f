/* Makes the rows in which devices differ, and marks cells by the findings of `diff`. */
#include <inttypes.h>

#include "base/hash.h"
#include "base/str.h"
#include "compare/internal.h"
#include "model/display.h"

/* The answers of one device, platform or card in each column; NULL where it is absent. */
typedef struct {
    const Answers **of;
    size_t width;
} Sides;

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

/* With `is_verbatim`, a version comes with all the text that its driver puts around it. */
static GridRow line_of_property(Arena *arena, const Sides *sides, const Property *property,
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

/* Whether diff tells of its extensions, features, flags or other members one by one. */
static bool has_member_lines(const Property *property)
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
    GridCell *cells = map_get(&members->cells_by_member, text_key(member));
    if (cells)
        return cells;
    cells = ARENA_ARRAY(members->arena, GridCell, sides->width);
    for (size_t i = 0; i < sides->width; i++) {
        cells[i] = plain_cell(sides->of[i], members->property);
        if (cells[i].state == CELL_VALUE &&
            sides->of[i]->of[property_id(members->property)]->unknown_bits & bit)
            cells[i] = (GridCell){.state = CELL_UNKNOWN, .text = "unknown"};
    }
    map_put(members->arena, &members->cells_by_member, text_key(member), cells);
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

/* A line for each member that any column has, by name. */
static GridRows lines_of_members(Arena *arena, const Sides *sides, const Property *property)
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

const char *const mark_names[MARK_NONE] = {
    [MARK_BETTER] = "better", [MARK_WORSE] = "worse", [MARK_CAUTION] = "caution"};

Mark cell_mark(const GridCell *cell)
{
    const Finding *finding = cell->finding;
    if (!finding || finding->severity == SEVERITY_INFO)
        return MARK_NONE;
    if (finding->rule == RULE_TRAIT_CHANGED || finding->rule == RULE_SPEC_VIOLATED)
        return MARK_CAUTION;
    return finding->severity == SEVERITY_IMPROVEMENT ? MARK_BETTER : MARK_WORSE;
}

/* The findings between two columns, filed for the lines to look up. */
typedef struct {
    Map own;      /* by property and member, and by property alone */
    Map mentions; /* by direction, and by each name that a finding stands for */
} StepFindings;

/* A lineup's devices, or their platforms, or their cards. */
typedef struct Sheet Sheet;
struct Sheet {
    GridMaker *maker;
    Grid *grid;
    Scope scope;
    Sides sides;
    Sheet *devices; /* for a platform, which repeats their news */
    Map steps;
};

static Key own_key(const Property *property, const char *member)
{
    return (Key){{property_id(property)}, {member}};
}

static void file_gravest(Arena *arena, Map *map, Key key, Finding *finding)
{
    const Finding *known = map_get(map, key);
    if (!known || severity_exceeds(finding->severity, known->severity))
        map_put(arena, map, key, finding);
}

static void file_finding(Arena *arena, StepFindings *step, Finding *finding)
{
    const Property *property = finding->property;
    const char *member = has_member_lines(property) ? finding->item : NULL;
    file_gravest(arena, &step->own, own_key(property, member), finding);
    file_gravest(arena, &step->mentions,
                 (Key){{finding->direction}, {member ? member : property->key}}, finding);
    for (size_t i = 0; i < finding->related.count; i++)
        file_gravest(arena, &step->mentions,
                     (Key){{finding->direction}, {finding->related.items[i]}}, finding);
}

static const StepFindings *step_between(Sheet *sheet, size_t from, size_t to)
{
    static const Policy usual = {0};
    Arena *arena = sheet->maker->arena;
    const DeviceColumn *columns = sheet->grid->columns;
    Key key = {.numbers = {from, to}};
    StepFindings *step = map_get(&sheet->steps, key);
    if (step)
        return step;
    step = map_get_or_add(arena, &sheet->steps, key, sizeof *step);
    if (!columns[from].count || !columns[to].count)
        return step;
    Findings findings =
        compare_answers(arena, sheet->sides.of[from], sheet->sides.of[to], NULL, &usual);
    if (sheet->scope == SCOPE_DEVICE)
        drop_side_effects(&findings, columns[from].listing->platform->devices.count,
                          columns[to].listing->platform->devices.count);
    FOR_EACH (Finding, finding, findings) {
        file_finding(arena, step, finding);
        FOR_EACH (Finding, derived_limit, finding->derived)
            file_finding(arena, step, derived_limit);
    }
    return step;
}

static const Finding *mention(const StepFindings *step, Direction direction, const char *name)
{
    return map_get(&step->mentions, (Key){{direction}, {name}});
}

static bool is_known(const GridRow *line, size_t column)
{
    CellState state = line->cells[column].state;
    return state == CELL_VALUE || state == CELL_UNSUPPORTED ||
           (state == CELL_ERROR && !line->member);
}

/* A change that diff folds into its cause has the mark of that cause. */
static const Finding *finding_for(Sheet *sheet, const GridRow *line, size_t column)
{
    const StepFindings *step = step_between(sheet, column - 1, column);
    const GridCell *cell = &line->cells[column];
    const char *key = line->property->key;
    const Finding *finding = map_get(&step->own, own_key(line->property, line->member));
    if (finding || !is_known(line, column - 1) || !is_known(line, column))
        return finding;
    if (!line->member && cell->hash != cell[-1].hash) {
        finding = mention(step, DIRECTION_WORSE, key);
        return finding ? finding : mention(step, DIRECTION_BETTER, key);
    }
    if (cell->has_member == cell[-1].has_member)
        return NULL;
    Direction direction = cell->has_member ? DIRECTION_BETTER : DIRECTION_WORSE;
    if (property_lists_features(line->property))
        finding = mention(step, direction, line->member);
    return finding ? finding : mention(step, direction, key);
}

/* A platform repeats the news of its devices. And some drivers list there what every device has and
 * others do not, so between strangers the devices alone tell who has an extension. */
static bool is_left_to_devices(Sheet *sheet, const Finding *finding, size_t from, size_t to)
{
    return sheet->devices && finding->item &&
           (sheet->maker->columns->items[to].devices_unrelated ||
            mention(step_between(sheet->devices, from, to), finding->direction, finding->item));
}

/* Whether diff has a finding of its own for the line, and one that is more than noise. */
static bool is_news(Sheet *sheet, const GridRow *line, size_t from, size_t to)
{
    const Finding *finding =
        map_get(&step_between(sheet, from, to)->own, own_key(line->property, line->member));
    if (!finding || is_left_to_devices(sheet, finding, from, to))
        return false;
    return finding->severity != SEVERITY_INFO ||
           (finding->rule != RULE_WITHIN_TOLERANCE && !line->property->twin &&
            line->cells[from].hash != line->cells[to].hash);
}

static void add_if_it_differs(Sheet *sheet, GridRow line)
{
    bool has_news = false, differs = false;
    for (size_t known = 0, i = 1; i < sheet->sides.width; i++) {
        line.cells[i].finding = finding_for(sheet, &line, i);
        has_news |= is_news(sheet, &line, i - 1, i);
        if (!is_known(&line, i))
            continue;
        /* A column that cannot tell must not hide that those on either side of it differ. */
        if (is_known(&line, known) && line.cells[known].hash != line.cells[i].hash) {
            differs = true;
            has_news |= is_news(sheet, &line, known, i);
        }
        known = i;
    }
    if (!line.member && has_member_lines(line.property))
        differs = false; /* the lines of its members say how */
    if (has_news || (differs && sheet->maker->wants_all))
        *VECTOR_PUSH(sheet->maker->arena, sheet->grid->lines) = line;
    else
        sheet->grid->lines_left_out += differs;
}

static bool is_worth_a_look(const Sheet *sheet, const Property *property)
{
    Scope scope = property_is_of_device(property) ? SCOPE_DEVICE : property->scope;
    bool is_answered = false;
    for (size_t i = 0; i < sheet->sides.width; i++) {
        const Answers *answers = sheet->sides.of[i];
        is_answered |= answers && answers->of[property_id(property)] &&
                       !answers_is_volatile(answers, property);
    }
    return is_answered && scope == sheet->scope && property_is_comparable(property);
}

static void add_lines(Sheet *sheet)
{
    Arena *arena = sheet->maker->arena;
    FOR_EACH_PROPERTY (property) {
        if (!is_worth_a_look(sheet, &property_table[property_container(property)]))
            continue;
        if (property->scope != SCOPE_KERNEL)
            add_if_it_differs(
                sheet, line_of_property(arena, &sheet->sides, property, sheet->maker->wants_all));
        if (!has_member_lines(property))
            continue;
        GridRows members = lines_of_members(arena, &sheet->sides, property);
        FOR_EACH (const GridRow, line, members)
            add_if_it_differs(sheet, *line);
    }
}

static const Answers *answers_in(const Listing *listing, Scope scope)
{
    static const Answers nothing_known = {0};
    if (scope == SCOPE_CARD)
        return listing->device->card ? &listing->device->card->answers : &nothing_known;
    return scope == SCOPE_PLATFORM ? &listing->platform->answers : &listing->device->answers;
}

static Sheet sheet_of(GridMaker *maker, Grid *grid, Scope scope)
{
    size_t width = maker->columns->count;
    Sides sides = {ARENA_ARRAY(maker->arena, const Answers *, width), width};
    for (size_t i = 0; i < width; i++)
        sides.of[i] = grid->columns[i].count ? answers_in(grid->columns[i].listing, scope) : NULL;
    return (Sheet){.maker = maker, .grid = grid, .scope = scope, .sides = sides};
}

static GridCell cell_of_count(Arena *arena, const DeviceColumn *column_devices,
                              const DeviceColumn *left, bool may_be_short)
{
    static const Finding loss = {.rule = RULE_DEVICE_LOST, .severity = SEVERITY_REGRESSION},
                         gain = {.rule = RULE_DEVICE_ADDED, .severity = SEVERITY_IMPROVEMENT};
    GridCell cell = {.text = arena_printf(arena, "%zu", column_devices->count)};
    if (column_devices->has_lost && column_devices->count < left->count)
        cell.finding = &loss;
    else if (column_devices->has_gained && column_devices->count > left->count)
        cell.finding = &gain;
    else if (may_be_short)
        cell = (GridCell){.state = CELL_UNKNOWN,
                          .text = column_devices->count
                                      ? arena_printf(arena, "at least %zu", column_devices->count)
                                      : "unknown"};
    return cell;
}

static void add_count(const GridMaker *maker, Grid *grid)
{
    size_t width = maker->columns->count, fewest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < width; i++) {
        fewest = MIN(fewest, grid->columns[i].count);
        most = MAX(most, grid->columns[i].count);
    }
    if (fewest == most)
        return;
    GridCell *cells = ARENA_ARRAY(maker->arena, GridCell, width);
    for (size_t i = 0; i < width; i++)
        cells[i] = cell_of_count(maker->arena, &grid->columns[i], &grid->columns[i ? i - 1 : 0],
                                 grid->columns[i].count < most &&
                                     report_is_incomplete(maker->columns->items[i].report));
    VECTOR_PUSH(maker->arena, grid->lines)->cells = cells;
}

Grid grid_make(GridMaker *maker, const RowGroup *group)
{
    Grid grid = {.columns = group->columns};
    Sheet devices = sheet_of(maker, &grid, SCOPE_DEVICE),
          cards = sheet_of(maker, &grid, SCOPE_CARD),
          platforms = sheet_of(maker, &grid, SCOPE_PLATFORM);
    platforms.devices = &devices;
    add_count(maker, &grid);
    add_lines(&devices);
    add_lines(&cards);
    if (map_mark(maker->arena, &maker->platforms_shown,
                 number_key(hash_bytes(0, platforms.sides.of,
                                       platforms.sides.width * sizeof(const Answers *)))))
        add_lines(&platforms);
    return grid;
}
