#include "model/value.h"

#include "base/hash.h"
#include "base/str.h"

const char *const probe_status_names[PROBE_STATUS_COUNT] = {
    [PROBE_SKIPPED] = "skipped",
    [PROBE_FAILED] = "failed",
    [PROBE_PASSED] = "passed",
};

void value_add_item(Arena *arena, Value *value, const char *name, uint64_t number)
{
    *VECTOR_PUSH(arena, *value) = (Item){.name = name, .number = number};
}

int item_compare(const void *left, const void *right)
{
    const Item *a = left, *b = right;
    int by_name = str_compare(a->name, b->name);
    return by_name ? by_name : ORDER_OF(a->number, b->number);
}

static bool is_in_order(const Value *value)
{
    for (size_t i = 1; i < value->count; i++)
        if (item_compare(&value->items[i - 1], &value->items[i]) > 0)
            return false;
    return true;
}

static void sort_set(Type type, Value *value)
{
    if (!is_in_order(value))
        VECTOR_SORT(*value, item_compare);
    size_t kept = 0;
    for (size_t i = 0; i < value->count; i++) {
        const Item *item = &value->items[i];
        Item *last = kept ? &value->items[kept - 1] : NULL;
        if (last && type == TYPE_IMAGE_FORMATS && str_equal(last->name, item->name))
            last->number |= item->number;
        else if (!last || item_compare(last, item) != 0)
            value->items[kept++] = *item;
    }
    value->count = kept;
}

/* A probe's outcome counts, but not its words: a build log names temporary files. */
static uint64_t hash_core(Type type, const Value *value)
{
    uint64_t hash = hash_number(value->unknown_bits, value->number);
    if (value->text && type != TYPE_PROBE)
        hash = hash_string(hash, value->text);
    if (value->builds)
        hash = hash_number(hash, builds_hash(value->builds, true));
    FOR_EACH_ITEM (item, value) {
        hash = item->name ? hash_string(hash + item->number, item->name)
                          : hash_number(hash, item->number);
        if (type == TYPE_QUEUE_FAMILIES)
            hash = hash_number(hash_number(hash, item->queue_properties), item->queue_capabilities);
    }
    return hash;
}

/* `remark` is the value's text where the core leaves that out. */
static uint64_t hash_whole(const Value *value, const char *remark)
{
    if (value->spread || value->builds)
        return hash_number(hash_number(value->core_hash, node_hash(value->verbatim)),
                           value->builds ? builds_hash(value->builds, false) : value->spread);
    bool has_own_code = value->code && !value->is_error;
    if (!remark && !has_own_code && !value->step && !value->log && !value->odd_size &&
        !value->verbatim)
        return value->core_hash;
    uint64_t hash =
        hash_number(hash_number(value->core_hash, (uint32_t)value->code), value->odd_size);
    hash = hash_string(hash_string(hash_string(hash, remark), value->step), value->log);
    return hash_number(hash, node_hash(value->verbatim));
}

const Value *value_finish(Arena *arena, const Property *property, Value draft)
{
    if (property_is_set(property))
        sort_set(property->type, &draft);
    if (draft.builds) {
        draft.builds = builds_copy(arena, draft.builds);
        draft.number = 0;
        FOR_EACH (const Build, build, *draft.builds)
            draft.number += build->status == PROBE_PASSED;
    }
    draft.unknown_bits &= ~draft.number;
    draft.core_hash = hash_core(property->type, &draft);
    draft.hash = hash_whole(&draft, property->type == TYPE_PROBE ? draft.text : NULL);
    return arena_copy(arena, &draft, sizeof draft);
}

const Value *value_finish_error(Arena *arena, Value draft)
{
    const char *usual = error_code_name(arena, draft.code);
    draft.is_error = true;
    draft.text = str_or(draft.text, usual);
    draft.core_hash = hash_string((uint32_t)draft.code, "error");
    draft.hash = hash_whole(&draft, str_equal(draft.text, usual) ? NULL : draft.text);
    return arena_copy(arena, &draft, sizeof draft);
}

const Value *value_new_error(Arena *arena, int32_t code, const char *message)
{
    return value_finish_error(arena, (Value){.code = code, .text = message});
}

Value build_outcome(const Build *build)
{
    return (Value){.number = build->status,
                   .code = build->code,
                   .text = build->message,
                   .step = build->step,
                   .log = build->log};
}

void build_set_outcome(Build *build, const Value *outcome)
{
    build->status = (ProbeStatus)outcome->number;
    build->code = outcome->code;
    build->message = outcome->text;
    build->step = outcome->step;
    build->log = outcome->log;
}

const Value *value_copy(Arena *arena, const Value *value)
{
    Value *copy = arena_copy(arena, value, sizeof *value);
    copy->text = arena_string(arena, value->text);
    copy->step = arena_string(arena, value->step);
    copy->log = arena_string(arena, value->log);
    copy->verbatim = node_copy(arena, value->verbatim);
    copy->builds = value->builds ? builds_copy(arena, value->builds) : NULL;
    VECTOR_CLONE(arena, *copy);
    FOR_EACH (Item, item, *copy)
        item->name = arena_string(arena, item->name);
    return copy;
}

/* The first item that does not sort before `wanted`, or NULL. */
static const Item *lower_bound(const Value *value, const Item *wanted)
{
    size_t low = 0, high = value->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (item_compare(&value->items[middle], wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < value->count ? &value->items[low] : NULL;
}

const Item *value_find_name(const Value *value, const char *name)
{
    const Item *item = lower_bound(value, &(Item){.name = name});
    return item && str_equal(item->name, name) ? item : NULL;
}

const Item *value_find_item(const Value *value, const Item *wanted)
{
    const Item *item = lower_bound(value, wanted);
    return item && item_compare(item, wanted) == 0 ? item : NULL;
}

bool value_is_empty(const Property *property, const Value *value)
{
    if (property->type == TYPE_TEXT)
        return !*value->text;
    return value->number == 0 && value->count == 0;
}
