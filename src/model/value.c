/* Values, the builds of a user's kernels, and which of two values is better. */
#include <stdlib.h>

#include "base/hash.h"
#include "base/str.h"
#include "base/text.h"
#include "model/value.h"
#include "os/text.h"

const PropertyId kernel_figures[KERNEL_FIGURES] = {
    KERNEL_kernel_work_group_size, KERNEL_kernel_private_mem_size, KERNEL_kernel_local_mem_size};

static int by_file(const void *left, const void *right)
{
    return str_compare(((const Build *)left)->file, ((const Build *)right)->file);
}

static int by_name(const void *left, const void *right)
{
    return str_compare(((const BuiltKernel *)left)->name, ((const BuiltKernel *)right)->name);
}

static Build build_copy(Arena *arena, const Build *build)
{
    Build copy = {.status = build->status,
                  .code = build->code,
                  .file = arena_string(arena, build->file),
                  .digest = arena_string(arena, build->digest),
                  .source_digest = arena_string(arena, build->source_digest),
                  .step = arena_string(arena, build->step),
                  .message = arena_string(arena, build->message),
                  .log = arena_string(arena, build->log)};
    FOR_EACH (const BuiltKernel, kernel, build->kernels) {
        BuiltKernel *own = VECTOR_PUSH(arena, copy.kernels);
        *own = *kernel;
        own->name = arena_string(arena, kernel->name);
    }
    VECTOR_SORT(copy.kernels, by_name);
    return copy;
}

Builds *builds_copy(Arena *arena, const Builds *builds)
{
    Builds *copy = ARENA_NEW(arena, Builds);
    FOR_EACH (const Build, build, *builds)
        *VECTOR_PUSH(arena, *copy) = build_copy(arena, build);
    VECTOR_SORT(*copy, by_file);
    return copy;
}

/* The core hash leaves out messages and logs, as for a probe. */
static uint64_t builds_hash(const Builds *builds, bool core_only)
{
    uint64_t hash = 0;
    FOR_EACH (const Build, build, *builds) {
        hash =
            hash_string(hash_string(hash_number(hash, build->status), build->file), build->digest);
        FOR_EACH (const BuiltKernel, kernel, build->kernels) {
            hash = hash_string(hash, kernel->name);
            for (size_t i = 0; i < KERNEL_FIGURES; i++)
                hash = hash_number(hash, kernel->figures[i]);
        }
        if (!core_only) {
            hash = hash_string(hash_number(hash, (uint32_t)build->code), build->step);
            hash = hash_string(hash_string(hash, build->message), build->log);
            hash = build->source_digest ? hash_string(hash, build->source_digest) : hash;
        }
    }
    return hash;
}

const Build *builds_find_path(const Builds *builds, const char *file)
{
    return builds->count ? bsearch(&(Build){.file = file}, builds->items, builds->count,
                                   sizeof(Build), by_file)
                         : NULL;
}

const Build *builds_find(const Builds *builds, const char *file, const Builds *others)
{
    const Build *found = builds_find_path(builds, file);
    if (found)
        return found;
    size_t count = 0;
    FOR_EACH (const Build, build, *builds) {
        if (str_equal(str_basename(build->file), str_basename(file)) &&
            !builds_find_path(others, build->file)) {
            found = build;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

bool build_source_differs(const Build *one, const Build *other)
{
    if (one->source_digest && other->source_digest)
        return !str_equal(one->digest, other->digest);
    return !str_equal(str_or(one->source_digest, one->digest),
                      str_or(other->source_digest, other->digest));
}

const BuiltKernel *build_find_kernel(const Build *build, const char *name)
{
    return build->kernels.count ? bsearch(&(BuiltKernel){.name = name}, build->kernels.items,
                                          build->kernels.count, sizeof(BuiltKernel), by_name)
                                : NULL;
}

/* "error:" comes first, since a warning may quote a line of source that has the bare word. */
const char *build_log_find_error(const char *log)
{
    const char *at = search_nocase(log, "error:");
    at = at ? at : search_nocase(log, "error");
    while (at && at > log && at[-1] != '\n')
        at--;
    return str_skip_blanks(at ? at : log);
}

const char *build_log_first_error(Arena *arena, const char *log)
{
    Strings lines = str_split(arena, build_log_find_error(str_or(log, "")), "\n");
    if (lines.count > 1 && str_ends(lines.items[0], ":"))
        return arena_printf(arena, "%s %s", lines.items[0], lines.items[1]);
    return lines.count ? lines.items[0] : NULL;
}

const char *const probe_status_names[PROBE_STATUS_COUNT] = {
    [PROBE_SKIPPED] = "skipped",
    [PROBE_FAILED] = "failed",
    [PROBE_PASSED] = "passed",
};

void value_add_item(Arena *arena, Value *value, const char *name, uint64_t number)
{
    *VECTOR_PUSH(arena, *value) = (Item){.name = name, .number = number};
}

/* The order of sets: by name, then by number. */
static int item_compare(const void *left, const void *right)
{
    const Item *a = left, *b = right;
    int by_name = a->name == b->name ? 0 : str_compare(a->name, b->name);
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

/* A probe's status counts, but not its message or its log, which names temporary files. */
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

bool property_has_flags(const Property *property)
{
    return property->type == TYPE_FLAGS || property->type == TYPE_SWITCHES ||
           property->type == TYPE_FLAGS_LIST;
}

static bool next_flag(Member *member)
{
    const Value *value = member->value;
    bool is_list = member->property->type == TYPE_FLAGS_LIST;
    for (; member->position < (is_list ? value->count : 1); member->position++) {
        uint64_t flags = is_list ? value->items[member->position].number : value->number,
                 last = member->item.number, rest = last ? flags & -(last << 1) : flags;
        member->item.number = rest & -rest;
        if (rest)
            return true;
    }
    return false;
}

bool member_next(Member *member)
{
    const Builds *builds = member->value->builds;
    if (property_has_flags(member->property))
        return next_flag(member);
    if (member->position == (builds ? builds->count : member->value->count))
        return false;
    member->build = builds ? &builds->items[member->position] : NULL;
    member->item =
        builds ? (Item){.name = member->build->file} : member->value->items[member->position];
    member->position++;
    return true;
}

/* Drivers put different revisions on one feature, but a language's version is part of its name. */
static bool is_language(const Member *member)
{
    return member->property->type == TYPE_VERSIONED_NAMES &&
           member->property->judgement == JUDGE_LANGUAGES;
}

Key member_key(const Member *member)
{
    const Item *item = &member->item;
    if (property_has_flags(member->property))
        return (Key){.numbers = {item->number, member->position}};
    return (Key){{!item->name || is_language(member) ? item->number : 0}, {item->name}};
}

MemberIndex member_index_of(Arena *arena, const Property *property, const Value *value)
{
    MemberIndex index = {.value = value};
    if (!property_has_flags(property) && !property_is_set(property))
        FOR_EACH_MEMBER (member, property, value)
            map_put(arena, &index.unsorted, member_key(&member),
                    arena_copy(arena, &member.item, sizeof member.item));
    return index;
}

const Item *member_index_find(const MemberIndex *index, const Member *wanted)
{
    const Value *value = index->value;
    const Item *item = &wanted->item;
    if (wanted->property->type == TYPE_FLAGS_LIST)
        return wanted->position < value->count &&
                       (value->items[wanted->position].number & item->number)
                   ? item
                   : NULL;
    if (property_has_flags(wanted->property))
        return value->number & item->number ? item : NULL;
    if (!property_is_set(wanted->property))
        return map_get(&index->unsorted, member_key(wanted));
    return item->name && !is_language(wanted) ? value_find_name(value, item->name)
                                              : value_find_item(value, item);
}

const char *member_name(Arena *arena, const Member *member)
{
    const Property *property = member->property;
    const Item *item = &member->item;
    if (property_has_flags(property)) {
        const char *flag = vocabulary_name(arena, property->vocabulary, item->number);
        return property->type == TYPE_FLAGS_LIST
                   ? arena_printf(arena, "[%zu] %s", member->position, flag)
                   : flag;
    }
    if (!is_language(member))
        return item->name ? item->name : format_uint(arena, item->number);
    /* An IL is spelt as in il_version, so that the findings of the two lists can be matched. */
    Version version = version_unpack(item->number);
    return arena_printf(arena, "%s%c%u.%u", item->name, property->twin ? '_' : ' ', version.major,
                        version.minor);
}

const char *kernel_member_name(Arena *arena, const Build *build, const BuiltKernel *kernel)
{
    return arena_printf(arena, "%s:%s", build->file, kernel->name);
}

bool member_is_covered_by(const Member *member, const Item *other)
{
    const Item *item = &member->item;
    if (member->property->type == TYPE_IMAGE_FORMATS)
        return !(item->number & ~other->number);
    /* A queue family without capability bits can do everything. */
    uint64_t needed = item->queue_capabilities ? item->queue_capabilities : UINT64_MAX;
    return other->number >= item->number && !(item->queue_properties & ~other->queue_properties) &&
           (!other->queue_capabilities || item->queue_capabilities == QUEUE_CAPABILITIES_UNKNOWN ||
            !(needed & ~other->queue_capabilities));
}

bool is_less_better(const Property *property)
{
    return property->less_is_better || property->judgement == JUDGE_ALIGNMENT ||
           property->judgement == JUDGE_RESTRICTION;
}

uint64_t number_rank(const Property *property, uint64_t number)
{
    return is_less_better(property) ? ~number : number;
}

static uint64_t text_rank(const Property *property, const Value *value)
{
    uint64_t version;
    if (property->judgement == JUDGE_VERSION)
        return version_from_banner(value->text, &version) ? version : 0;
    if (!property->vocabulary)
        return value->core_hash;
    const Term *term = vocabulary_find(property->vocabulary, value->text);
    return term ? (uint64_t)(term - property->vocabulary->terms) + 1 : 0;
}

uint64_t value_rank(const Property *property, const Value *value)
{
    switch (property->type) {
    case TYPE_BOOL:
    case TYPE_NUMBER:
        return number_rank(property, value->number);
    case TYPE_PROBE:
        return value->number == PROBE_PASSED ? 2 : value->number == PROBE_FAILED;
    case TYPE_VERSION:
        return value->number - version_unpack_as(property->layout, value->number).patch;
    case TYPE_TEXT:
        return text_rank(property, value);
    default:
        return value->core_hash;
    }
}
