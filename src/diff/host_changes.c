#include "diff/host_changes.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/str.h"
#include "model/display.h"
#include "model/facts.h"

static bool bytes_of(const Node *fact, uint64_t *bytes)
{
    return node_to_uint(node_get(fact, "value"), bytes);
}

static const char *describe(Arena *arena, const Node *fact)
{
    uint64_t bytes;
    return bytes_of(fact, &bytes) ? display_bytes(arena, bytes) : fact ? fact->text : NULL;
}

static void compare_fact(Arena *arena, ContextChanges *changes, const char *name, const Node *old,
                         const Node *new)
{
    uint64_t was, is;
    /* The kernel's count of memory wanders a little from boot to boot. */
    if (bytes_of(old, &was) && bytes_of(new, &is) && sizes_nearly_equal(was, is))
        return;
    ContextChange change = {name, describe(arena, old), describe(arena, new)};
    if (!str_equal(change.old, change.new))
        *VECTOR_PUSH(arena, *changes) = change;
}

static void compare_named_facts(Arena *arena, ContextChanges *changes, const char *prefix,
                                const Node *old, const Node *new)
{
    Map earlier = {0}, later = {0};
    for (Node *fact = old->first; fact; fact = fact->next)
        map_put(arena, &earlier, hash_string(0, fact->key), fact);
    FOR_EACH_CHILD (fact, new) {
        uint64_t key = hash_string(0, fact->key);
        map_mark(arena, &later, key);
        compare_fact(arena, changes, arena_printf(arena, "%s%s", prefix, fact->key),
                     map_get(&earlier, key), fact);
    }
    FOR_EACH_CHILD (fact, old)
        if (!map_get(&later, hash_string(0, fact->key)))
            compare_fact(arena, changes, arena_printf(arena, "%s%s", prefix, fact->key), fact,
                         NULL);
}

static void compare_facts(Arena *arena, ContextChanges *changes, const Fact *facts,
                          const Node *old_facts, const Node *new_facts)
{
    for (const Fact *fact = facts; fact->key; fact++) {
        const Node *old = node_get(old_facts, fact->key), *new = node_get(new_facts, fact->key);
        if (!fact->sways_drivers)
            continue;
        if (facts == loader_facts)
            compare_fact(arena, changes, arena_printf(arena, "loader.%s", fact->key), old, new);
        else if (!old || !new)
            continue; /* not recorded, which is not the same as not set */
        else if (fact->shape != FACT_TEXT_BY_NAME && fact->shape != FACT_BYTES_BY_NAME)
            compare_fact(arena, changes, fact->key, old, new);
        else
            compare_named_facts(
                arena, changes,
                str_equal(fact->key, "environment") ? "" : arena_printf(arena, "%s.", fact->key),
                old, new);
    }
}

ContextChanges compare_context(Arena *arena, const Report *old, const Report *new)
{
    ContextChanges changes = {0};
    if (old->source == SOURCE_LIVE && new->source == SOURCE_LIVE) {
        compare_facts(arena, &changes, host_facts, old->host, new->host);
        compare_facts(arena, &changes, loader_facts, old->loader, new->loader);
    }
    return changes;
}
