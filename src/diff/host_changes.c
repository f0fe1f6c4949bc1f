#include "diff/host_changes.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/str.h"
#include "model/display.h"
#include "model/facts.h"
#include "model/size_groups.h"

static bool bytes_of(const Node *fact, uint64_t *bytes)
{
    return node_to_uint(node_get(fact, "value"), bytes);
}

static const char *describe(Arena *arena, const Node *fact)
{
    uint64_t bytes;
    return bytes_of(fact, &bytes) ? display_bytes(arena, bytes) : fact ? fact->text : NULL;
}

static void compare_fact(Arena *arena, HostChanges *changes, const char *name, const Node *before,
                         const Node *after)
{
    uint64_t was, is;
    /* The kernel's count of memory wanders a little from boot to boot. */
    if (bytes_of(before, &was) && bytes_of(after, &is) && sizes_nearly_equal(was, is))
        return;
    HostChange change = {name, describe(arena, before), describe(arena, after)};
    if (!str_equal(change.before, change.after))
        *VECTOR_PUSH(arena, *changes) = change;
}

static void compare_named_facts(Arena *arena, HostChanges *changes, const char *prefix,
                                const Node *before, const Node *after)
{
    Map earlier = {0}, later = {0};
    for (Node *fact = before->first; fact; fact = fact->next)
        map_put(arena, &earlier, hash_string(0, fact->key), fact);
    FOR_EACH_CHILD (fact, after) {
        uint64_t key = hash_string(0, fact->key);
        map_mark(arena, &later, key);
        compare_fact(arena, changes, arena_printf(arena, "%s%s", prefix, fact->key),
                     map_get(&earlier, key), fact);
    }
    FOR_EACH_CHILD (fact, before)
        if (!map_get(&later, hash_string(0, fact->key)))
            compare_fact(arena, changes, arena_printf(arena, "%s%s", prefix, fact->key), fact,
                         NULL);
}

static void compare_facts(Arena *arena, HostChanges *changes, const Fact *facts,
                          const Node *old_facts, const Node *new_facts)
{
    for (const Fact *fact = facts; fact->key; fact++) {
        const Node *before = node_get(old_facts, fact->key),
                   *after = node_get(new_facts, fact->key);
        if (!fact->sways_drivers)
            continue;
        if (facts == loader_facts)
            compare_fact(arena, changes, arena_printf(arena, "loader.%s", fact->key), before,
                         after);
        else if (!before || !after)
            continue; /* not recorded, which is not the same as not set */
        else if (fact->shape != FACT_TEXT_BY_NAME && fact->shape != FACT_BYTES_BY_NAME)
            compare_fact(arena, changes, fact->key, before, after);
        else
            compare_named_facts(
                arena, changes,
                str_equal(fact->key, "environment") ? "" : arena_printf(arena, "%s.", fact->key),
                before, after);
    }
}

HostChanges find_host_changes(Arena *arena, const Report *before, const Report *after)
{
    HostChanges changes = {0};
    if (before->source == SOURCE_LIVE && after->source == SOURCE_LIVE) {
        compare_facts(arena, &changes, host_facts, before->host, after->host);
        compare_facts(arena, &changes, loader_facts, before->loader, after->loader);
    }
    return changes;
}
