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
} ColumnAnswers;

/* The cell of a column without a value, or of one whose list lacks the member. */
static GridCell default_cell(const Answers *answers, const Property *property)
{
    static const GridCell cells[] = {
        [STATE_UNKNOWN] = {.state = CELL_UNKNOWN, .text = "unknown"},
        [STATE_UNSUPPORTED] = {.state = CELL_UNSUPPORTED, .text = "n/a"},
        [STATE_ERROR] = {.state = CELL_ERROR, .text = "error"},
        [STATE_VALUE] = {.state = CELL_VALUE, .is_yes_or_no = true, .text = "no"},
    };
    return answers ? cells[answers_state(answers, property)]
                   : (GridCell){.state = CELL_ABSENT, .text = "-"};
}

static void fill_cell(Arena *arena, GridCell *cell, const Property *property, bool is_verbatim)
{
    enum { MAX_MEMBERS_NAMED = 4 };
    const Value *value = cell->value;
    uint64_t version;
    if (!is_verbatim && !value->is_error && property->judgement == JUDGE_VERSION &&
        property->type == TYPE_TEXT && version_from_banner(value->text, &version)) {
        cell->text = arena_printf(arena, "%u.%u", version_unpack(version).major,
                                  version_unpack(version).minor);
        cell->hash = hash_number(0, version);
    } else {
        cell->text = display_value(arena, property, value, MAX_MEMBERS_NAMED);
        cell->hash = value->core_hash;
    }
}

static bool hides_a_difference(const GridRow *row, size_t width)
{
    for (const GridCell *cell = row->cells + 1; cell < row->cells + width; cell++)
        if (cell->hash != cell[-1].hash && str_equal(cell->text, cell[-1].text))
            return true;
    return false;
}

/* With `is_verbatim`, a version comes with all the text that its driver puts around it. */
static GridRow row_of_property(Arena *arena, const ColumnAnswers *answers, const Property *property,
                               bool is_verbatim)
{
    GridRow row = {.property = property, .cells = ARENA_ARRAY(arena, GridCell, answers->width)};
    for (size_t i = 0; i < answers->width; i++) {
        row.cells[i] = default_cell(answers->of[i], property);
        row.cells[i].value = answers->of[i] ? answers->of[i]->of[property_id(property)] : NULL;
        if (row.cells[i].value)
            fill_cell(arena, &row.cells[i], property, is_verbatim);
    }
    /* Sizes are displayed rounded, so exact numbers are used if rounding hides a difference. */
    if (property->type == TYPE_NUMBER && hides_a_difference(&row, answers->width))
        for (GridCell *cell = row.cells; cell < row.cells + answers->width; cell++)
            if (cell->value && !cell->value->is_error)
                cell->text = arena_printf(arena, "%" PRIu64 " %s", cell->value->number,
                                          str_or(unit_name(property->unit), ""));
    return row;
}

/* Whether the diff reports the property's members one by one. */
static bool has_member_rows(const Property *property)
{
    if (property->scope == SCOPE_KERNEL)
        return true;
    return property->judgement != JUDGE_INFO && property->judgement != JUDGE_FIXED &&
           (property->type == TYPE_FLAGS || property->type == TYPE_SWITCHES ||
            property->type == TYPE_BUILDS || property->type == TYPE_NAMES ||
            property->type == TYPE_VERSIONED_NAMES || property->type == TYPE_IMAGE_FORMATS);
}

typedef struct {
    Arena *arena;
    const ColumnAnswers *answers;
    const Property *property;
    GridRows rows;
    Map cells_by_member;
} MemberRows;

static GridCell *cells_of(MemberRows *members, const char *member, uint64_t bit)
{
    const ColumnAnswers *answers = members->answers;
    GridCell *cells = map_get(&members->cells_by_member, text_key(member));
    if (cells)
        return cells;
    cells = ARENA_ARRAY(members->arena, GridCell, answers->width);
    for (size_t i = 0; i < answers->width; i++) {
        cells[i] = default_cell(answers->of[i], members->property);
        if (cells[i].state == CELL_VALUE &&
            answers->of[i]->of[property_id(members->property)]->unknown_bits & bit)
            cells[i] = (GridCell){.state = CELL_UNKNOWN, .text = "unknown"};
    }
    map_put(members->arena, &members->cells_by_member, text_key(member), cells);
    *VECTOR_PUSH(members->arena, members->rows) = (GridRow){members->property, member, cells};
    return cells;
}

/* The text is NULL for a plain yes. */
static GridCell cell_of_member(const char *text, uint64_t detail)
{
    return (GridCell){.text = str_or(text, "yes"),
                      .has_member = true,
                      .is_yes_or_no = !text,
                      .hash = hash_number(1, detail)};
}

static GridCell cell_of_item(Arena *arena, const Property *property, const Item *item)
{
    if (property->type == TYPE_IMAGE_FORMATS) {
        size_t uses = display_image_uses(arena, item->number).count;
        return cell_of_member(arena_printf(arena, "%zu use%s", uses, str_plural(uses)),
                              item->number);
    }
    if (property->type == TYPE_VERSIONED_NAMES && property->judgement != JUDGE_LANGUAGES)
        return cell_of_member(property->twin ? version_format(arena, item->number) : NULL,
                              item->number);
    return cell_of_member(NULL, 0);
}

/* A row for the file and for each kernel, or for one figure of each kernel. */
static void add_build(MemberRows *members, size_t column, const Build *build)
{
    Arena *arena = members->arena;
    const Property *property = members->property;
    if (property->type == TYPE_BUILDS)
        cells_of(members, build->file, 0)[column] =
            cell_of_member(probe_status_names[build->status], build->status);
    FOR_EACH (const BuiltKernel, kernel, build->kernels) {
        const char *name = kernel_member_name(arena, build, kernel);
        if (property->type == TYPE_BUILDS)
            cells_of(members, name, 0)[column] = cell_of_member(NULL, 0);
        for (size_t i = 0; i < KERNEL_FIGURES; i++)
            if (kernel_figures[i] == property_id(property) && kernel->figures[i] != FIGURE_UNKNOWN)
                cells_of(members, name, 0)[column] = cell_of_member(
                    display_number(arena, property, kernel->figures[i]), kernel->figures[i]);
    }
}

static int by_member(const void *left, const void *right)
{
    return str_compare(((const GridRow *)left)->member, ((const GridRow *)right)->member);
}

/* A row for each member that any column has, by name. */
static GridRows rows_of_members(Arena *arena, const ColumnAnswers *answers,
                                const Property *property)
{
    MemberRows members = {.arena = arena, .answers = answers, .property = property};
    for (size_t i = 0; i < answers->width; i++) {
        const Value *value =
            answers->of[i] ? answers_value(answers->of[i], property_container(property)) : NULL;
        if (!value)
            continue;
        FOR_EACH_MEMBER (member, property, value) {
            if (member.build)
                add_build(&members, i, member.build);
            else
                cells_of(&members, member_name(arena, &member), member.item.number)[i] =
                    cell_of_item(arena, property, &member.item);
        }
    }
    VECTOR_SORT(members.rows, by_member);
    return members.rows;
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

/* The findings between two columns, indexed for the rows. */
typedef struct {
    Findings all;
    Map own;      /* by property and member, and by property alone */
    Map mentions; /* by direction, and by each name that a finding stands for */
} StepFindings;

/* Makes the rows of a group's devices, or of their platforms, or of their cards. */
typedef struct RowMaker RowMaker;
struct RowMaker {
    Arena *arena;
    const ReportComparison *comparison;
    RowGroup *group;
    Scope scope;
    ColumnAnswers answers;
    RowMaker *devices; /* set for a platform, whose changes may repeat those of its devices */
    Map steps;
};

static Key own_key(const Property *property, const char *member)
{
    return (Key){{property_id(property)}, {member}};
}

static void index_worst(Arena *arena, Map *map, Key key, Finding *finding)
{
    const Finding *known = map_get(map, key);
    if (!known || severity_exceeds(finding->severity, known->severity))
        map_put(arena, map, key, finding);
}

static void index_finding(Arena *arena, StepFindings *step, Finding *finding)
{
    const Property *property = finding->property;
    const char *member = has_member_rows(property) ? finding->item : NULL;
    index_worst(arena, &step->own, own_key(property, member), finding);
    index_worst(arena, &step->mentions,
                (Key){{finding->direction}, {member ? member : property->key}}, finding);
    for (size_t i = 0; i < finding->related.count; i++)
        index_worst(arena, &step->mentions,
                    (Key){{finding->direction}, {finding->related.items[i]}}, finding);
}

static const StepFindings *step_between(RowMaker *maker, size_t from, size_t to)
{
    static const Policy default_policy = {0};
    Arena *arena = maker->arena;
    const DeviceColumn *columns = maker->group->columns;
    Key key = {.numbers = {from, to}};
    StepFindings *step = map_get(&maker->steps, key);
    if (step)
        return step;
    step = map_get_or_add(arena, &maker->steps, key, sizeof *step);
    if (!columns[from].count || !columns[to].count)
        return step;
    Findings findings = compare_answers(arena, NULL, maker->answers.of[from], maker->answers.of[to],
                                        &default_policy);
    if (maker->scope == SCOPE_DEVICE)
        drop_side_effects(&findings, columns[from].listing->platform->devices.count,
                          columns[to].listing->platform->devices.count);
    step->all = findings;
    FOR_EACH (Finding, finding, findings) {
        index_finding(arena, step, finding);
        FOR_EACH (Finding, derived_limit, finding->derived)
            index_finding(arena, step, derived_limit);
    }
    return step;
}

static const Finding *find_mention(const StepFindings *step, Direction direction, const char *name)
{
    return map_get(&step->mentions, (Key){{direction}, {name}});
}

static bool is_known(const GridRow *row, size_t column)
{
    CellState state = row->cells[column].state;
    return state == CELL_VALUE || state == CELL_UNSUPPORTED ||
           (state == CELL_ERROR && !row->member);
}

/* A change that diff folds into its cause has the mark of that cause. */
static const Finding *finding_for(RowMaker *maker, const GridRow *row, size_t column)
{
    size_t from = column_before(maker->comparison, maker->group, column);
    const StepFindings *step = step_between(maker, from, column);
    const GridCell *cell = &row->cells[column], *before = &row->cells[from];
    const char *key = row->property->key;
    const Finding *finding = map_get(&step->own, own_key(row->property, row->member));
    if (finding || !is_known(row, from) || !is_known(row, column))
        return finding;
    if (!row->member && cell->hash != before->hash) {
        finding = find_mention(step, DIRECTION_WORSE, key);
        return finding ? finding : find_mention(step, DIRECTION_BETTER, key);
    }
    if (cell->has_member == before->has_member)
        return NULL;
    Direction direction = cell->has_member ? DIRECTION_BETTER : DIRECTION_WORSE;
    if (property_lists_features(row->property))
        finding = find_mention(step, direction, row->member);
    return finding ? finding : find_mention(step, direction, key);
}

/* A platform repeats the changes of its devices. Some drivers also list the devices' extensions
 * there and others do not, so between unrelated devices only their own lists count. */
static bool is_left_to_devices(RowMaker *maker, const Finding *finding, size_t from, size_t to)
{
    return maker->devices && finding->item &&
           (maker->comparison->columns.items[to].devices_unrelated ||
            find_mention(step_between(maker->devices, from, to), finding->direction,
                         finding->item));
}

/* Whether the diff has a finding for this row itself that is more than noise. */
static bool has_own_finding(RowMaker *maker, const GridRow *row, size_t from, size_t to)
{
    const Finding *finding =
        map_get(&step_between(maker, from, to)->own, own_key(row->property, row->member));
    if (!finding || is_left_to_devices(maker, finding, from, to))
        return false;
    return finding->severity != SEVERITY_INFO ||
           (finding->rule != RULE_WITHIN_TOLERANCE && !row->property->twin &&
            row->cells[from].hash != row->cells[to].hash);
}

static void add_row_if_different(RowMaker *maker, GridRow row)
{
    bool has_finding = false, differs = false;
    for (size_t known = 0, i = 1; i < maker->answers.width; i++) {
        row.cells[i].finding = finding_for(maker, &row, i);
        has_finding |= has_own_finding(maker, &row, i - 1, i);
        if (!is_known(&row, i))
            continue;
        /* An unknown cell must not hide that those on either side of it differ. */
        if (is_known(&row, known) && row.cells[known].hash != row.cells[i].hash) {
            differs = true;
            has_finding |= has_own_finding(maker, &row, known, i);
        }
        known = i;
    }
    if (!row.member && has_member_rows(row.property))
        differs = false; /* the rows of its members show the difference */
    if (has_finding || (differs && maker->comparison->in_full))
        *VECTOR_PUSH(maker->arena, maker->group->rows) = row;
    else if (differs)
        *VECTOR_PUSH(maker->arena, maker->group->minor_rows) = row;
}

static bool is_shown(const RowMaker *maker, const Property *property)
{
    Scope scope = property_is_of_device(property) ? SCOPE_DEVICE : property->scope;
    bool is_answered = false;
    for (size_t i = 0; i < maker->answers.width; i++) {
        const Answers *answers = maker->answers.of[i];
        is_answered |= answers && answers->of[property_id(property)] &&
                       !answers_is_volatile(answers, property);
    }
    return is_answered && scope == maker->scope && property_is_comparable(property);
}

static void note_changes(RowMaker *maker)
{
    for (size_t to = 1; to < maker->answers.width; to++) {
        size_t from = column_before(maker->comparison, maker->group, to);
        const StepFindings *step = step_between(maker, from, to);
        FOR_EACH (const Finding, finding, step->all)
            if (finding->severity != SEVERITY_INFO && !is_left_to_devices(maker, finding, from, to))
                *VECTOR_PUSH(maker->arena, maker->group->columns[to].changes) = *finding;
    }
}

static void add_rows(RowMaker *maker)
{
    Arena *arena = maker->arena;
    note_changes(maker);
    FOR_EACH_PROPERTY (property) {
        if (!is_shown(maker, &property_table[property_container(property)]))
            continue;
        if (property->scope != SCOPE_KERNEL)
            add_row_if_different(maker, row_of_property(arena, &maker->answers, property,
                                                        maker->comparison->in_full));
        if (!has_member_rows(property))
            continue;
        GridRows members = rows_of_members(arena, &maker->answers, property);
        FOR_EACH (const GridRow, row, members)
            add_row_if_different(maker, *row);
    }
}

static const Answers *answers_in(const Listing *listing, Scope scope)
{
    static const Answers nothing_known = {0};
    if (scope == SCOPE_CARD)
        return listing->device->card ? &listing->device->card->answers : &nothing_known;
    return scope == SCOPE_PLATFORM ? &listing->platform->answers : &listing->device->answers;
}

static RowMaker row_maker_of(Arena *arena, const ReportComparison *comparison, RowGroup *group,
                             Scope scope)
{
    size_t width = comparison->columns.count;
    ColumnAnswers answers = {ARENA_ARRAY(arena, const Answers *, width), width};
    for (size_t i = 0; i < width; i++)
        answers.of[i] =
            group->columns[i].count ? answers_in(group->columns[i].listing, scope) : NULL;
    return (RowMaker){.arena = arena,
                      .comparison = comparison,
                      .group = group,
                      .scope = scope,
                      .answers = answers};
}

static GridCell cell_of_count(Arena *arena, const DeviceColumn *devices, const DeviceColumn *left,
                              bool may_be_incomplete)
{
    static const Finding loss = {.rule = RULE_DEVICE_LOST, .severity = SEVERITY_REGRESSION},
                         gain = {.rule = RULE_DEVICE_ADDED, .severity = SEVERITY_IMPROVEMENT};
    GridCell cell = {.text = format_uint(arena, devices->count)};
    if (devices->has_lost && devices->count < left->count)
        cell.finding = &loss;
    else if (devices->has_gained && devices->count > left->count)
        cell.finding = &gain;
    else if (may_be_incomplete)
        cell =
            (GridCell){.state = CELL_UNKNOWN,
                       .text = devices->count ? arena_printf(arena, "at least %zu", devices->count)
                                              : "unknown"};
    return cell;
}

static void add_count_row(Arena *arena, const ReportComparison *comparison, RowGroup *group)
{
    size_t width = comparison->columns.count, fewest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < width; i++) {
        fewest = MIN(fewest, group->columns[i].count);
        most = MAX(most, group->columns[i].count);
    }
    if (fewest == most || comparison->is_of_drivers)
        return;
    GridCell *cells = ARENA_ARRAY(arena, GridCell, width);
    for (size_t i = 0; i < width; i++) {
        const Report *report = comparison->columns.items[i].report;
        cells[i] = cell_of_count(arena, &group->columns[i], &group->columns[i ? i - 1 : 0],
                                 group->columns[i].count < most &&
                                     (report_is_incomplete(report) || report_only_driver(report)));
    }
    VECTOR_PUSH(arena, group->rows)->cells = cells;
}

void make_rows(Arena *arena, ReportComparison *comparison)
{
    Map platforms_shown = {0}; /* a platform's rows come once, with the first of its groups */
    FOR_EACH (RowGroup, group, comparison->groups) {
        RowMaker devices = row_maker_of(arena, comparison, group, SCOPE_DEVICE),
                 cards = row_maker_of(arena, comparison, group, SCOPE_CARD),
                 platforms = row_maker_of(arena, comparison, group, SCOPE_PLATFORM);
        platforms.devices = &devices;
        add_count_row(arena, comparison, group);
        add_rows(&devices);
        add_rows(&cards);
        uint64_t platforms_hash =
            hash_bytes(0, platforms.answers.of, platforms.answers.width * sizeof(const Answers *));
        if (map_mark(arena, &platforms_shown, number_key(platforms_hash)))
            add_rows(&platforms);
    }
}
