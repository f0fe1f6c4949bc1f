/* Amounts as people write them, and the bounds of acceptances. */
#include <inttypes.h>
#include <string.h>

#include "base/str.h"
#include "format/format.h"
#include "model/display.h"
#include "policy/internal.h"

enum { MAX_DECIMALS = 6 };

typedef struct {
    const char *name; /* NULL ends a table */
    uint64_t scale;
} UnitSuffix;

static const UnitSuffix *suffixes_of(Unit unit)
{
    static const UnitSuffix bytes[] = {
        {"GiB", 1 << 30},
        {"MiB", 1 << 20},
        {"KiB", 1 << 10},
        {"TiB", UINT64_C(1) << 40},
        {"GB", 1000000000},
        {"MB", 1000000},
        {"kB", 1000},
        {"TB", UINT64_C(1000000000000)},
        {"B", 1},
        {"bytes", 1},
        {0},
    };
    static const UnitSuffix bits[] = {{"bits", 1}, {"bit", 1}, {"bytes", 8}, {0}};
    static const UnitSuffix pixels[] = {{"pixels", 1}, {"px", 1}, {0}};
    static const UnitSuffix megahertz[] = {{"MHz", 1}, {"GHz", 1000}, {0}};
    static const UnitSuffix nanoseconds[] = {{"ns", 1}, {"us", 1000}, {"ms", 1000000}, {0}};
    static const UnitSuffix celsius[] = {{"celsius", 1}, {"C", 1}, {0}};
    static const UnitSuffix watts[] = {{"W", 1}, {"watts", 1}, {"kW", 1000}, {0}};
    static const UnitSuffix flops[] = {{"GFLOPS", 1000}, {"TFLOPS", 1000000}, {"MFLOPS", 1}, {0}};
    static const UnitSuffix rates[] = {{"GB/s", 1000}, {"TB/s", 1000000}, {"MB/s", 1}, {0}};
    static const UnitSuffix times[] = {
        {"us", 1000}, {"\u00b5s", 1000}, {"ms", 1000000}, {"ns", 1}, {0}};
    static const UnitSuffix none[] = {{0}};
    static const UnitSuffix *const tables[] = {
        [UNIT_NONE] = none,     [UNIT_BYTES] = bytes,    [UNIT_CAPACITY] = bytes,
        [UNIT_KIB] = bytes,     [UNIT_BITS] = bits,      [UNIT_PIXELS] = pixels,
        [UNIT_MHZ] = megahertz, [UNIT_NS] = nanoseconds, [UNIT_CELSIUS] = celsius,
        [UNIT_GFLOPS] = flops,  [UNIT_GB_PER_S] = rates, [UNIT_MICROSECONDS] = times,
        [UNIT_WATTS] = watts,
    };
    return tables[unit];
}

static bool find_scale(const Property *property, const char *name, uint64_t *scale, Error *error)
{
    Suggestion suggestion = {.typed = name};
    for (const UnitSuffix *suffix = suffixes_of(property->unit); suffix->name; suffix++) {
        if (str_equal_nocase(name, suffix->name)) {
            *scale = suffix->scale;
            return true;
        }
        suggestion_add(&suggestion, suffix->name);
    }
    if (!suggestion.nearest)
        return FAIL(error, "%s is a plain number, and takes no '%s'", property->key, name);
    return FAIL(error, "unknown unit '%s' for %s; did you mean '%s'?", name, property->key,
                suggestion.nearest);
}

bool amount_parse(const Property *property, const char *text, Amount *amount, Error *error)
{
    const char *at = text;
    uint64_t whole, fraction = 0, denominator = 1,
                    scale = unit_is_fractional(property->unit) ? THOUSANDTHS : 1;
    if (!scan_uint(&at, &whole))
        return FAIL(error, "%s takes a number below 2^64, not '%s'", property->key, text);
    if (*at == ',')
        return FAIL(error, "'%s' is ambiguous; write a decimal point, and no thousands separator",
                    text);
    if (scan_literal(&at, ".")) {
        if (strspn(at, DIGITS) > MAX_DECIMALS)
            return FAIL(error, "'%s' has more than %d decimals", text, MAX_DECIMALS);
        for (; is_digit(*at); at++, denominator *= 10)
            fraction = fraction * 10 + (uint64_t)(*at - '0');
    }
    at = str_skip_blanks(at);
    if (*at && !find_scale(property, at, &scale, error))
        return false;
    if (__builtin_mul_overflow(whole, scale, &whole) ||
        __builtin_add_overflow(whole, fraction * scale / denominator, &whole))
        return FAIL(error, "'%s' is too large", text);
    *amount = (Amount){whole, fraction * scale % denominator != 0};
    if (*at && property->unit == UNIT_KIB)
        *amount = (Amount){whole / 1024, amount->has_fraction || whole % 1024};
    return true;
}

int amount_compare(uint64_t number, Amount amount)
{
    return number == amount.whole && amount.has_fraction ? -1 : ORDER_OF(number, amount.whole);
}

static bool is_version_string(const Property *property)
{
    return property->type == TYPE_TEXT && property->judgement == JUDGE_VERSION;
}

static bool is_scalar(const Node *node)
{
    return node->kind == NODE_STRING || node->kind == NODE_NUMBER;
}

/* A fraction is rounded towards the better value, so that no value beyond the bound passes. */
static bool read_number(const Property *property, const Node *node, uint64_t *number, Error *error)
{
    Amount amount;
    if (node->kind == NODE_MAP)
        return quantity_read(node, property->unit, number, error);
    if (!is_scalar(node))
        return shape_refuse(node, "an amount such as 4GiB", error);
    if (!amount_parse(property, node->text, &amount, error))
        return FAIL_AT(error, node->place, "%s", error->cause);
    bool more_is_better = number_rank(property, 1) > number_rank(property, 0);
    *number = amount.whole + (amount.has_fraction && more_is_better && amount.whole < UINT64_MAX);
    return true;
}

static bool read_numbers(Arena *arena, const Property *property, const Node *list, Value *draft,
                         Error *error)
{
    if (!shape_expect(list, NODE_LIST, error))
        return false;
    FOR_EACH_CHILD (element, list) {
        uint64_t number = 0;
        if (!read_number(property, element, &number, error))
            return false;
        value_add_item(arena, draft, NULL, number);
    }
    return true;
}

static bool read_version(Arena *arena, const Property *property, const Node *node, Value *draft,
                         Error *error)
{
    uint64_t packed;
    if (!is_scalar(node) || !version_parse_as(property->layout, node->text, &packed))
        return shape_refuse(node, "a version such as 1.2", error);
    if (is_version_string(property))
        draft->text = arena_printf(arena, "OpenCL %s", version_format(arena, packed));
    else
        draft->number = packed;
    return true;
}

static const Value *read_value(Arena *arena, const Property *property, const Node *node,
                               Error *error)
{
    Value draft = {0};
    bool is_read;
    if (property->type == TYPE_NUMBER)
        is_read = read_number(property, node, &draft.number, error);
    else if (property->type == TYPE_NUMBERS)
        is_read = read_numbers(arena, property, node, &draft, error);
    else if (property->type == TYPE_VERSION || is_version_string(property))
        is_read = read_version(arena, property, node, &draft, error);
    else
        return value_read(arena, property, node, error);
    return is_read ? value_finish(arena, property, draft) : NULL;
}

static bool read_share(const Node *node, Bound *bound, Error *error)
{
    const char *at = node->text;
    uint64_t percent;
    if (!scan_uint(&at, &percent) || percent > 100 || !str_equal(str_skip_blanks(at), "%"))
        return shape_refuse(node, "a whole share of the memory, from 0% to 100%", error);
    bound->percent = (uint32_t)percent;
    return true;
}

bool bound_read(Arena *arena, const Property *property, const Node *node, Bound *bound,
                Error *error)
{
    *bound = (Bound){.property = property};
    if (property == &property_table[DEVICE_max_mem_alloc_size] && node->kind == NODE_STRING &&
        str_ends(node->text, "%"))
        return read_share(node, bound, error);
    bound->value = read_value(arena, property, node, error);
    /* A mistyped name would have the lowest rank, and so would be no bound at all. */
    if (bound->value && property->type == TYPE_TEXT && property->vocabulary &&
        !str_starts(bound->value->text, "0x") && !value_rank(property, bound->value))
        return FAIL_AT(error, node->place, "%s has no value '%.100s'", property->key, node->text);
    return bound->value;
}

/* Writes a size in the largest unit that keeps it exact. */
static void write_number(Node *parent, const char *key, const Property *property, uint64_t number)
{
    Unit unit = property->unit;
    static const char *const multiples[] = {"", "KiB", "MiB", "GiB"};
    size_t step = unit == UNIT_KIB;
    bool is_size = unit == UNIT_BYTES || unit == UNIT_CAPACITY;
    for (; is_size && number && number % 1024 == 0 && step + 1 < COUNT_OF(multiples); step++)
        number /= 1024;
    if (unit_is_fractional(unit))
        node_add_string(parent, key, display_number(parent->arena, property, number));
    else if (is_size && step)
        node_add_string(parent, key,
                        arena_printf(parent->arena, "%" PRIu64 "%s", number, multiples[step]));
    else
        node_add_uint(parent, key, number);
}

static const char *format_version_string(Arena *arena, Bound bound)
{
    Version version = version_unpack(value_rank(bound.property, bound.value));
    return arena_printf(arena, "%u.%u", version.major, version.minor);
}

void bound_write(Node *parent, const char *key, Bound bound)
{
    const Property *property = bound.property;
    if (!bound.value) {
        node_add_string(parent, key, arena_printf(parent->arena, "%u%%", bound.percent));
    } else if (property->type == TYPE_NUMBER) {
        write_number(parent, key, property, bound.value->number);
    } else if (property->type == TYPE_NUMBERS) {
        Node *list = node_add_one_line(parent, key, NODE_LIST);
        FOR_EACH_ITEM (item, bound.value)
            write_number(list, NULL, property, item->number);
    } else if (is_version_string(property)) {
        node_add_string(parent, key, format_version_string(parent->arena, bound));
    } else {
        value_write(parent, key, property, bound.value);
    }
}

const char *bound_describe(Arena *arena, Bound bound)
{
    enum { MAX_MEMBERS_NAMED = 4 };
    if (!bound.value)
        return arena_printf(arena, "%u%% of global_mem_size", bound.percent);
    if (is_version_string(bound.property))
        return format_version_string(arena, bound);
    const char *shown = display_value(arena, bound.property, bound.value, MAX_MEMBERS_NAMED);
    /* A rounded bound could look equal to a value that just misses it. */
    return bound.property->unit == UNIT_CAPACITY && bound.value->number % (1 << 20)
               ? arena_printf(arena, "%s (%" PRIu64 " bytes)", shown, bound.value->number)
               : shown;
}

static bool has_all_members(Bound bound, const Value *value)
{
    Arena scratch = {0};
    MemberIndex index = member_index_of(&scratch, bound.property, value);
    bool has_all = true;
    FOR_EACH_MEMBER (member, bound.property, bound.value) {
        const Item *other = member_index_find(&index, &member);
        has_all &= other && member_is_covered_by(&member, other);
    }
    arena_free(&scratch);
    return has_all;
}

bool bound_holds(Bound bound, const Finding *finding)
{
    const Property *property = bound.property;
    const Value *value = finding->now;
    if (!value || value->is_error)
        return false;
    if (!bound.value)
        return finding->part->after &&
               answers_allocation_share(finding->part->after) * 100 >= bound.percent;
    if (value->core_hash == bound.value->core_hash)
        return true;
    if (property->judgement == JUDGE_INFO || property->judgement == JUDGE_FIXED ||
        (property->type == TYPE_TEXT && !property->vocabulary && !is_version_string(property)))
        return false;
    if (!property_has_items(property) && !property_has_flags(property))
        return value_rank(property, value) >= value_rank(property, bound.value);
    if (property->type != TYPE_NUMBERS)
        return has_all_members(bound, value);
    for (size_t i = 0; i < bound.value->count; i++)
        if (number_rank(property, i < value->count ? value->items[i].number : 0) <
            number_rank(property, bound.value->items[i].number))
            return false;
    return true;
}
