/* Acceptances that let one diff pass, and no worse one. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "diff/diff.h"
#include "model/extension.h"

/* One entry under `accept`. */
typedef struct {
    const Finding *model; /* the first that it stands for */
    size_t findings, listings;
    Strings places, items;

    Strings devices; /* as it names them */
    size_t count;    /* 0 where the names say enough */
    size_t position;
} Draft;
typedef VECTOR(Draft) Drafts;

/* What fell, as opposed to what is gone, can fall further. */
static bool has_bound(const Finding *finding)
{
    const Value *now = finding->now;
    if (!finding->property || !now || now->is_error || finding->property->type == TYPE_BOOL ||
        finding->property->type == TYPE_PROBE || finding->property->type == TYPE_BUILDS)
        return false;
    return finding->after || finding->direction != DIRECTION_BETTER;
}

/* Whether a diff could put other losses down to this one. */
static bool may_have_company(const Finding *finding)
{
    if (!finding->property || finding->direction != DIRECTION_WORSE)
        return false;
    const char *name = str_or(finding->item, finding->property->key);
    FOR_EACH_PROPERTY (property)
        if (property_comes_with(property, name))
            return true;
    return extension_may_follow(name) || str_equal(name, "version");
}

static uint64_t kind_of(const Finding *finding)
{
    uint64_t key = hash_number(finding->rule, (uintptr_t)finding->property);
    key = hash_string(hash_string(key, finding->platform), finding->device);
    key = hash_number(key, has_bound(finding) ? finding->now->hash : 0);
    FOR_EACH (const Finding, derived_limit, finding->derived)
        key = hash_number(hash_number(key, (uintptr_t)derived_limit->property),
                          derived_limit->now->hash);
    return key;
}

static uint64_t identity_of(const Finding *finding)
{
    uint64_t key = hash_string(kind_of(finding), finding->item);
    for (size_t i = 0; finding->property && i < finding->related.count; i++)
        key = hash_string(key, finding->related.items[i]);
    return key;
}

/* A draft for each failing finding, with all the devices that have it. */
static Drafts gather_devices(Arena *arena, const Findings *findings, const Policy *policy)
{
    Drafts drafts = {0};
    Map index = {0};
    FOR_EACH (const Finding, finding, *findings) {
        if (!policy_fails(policy, finding))
            continue;
        Draft *draft = VECTOR_GET_OR_ADD(arena, drafts, &index, number_key(identity_of(finding)));
        if (draft->findings++ == 0)
            draft->model = finding;
        draft->listings += finding->listings;

        for (size_t i = 0; i < finding->places.count; i++)
            strings_add(arena, &draft->places, finding->places.items[i]);
    }
    return drafts;
}

/* Without the "=", "NVIDIA A10" would name an A100 too. */
static void add_name(Arena *arena, Strings *patterns, const char *name)
{
    if (name)
        strings_add(arena, patterns, arena_printf(arena, "=%s", name));
}

/* An item is always matched whole, but a driver's text must not act as a pattern. */
static void add_item(Arena *arena, Strings *patterns, const char *item)
{
    if (strpbrk(item, "*?=") || !*str_skip_blanks(item))
        add_name(arena, patterns, item);
    else
        strings_add(arena, patterns, item);
}

/* How many listings, or platforms, an entry with these devices could be about. */
static size_t reach_of(const Report *report, const Listings *listings, const Finding *finding,
                       Strings devices)
{
    Arena scratch = {0};
    Selector selector = {.devices = devices};
    size_t reach = 0;
    add_name(&scratch, &selector.platforms, finding->platform);
    if (finding->device) {
        FOR_EACH (const Listing, listing, *listings) {
            Finding sample = {0};
            finding_set_device(&scratch, &sample, listing);
            reach += selector_fits(&selector, NULL, &sample);
        }
    } else if (finding->platform) {
        FOR_EACH (const Platform, platform, report->platforms)
            reach +=
                selector_fits(&selector, NULL, &(Finding){.platform = platform_name(platform)});
    }
    arena_free(&scratch);
    return reach;
}

/* A name also serves the next runner with such cards. Where some of them are spared, it takes their
 * places, and where they have none a count. A card that is lost could yet be lost by another
 * platform, so that always has one. */
static void name_devices(Arena *arena, Draft *draft, const Report *report, const Listings *listings)
{
    const Finding *finding = draft->model;
    bool has_places = draft->places.count == draft->findings;
    strings_sort_unique(&draft->places);
    add_name(arena, &draft->devices, finding->device);
    if (has_places &&
        (!finding->device || reach_of(report, listings, finding, draft->devices) > draft->findings))
        draft->devices = draft->places;
    if (finding->rule == RULE_DEVICE_LOST ||
        reach_of(report, listings, finding, draft->devices) > draft->findings)
        draft->count = draft->listings;
}

/* Drafts that differ only in their item become one, unless others can go with that item. */
static Drafts gather_items(Arena *arena, const Drafts *single)
{
    Drafts drafts = {0};
    Map index = {0}, totals = {0};
    FOR_EACH (const Draft, draft, *single) {
        const char *item = draft->model->item;
        uint64_t key = hash_number(hash_number(kind_of(draft->model), draft->count), item != NULL);
        if (may_have_company(draft->model))
            key = hash_number(key, identity_of(draft->model));
        for (size_t i = 0; i < draft->devices.count; i++)
            key = hash_string(key, draft->devices.items[i]);
        size_t *earlier = map_get_or_add(arena, &totals, number_key(key), sizeof *earlier);
        Draft *joint = VECTOR_GET_OR_ADD(arena, drafts, &index,
                                         (Key){.numbers = {key, (*earlier)++ / MAX_PATTERNS}});
        if (!joint->model) {
            *joint = *draft;
            joint->position = drafts.count;
        }
        if (item)
            strings_add(arena, &joint->items, item);
    }
    return drafts;
}

/* Whatever is within a bound has at least its weight. */
static double weight_of(const Finding *finding)
{
    if (!has_bound(finding))
        return 0;
    const Value *now = finding->now;
    double weight = property_has_items(finding->property)
                        ? (double)now->count
                        : (double)value_rank(finding->property, now);
    if (finding->property->type == TYPE_NUMBER && is_less_better(finding->property))
        weight = -(double)now->number;
    FOR_EACH_ITEM (item, now)
        weight += (double)item->number;

    return weight;
}

static double weight_of_derived(const Finding *finding)
{
    double weight = 0;
    FOR_EACH (const Finding, derived_limit, finding->derived)
        weight += (double)derived_limit->after->number - (double)derived_limit->before->number;
    return weight;
}

/* Equal cards without a place share their names, and acceptance_match gives each the first count
 * that it fits. So of two entries with a count, one that accepts less must come first: otherwise a
 * card that fell a little could take the count of one that fell far. */
static int narrowest_first(const void *left, const void *right)
{
    const Draft *a = left, *b = right;
    if (!a->count || !b->count)
        return a->count != b->count ? ORDER_OF(a->count, b->count)
                                    : ORDER_OF(a->position, b->position);
    int keys[] = {ORDER_OF(weight_of(b->model), weight_of(a->model)),
                  ORDER_OF(weight_of_derived(b->model), weight_of_derived(a->model)),
                  ORDER_OF(a->model->related.count, b->model->related.count),
                  ORDER_OF(a->items.count, b->items.count)};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i])
            return keys[i];
    return ORDER_OF(a->position, b->position);
}

/* What is left of the members that were only reduced, or that excuse a loss. NULL if nothing is. */
static const Value *remains_of(Arena *arena, const Draft *draft)
{
    const Finding *finding = draft->model;
    Value remains = {0};
    for (size_t i = 0; i < draft->items.count; i++) {
        const char *name = draft->items.items[i];
        if (finding->rule == RULE_EXTENSION_LOST)
            name = extension_successor(arena, finding->now, name);
        FOR_EACH_ITEM (item, finding->now)
            if (item->name && str_equal(item->name, name))
                *VECTOR_PUSH(arena, remains) = *item;
    }
    return remains.count ? value_finish(arena, finding->property, remains) : NULL;
}

/* The next measurement will not be quite the same, so that gets its tolerance. */
static const Value *bound_of(Arena *arena, const Draft *draft, const Policy *policy)
{
    const Finding *finding = draft->model;
    const Property *property = finding->property;
    static const Answers any_device = {0};
    if (property->judgement != JUDGE_MEASURED)
        return finding->after || !finding->item ? finding->now : remains_of(arena, draft);
    uint64_t number = finding->now->number,
             slack = tolerated_change(&policy->tolerances, (AnswerPair){&any_device, &any_device},
                                      property, number);
    return value_finish(
        arena, property,
        (Value){.number = property->less_is_better ? number + slack : number - MIN(slack, number)});
}

static void add_patterns(Node *entry, const char *key, const Strings *patterns)
{
    if (patterns->count == 1)
        node_add_string(entry, key, patterns->items[0]);
    else if (patterns->count)
        node_add_strings(entry, key, patterns);
}

/* Even an empty one is of use: it keeps what goes later from passing as company. */
static void add_with(Node *entry, const Finding *finding)
{
    if (finding->property == &property_table[DEVICE_max_mem_alloc_size] && has_bound(finding)) {
        Node *with = node_add(entry, "with", NODE_MAP);
        FOR_EACH (const Finding, derived_limit, finding->derived)
            bound_write(with, derived_limit->property->key,
                        (Bound){derived_limit->property, derived_limit->now});
    } else if (may_have_company(finding)) {
        Strings company = finding_related_names(entry->arena, finding);
        node_add_strings(entry, "with", &company);
    }
}

static void add_entry(Arena *arena, Node *list, const Draft *draft, const Policy *policy,
                      const char *reason)
{
    const Finding *finding = draft->model;
    const Property *property = finding->property;
    Node *entry = node_add(list, NULL, NODE_MAP);
    Strings items = {0}, platforms = {0};
    for (size_t i = 0; i < draft->items.count; i++)
        add_item(arena, &items, draft->items.items[i]);
    add_name(arena, &platforms, finding->platform);
    node_add_string(entry, "rule", rule_names[finding->rule]);
    node_add_string(entry, "property", property ? property_full_key(arena, property) : NULL);
    add_patterns(entry, "item", &items);
    const Value *bound = has_bound(finding) ? bound_of(arena, draft, policy) : NULL;
    if (bound)
        bound_write(entry, "down_to", (Bound){property, bound});
    add_with(entry, finding);
    add_patterns(entry, "platform", &platforms);
    add_patterns(entry, "device", &draft->devices);
    if (draft->count)
        node_add_uint(entry, "count", draft->count);
    node_add_string(entry, "reason", reason);
}

Node *diff_acceptances(Arena *arena, const Diff *diff, const Policy *policy, const char *reason)
{
    Node *list = node_new(arena, NODE_LIST);
    Listings earlier = report_all_listings(arena, diff->before),
             later = report_all_listings(arena, diff->after);
    Drafts single = gather_devices(arena, &diff->unmerged, policy);
    FOR_EACH (Draft, draft, single) {
        bool is_gone = draft->model->rule == RULE_DEVICE_LOST;
        name_devices(arena, draft, is_gone ? diff->before : diff->after,
                     is_gone ? &earlier : &later);
    }
    Drafts drafts = gather_items(arena, &single);
    VECTOR_SORT(drafts, narrowest_first);
    FOR_EACH (const Draft, draft, drafts)
        add_entry(arena, list, draft, policy, reason);
    return list;
}
