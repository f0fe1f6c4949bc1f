#include "history/compare_grid.h"

#include "base/hash.h"
#include "diff/compare_answers.h"
#include "diff/side_effects.h"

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

static uint64_t own_key(const Property *property, const char *member)
{
    return hash_string(property_id(property), member);
}

static void file_gravest(Arena *arena, Map *map, uint64_t key, Finding *finding)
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
                 hash_string(finding->direction, member ? member : property->key), finding);
    for (size_t i = 0; i < finding->related.count; i++)
        file_gravest(arena, &step->mentions,
                     hash_string(finding->direction, finding->related.items[i]), finding);
}

static const StepFindings *step_between(Sheet *sheet, size_t from, size_t to)
{
    static const Policy usual = {0};
    Arena *arena = sheet->maker->arena;
    const DeviceColumn *columns = sheet->grid->columns;
    uint64_t key = hash_number(from, to);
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
    return map_get(&step->mentions, hash_string(direction, name));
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
    if (map_mark(
            maker->arena, &maker->platforms_shown,
            hash_bytes(0, platforms.sides.of, platforms.sides.width * sizeof(const Answers *))))
        add_lines(&platforms);
    return grid;
}
