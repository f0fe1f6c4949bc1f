/* Generates the acceptances that let one diff pass, and no worse one. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "diff/internal.h"
#include "model/extension.h"

/* One entry under `accept`. */
typedef struct {
    const Finding *example; /* the first finding that it accepts */
    size_t finding_count, listings;
    Strings places, items;

    Strings devices; /* the patterns under `device` */
    size_t count;    /* 0 if the patterns are specific enough */
    size_t position;
} NewAcceptance;
typedef VECTOR(NewAcceptance) NewAcceptances;

/* A value that fell can fall further, so its acceptance needs a bound. A lost one needs none. */
static bool has_bound(const Finding *finding)
{
    const Value *now = finding->now;
    if (!finding->property || !now || now->is_error || finding->property->type == TYPE_BOOL ||
        finding->property->type == TYPE_PROBE || finding->property->type == TYPE_BUILDS)
        return false;
    return finding->after || finding->direction != DIRECTION_BETTER;
}

/* Whether a diff could fold other losses into this one. */
static bool may_have_related(const Finding *finding)
{
    if (!finding->property || finding->direction != DIRECTION_WORSE)
        return false;
    const char *name = str_or(finding->item, finding->property->key);
    FOR_EACH_PROPERTY (property)
        if (property_comes_with(property, name))
            return true;
    return extension_is_cause(name) || str_equal(name, "version");
}

static uint64_t hash_without_item(const Finding *finding)
{
    uint64_t key = hash_number(finding->rule, (uintptr_t)finding->property);
    key = hash_string(hash_string(key, finding->part->platform), finding->part->device);
    key = hash_number(key, has_bound(finding) ? finding->now->hash : 0);
    FOR_EACH (const Finding, derived_limit, finding->derived)
        key = hash_number(hash_number(key, (uintptr_t)derived_limit->property),
                          derived_limit->now->hash);
    return key;
}

static uint64_t hash_with_item(const Finding *finding)
{
    uint64_t key = hash_string(hash_without_item(finding), finding->item);
    return finding->property ? strings_hash(key, &finding->related) : key;
}

/* An acceptance for each failing finding, with all the devices that have it. */
static NewAcceptances group_by_finding(Arena *arena, const Findings *findings, const Policy *policy)
{
    NewAcceptances acceptances = {0};
    Map index = {0};
    FOR_EACH (const Finding, finding, *findings) {
        if (!policy_fails(policy, finding))
            continue;
        NewAcceptance *acceptance =
            VECTOR_GET_OR_ADD(arena, acceptances, &index, number_key(hash_with_item(finding)));
        if (acceptance->finding_count++ == 0)
            acceptance->example = finding;
        acceptance->listings += finding->listings;

        strings_append(arena, &acceptance->places, &finding->places);
    }
    return acceptances;
}

/* Without the "=", "NVIDIA A10" would match an A100 too. */
static void add_exact_name(Arena *arena, Strings *patterns, const char *name)
{
    if (name)
        strings_add(arena, patterns, arena_printf(arena, "=%s", name));
}

/* An item is always matched whole, but a driver's text must not act as a pattern. */
static void add_item(Arena *arena, Strings *patterns, const char *item)
{
    if (strpbrk(item, "*?=") || !*str_skip_blanks(item))
        add_exact_name(arena, patterns, item);
    else
        strings_add(arena, patterns, item);
}

static bool selects(Arena *arena, const Selector *selector, const Part *part)
{
    return selector_matches(
        selector, NULL,
        findings_add(arena, &(Findings){0}, RULE_VALUE_CHANGED, MESSAGE_NONE, part));
}

/* The number of listings, or platforms, that an entry with these device patterns matches. */
static size_t count_selected(const Report *report, const Listings *listings, const Finding *finding,
                             Strings devices)
{
    Arena scratch = {0};
    Selector selector = {.devices = devices};
    size_t count = 0;
    add_exact_name(&scratch, &selector.platforms, finding->part->platform);
    if (finding->part->device) {
        FOR_EACH (const Listing, listing, *listings)
            count += selects(&scratch, &selector, part_of_device(&scratch, listing));
    } else if (finding->part->platform) {
        FOR_EACH (const Platform, platform, report->platforms)
            count += selects(&scratch, &selector, part_of_platform(&scratch, platform));
    }
    arena_free(&scratch);
    return count;
}

/* The device's name is preferred, since it also matches on other hosts with such devices. If only
 * some devices of that name have the finding, their locations are used, or else a count. A lost
 * device always gets a count, since another platform could still lose it. A processor that may be
 * any one goes by its platform alone. */
static void choose_device_patterns(Arena *arena, NewAcceptance *acceptance, const Report *report,
                                   const Listings *listings, const Policy *policy)
{
    const Finding *finding = acceptance->example;
    bool is_any = finding->part->device && ignores_machine(policy, finding->part),
         has_places = !is_any && acceptance->places.count == acceptance->finding_count;
    strings_sort_unique(&acceptance->places);
    add_exact_name(arena, &acceptance->devices, is_any ? NULL : finding->part->device);
    if (has_places &&
        (!finding->part->device || count_selected(report, listings, finding, acceptance->devices) >
                                       acceptance->finding_count))
        acceptance->devices = acceptance->places;
    if (finding->rule == RULE_DEVICE_LOST ||
        count_selected(report, listings, finding, acceptance->devices) > acceptance->finding_count)
        acceptance->count = acceptance->listings;
}

/* Acceptances that differ only in their item become one, unless other losses can be folded into
 * that item. */
static NewAcceptances merge_items(Arena *arena, const NewAcceptances *per_item)
{
    NewAcceptances acceptances = {0};
    Map index = {0}, totals = {0};
    FOR_EACH (const NewAcceptance, acceptance, *per_item) {
        const char *item = acceptance->example->item;
        uint64_t key = hash_number(
            hash_number(hash_without_item(acceptance->example), acceptance->count), item != NULL);
        if (may_have_related(acceptance->example))
            key = hash_number(key, hash_with_item(acceptance->example));
        key = strings_hash(key, &acceptance->devices);
        size_t *earlier = map_get_or_add(arena, &totals, number_key(key), sizeof *earlier);
        NewAcceptance *joined = VECTOR_GET_OR_ADD(
            arena, acceptances, &index, (Key){.numbers = {key, (*earlier)++ / MAX_PATTERNS}});
        if (!joined->example) {
            *joined = *acceptance;
            joined->position = acceptances.count;
        }
        if (item)
            strings_add(arena, &joined->items, item);
    }
    return acceptances;
}

/* A number for sorting bounds. It is higher for a bound that accepts less. */
static double bound_strictness(const Finding *finding)
{
    if (!has_bound(finding))
        return 0;
    const Value *now = finding->now;
    double strictness = property_has_items(finding->property)
                            ? (double)now->count
                            : (double)value_rank(finding->property, now);
    if (finding->property->type == TYPE_NUMBER && is_less_better(finding->property))
        strictness = -(double)now->number;
    FOR_EACH_ITEM (item, now)
        strictness += (double)item->number;

    return strictness;
}

static double derived_strictness(const Finding *finding)
{
    double strictness = 0;
    FOR_EACH (const Finding, derived_limit, finding->derived)
        strictness += (double)derived_limit->after->number - (double)derived_limit->before->number;
    return strictness;
}

/* Equal devices without a location share their name, and each takes the first matching entry with a
 * count. The entry that accepts less must therefore come first, or a device with a small loss could
 * use up the count of one with a large loss. */
static int narrowest_first(const void *left, const void *right)
{
    const NewAcceptance *a = left, *b = right;
    if (!a->count || !b->count)
        return a->count != b->count ? ORDER_OF(a->count, b->count)
                                    : ORDER_OF(a->position, b->position);
    return FIRST_DIFFERENCE(
        ORDER_OF(bound_strictness(b->example), bound_strictness(a->example)),
        ORDER_OF(derived_strictness(b->example), derived_strictness(a->example)),
        ORDER_OF(a->example->related.count, b->example->related.count),
        ORDER_OF(a->items.count, b->items.count), ORDER_OF(a->position, b->position));
}

/* The members that were only reduced, or the successors of lost extensions. NULL if there are none.
 */
static const Value *remaining_members(Arena *arena, const NewAcceptance *acceptance)
{
    const Finding *finding = acceptance->example;
    Value remaining = {0};
    for (size_t i = 0; i < acceptance->items.count; i++) {
        const char *name = acceptance->items.items[i];
        if (finding->rule == RULE_EXTENSION_LOST)
            name = extension_successor(arena, finding->now, name);
        FOR_EACH_ITEM (item, finding->now)
            if (item->name && str_equal(item->name, name))
                *VECTOR_PUSH(arena, remaining) = *item;
    }
    return remaining.count ? value_finish(arena, finding->property, remaining) : NULL;
}

/* The next measurement will not be quite the same, so its bound includes the tolerance. */
static const Value *bound_of(Arena *arena, const NewAcceptance *acceptance, const Policy *policy)
{
    const Finding *finding = acceptance->example;
    const Property *property = finding->property;
    if (property->judgement != JUDGE_MEASURED)
        return finding->after || !finding->item ? finding->now
                                                : remaining_members(arena, acceptance);
    uint64_t number = finding->now->number,
             tolerance = tolerated_change(&policy->tolerances, finding->part, property, number);
    return value_finish(arena, property,
                        (Value){.number = property->less_is_better
                                              ? number + tolerance
                                              : number - MIN(tolerance, number)});
}

static void add_patterns(Node *entry, const char *key, const Strings *patterns)
{
    if (patterns->count == 1)
        node_add_string(entry, key, patterns->items[0]);
    else if (patterns->count)
        node_add_strings(entry, key, patterns);
}

/* Even an empty `with` is useful: it keeps later losses from being accepted along with this one. */
static void add_with(Node *entry, const Finding *finding)
{
    if (finding->property == &property_table[DEVICE_max_mem_alloc_size] && has_bound(finding)) {
        Node *with = node_add(entry, "with", NODE_MAP);
        FOR_EACH (const Finding, derived_limit, finding->derived)
            bound_write(with, derived_limit->property->key,
                        (Bound){derived_limit->property, .value = derived_limit->now});
    } else if (may_have_related(finding)) {
        Strings related = finding_related_names(entry->arena, finding);
        node_add_strings(entry, "with", &related);
    }
}

static void add_bounds(Arena *arena, Node *entry, const NewAcceptance *acceptance,
                       const Policy *policy)
{
    const Finding *finding = acceptance->example;
    Bound bound = {finding->property,
                   .value = has_bound(finding) ? bound_of(arena, acceptance, policy) : NULL};
    /* Sizes from one runner would not hold on the next. */
    uint32_t percent = bound.value && scales_with_memory(policy, finding->part, finding->property)
                           ? least_share_percent(finding->part->after)
                           : 0;
    if (percent) {
        bound_write(entry, "down_to", (Bound){finding->property, .percent = percent});
        return;
    }
    if (bound.value)
        bound_write(entry, "down_to", bound);
    add_with(entry, finding);
}

/* A figure that changed alike in every kernel of a device needs no list of them. */
static bool is_of_every_kernel(const NewAcceptance *acceptance)
{
    const Finding *finding = acceptance->example;
    size_t kernels = 0;
    if (finding->message == MESSAGE_FIGURE_CHANGED)
        FOR_EACH (const Build, build, *answers_builds(finding->part->after))
            kernels += build->kernels.count;
    return kernels > 1 && kernels == acceptance->items.count;
}

static void add_entry(Arena *arena, Node *list, const NewAcceptance *acceptance,
                      const Policy *policy, const char *reason)
{
    const Finding *finding = acceptance->example;
    const Property *property = finding->property;
    Node *entry = node_add(list, NULL, NODE_MAP);
    Strings items = {0}, platforms = {0};
    for (size_t i = 0; i < acceptance->items.count; i++)
        add_item(arena, &items, acceptance->items.items[i]);
    add_exact_name(arena, &platforms, finding->part->platform);
    node_add_string(entry, "rule", rule_names[finding->rule]);
    node_add_string(entry, "property", property ? property_full_key(arena, property) : NULL);
    if (!is_of_every_kernel(acceptance))
        add_patterns(entry, "item", &items);
    add_bounds(arena, entry, acceptance, policy);
    add_patterns(entry, "platform", &platforms);
    add_patterns(entry, "device", &acceptance->devices);
    if (acceptance->count)
        node_add_uint(entry, "count", acceptance->count);
    node_add_string(entry, "reason", reason);
}

Node *diff_acceptances(Arena *arena, const Diff *diff, const Policy *policy, const char *reason)
{
    Node *list = node_new(arena, NODE_LIST);
    Listings earlier = report_all_listings(arena, diff->before),
             later = report_all_listings(arena, diff->after);
    NewAcceptances per_item = group_by_finding(arena, &diff->raw_findings, policy);
    FOR_EACH (NewAcceptance, acceptance, per_item) {
        bool is_gone = acceptance->example->rule == RULE_DEVICE_LOST;
        choose_device_patterns(arena, acceptance, is_gone ? diff->before : diff->after,
                               is_gone ? &earlier : &later, policy);
    }
    NewAcceptances acceptances = merge_items(arena, &per_item);
    VECTOR_SORT(acceptances, narrowest_first);
    FOR_EACH (const NewAcceptance, acceptance, acceptances)
        add_entry(arena, list, acceptance, policy, reason);
    return list;
}
