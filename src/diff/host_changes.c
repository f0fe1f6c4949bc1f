/* Changes to the host: variables, limits, the kernel, libraries and firmware. */
#include "base/str.h"
#include "diff/internal.h"
#include "model/display.h"
#include "model/privacy.h"
#include "os/text.h"

const PropertyId card_setup[CARD_SETUP_COUNT] = {CARD_vbios, CARD_firmware, CARD_kernel_driver,
                                                 CARD_mig_mode, CARD_compute_mode};

typedef struct {
    Arena *arena;
    const Report *before, *after;
    HostChanges changes;
} ChangeSearch;

static bool bytes_of(const Node *fact, uint64_t *bytes)
{
    return node_to_uint(node_get(fact, "value"), bytes);
}

static bool size_of(const Node *fact, uint64_t *size)
{
    return bytes_of(fact, size) ||
           (fact && node_string(fact) && str_ends(fact->key, ".pages_limit") &&
            str_to_uint(fact->text, size));
}

static const char *describe_fact(Arena *arena, const Node *fact)
{
    uint64_t bytes;
    return bytes_of(fact, &bytes) ? display_bytes(arena, bytes) : fact ? fact->text : NULL;
}

static void compare_fact(ChangeSearch *search, const char *name, const Node *before,
                         const Node *after)
{
    Arena *arena = search->arena;
    uint64_t was, is;
    /* The kernel's memory size, and the limits that it derives from that, vary from boot to boot.
     */
    if (size_of(before, &was) && size_of(after, &is) && sizes_nearly_equal(was, is))
        return;
    HostChange change = {name, describe_fact(arena, before), .after = describe_fact(arena, after)};
    if (redacted_texts_differ(arena, change.before, change.after))
        *VECTOR_PUSH(arena, search->changes) = change;
}

static bool is_recorded_by_format_1_0(const char *variable)
{
    static const char *const kept[] = {"OCL_ICD_*",
                                       "OPENCL_*",
                                       "POCL_*",
                                       "RUSTICL_*",
                                       "LP_CL",
                                       "CL_CONFIG_*",
                                       "OCLGRIND_*",
                                       "GPU_*_PERCENT",
                                       "GPU_MAX_HEAP_SIZE",
                                       "GPU_DEVICE_ORDINAL",
                                       "CUDA_VISIBLE_DEVICES",
                                       "ROCR_VISIBLE_DEVICES",
                                       "HIP_VISIBLE_DEVICES",
                                       "HSA_OVERRIDE_GFX_VERSION"};
    static const char *const secret_words[] = {"TOKEN", "SECRET",     "PASS",
                                               "KEY",   "CREDENTIAL", "AUTH"};
    for (size_t i = 0; i < COUNT_OF(secret_words); i++)
        if (search_nocase(variable, secret_words[i]))
            return false;
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (pattern_matches(kept[i], variable))
            return true;
    return false;
}

static bool only_one_is_format_1_0(const ChangeSearch *search)
{
    return (report_format_minor(search->before) == 0) != (report_format_minor(search->after) == 0);
}

/* Whether both reports would hold the variable if it were set. */
static bool both_record(const ChangeSearch *search, const char *variable)
{
    return !only_one_is_format_1_0(search) ||
           (is_recorded_by_format_1_0(variable) && variable_kind(variable) != VARIABLE_UNKNOWN);
}

Map index_by_key(Arena *arena, const Node *map)
{
    Map index = {0};
    FOR_EACH_CHILD (member, map)
        map_put(arena, &index, text_key(member->key), member);
    return index;
}

static void compare_named_facts(ChangeSearch *search, const char *group, const Node *before,
                                const Node *after)
{
    Arena *arena = search->arena;
    bool are_variables = str_equal(group, "environment");
    const char *prefix = are_variables ? "" : arena_printf(arena, "%s.", group);
    Map earlier = index_by_key(arena, before), later = index_by_key(arena, after);
    FOR_EACH_CHILD (fact, after) {
        const Node *was = map_get(&earlier, text_key(fact->key));

        if (was || !are_variables || both_record(search, fact->key))
            compare_fact(search, arena_printf(arena, "%s%s", prefix, fact->key), was, fact);
    }
    FOR_EACH_CHILD (fact, before)
        if (!map_get(&later, text_key(fact->key)) &&
            (!are_variables || both_record(search, fact->key)))
            compare_fact(search, arena_printf(arena, "%s%s", prefix, fact->key), fact, NULL);
}

static void compare_hosts(ChangeSearch *search)
{
    for (const Fact *fact = host_facts; fact->key; fact++) {
        const Node *before = node_get(search->before->host, fact->key),
                   *after = node_get(search->after->host, fact->key);
        /* A fact that one report does not record is unknown, so it is not compared. */
        if (!fact->affects_drivers || !before || !after)
            continue;
        if (fact->shape == FACT_TEXT_BY_NAME || fact->shape == FACT_BYTES_BY_NAME)
            compare_named_facts(search, fact->key, before, after);
        else
            compare_fact(search, fact->key, before, after);
    }
}

static void compare_loader_fact(ChangeSearch *search, const char *key)
{
    compare_fact(search, arena_printf(search->arena, "loader.%s", key),
                 node_get(search->before->loader, key), node_get(search->after->loader, key));
}

/* Format 1.0 has no layers. */
static void compare_loaders(ChangeSearch *search)
{
    for (const Fact *fact = loader_facts; fact->key; fact++)
        if (fact->affects_drivers && !str_equal(fact->key, "layers"))
            compare_loader_fact(search, fact->key);
    if (!only_one_is_format_1_0(search))
        compare_loader_fact(search, "layers");
}

static const char *path_of_family(const Report *report, const Driver *driver)
{
    const char *path = NULL;
    FOR_EACH (const Driver, other, report->drivers)
        if (other->path && driver_family(other->library) == driver_family(driver->library) &&
            !str_equal(path, driver->path))
            path = other->path;
    return path;
}

static void compare_libraries(ChangeSearch *search)
{
    FOR_EACH (const Driver, driver, search->after->drivers) {
        HostChange change = {library_change_name(search->arena, driver),
                             path_of_family(search->before, driver), .after = driver->path};
        if (change.before && change.after)
            host_changes_add(search->arena, &search->changes, change);
    }
}

/* A missing kernel driver means that none is bound. Any other missing fact is unknown. */
static void compare_card_setup(ChangeSearch *search, const CardPair *pair)
{
    for (size_t i = 0; i < CARD_SETUP_COUNT; i++) {
        PropertyId id = card_setup[i];
        HostChange change = {property_full_key(search->arena, &property_table[id]),
                             answers_text(&pair->before->answers, id),
                             answers_text(&pair->after->answers, id), true};
        if (id == CARD_kernel_driver || (change.before && change.after))
            host_changes_add(search->arena, &search->changes, change);
    }
}

HostChanges find_host_changes(Arena *arena, const Diff *diff)
{
    ChangeSearch search = {.arena = arena, .before = diff->before, .after = diff->after};
    if (diff->before->source != SOURCE_LIVE || diff->after->source != SOURCE_LIVE)
        return search.changes;
    compare_hosts(&search);
    compare_loaders(&search);
    compare_libraries(&search);
    FOR_EACH (const CardPair, pair, diff->cards)
        if (pair->after && !pair->is_by_model_only)
            compare_card_setup(&search, pair);
    return search.changes;
}

HostChanges report_settings(Arena *arena, const Report *report)
{
    ChangeSearch search = {arena, report, .after = report};
    compare_named_facts(&search, "environment", NULL, node_get(report->host, "environment"));
    compare_named_facts(&search, "limits", NULL, node_get(report->host, "limits"));
    return search.changes;
}

HostChanges diff_context(Arena *arena, const Diff *diff, const char *platform)
{
    HostChanges changes = {0};
    FOR_EACH (const Pair, pair, diff->pairing.pairs) {
        HostChange update = {property_table[DEVICE_driver_version].key,
                             answers_text(pair->part->before, DEVICE_driver_version),
                             .after = answers_text(pair->part->after, DEVICE_driver_version)};
        if (update.before && update.after &&
            (!platform || str_equal(platform, pair->part->platform)))
            host_changes_add(arena, &changes, update);
    }
    FOR_EACH (const HostChange, change, diff->host_changes)
        *VECTOR_PUSH(arena, changes) = *change;
    return changes;
}

void host_changes_add(Arena *arena, HostChanges *changes, HostChange change)
{
    FOR_EACH (const HostChange, known, *changes)
        if (str_equal(known->name, change.name) && str_equal(known->before, change.before) &&
            str_equal(known->after, change.after))
            return;
    if (redacted_texts_differ(arena, change.before, change.after))
        *VECTOR_PUSH(arena, *changes) = change;
}

const char *library_change_name(Arena *arena, const Driver *driver)
{
    return arena_printf(arena, "path.%s", str_basename(driver->library));
}

const char *describe_setting(const char *value)
{
    return !value ? "unset" : *value ? value : "empty";
}

HostChange host_change_copy(Arena *arena, const HostChange *change)
{
    return (HostChange){arena_string(arena, change->name), arena_string(arena, change->before),
                        arena_string(arena, change->after), change->is_of_card};
}

const char *host_change_describe(Arena *arena, const HostChange *change)
{
    return arena_printf(arena, "%s was %s, and is now %s", change->name,
                        describe_setting(change->before), describe_setting(change->after));
}

HostChange shared_changes_add(Arena *arena, SharedChanges *shared, const HostChange *change,
                              const char *host)
{
    SharedChange *same =
        VECTOR_GET_OR_ADD(arena, shared->all, &shared->positions,
                          (Key){.texts = {change->name, change->before, change->after}});
    if (same->hosts.count == 0)
        same->change = host_change_copy(arena, change);
    strings_add_unless_last(arena, &same->hosts, host);
    return same->change;
}

const char *shared_change_describe(Arena *arena, const SharedChange *shared, size_t hosts)
{
    const HostChange *change = &shared->change;
    size_t count = shared->hosts.count;
    return arena_printf(
        arena, "at the same time%s: %s %s -> %s",
        hosts == 1       ? ""
        : count == hosts ? arena_printf(arena, " on all %zu hosts", count)
                         : arena_printf(arena, " on %zu of %zu hosts", count, hosts),
        change->name, describe_setting(change->before), describe_setting(change->after));
}

static Node *write_change(Node *list, const HostChange *change)
{
    Node *node = node_add_one_line(list, NULL, NODE_MAP);
    node_add_string(node, "name", change->name);
    node_add_string(node, "old", change->before);
    node_add_string(node, "new", change->after);
    return node;
}

void host_changes_write(Node *parent, const HostChanges *changes)
{
    Node *list = node_add(parent, "context", NODE_LIST);
    FOR_EACH (const HostChange, change, *changes)
        write_change(list, change);
}

void shared_changes_write(Node *parent, const SharedChanges *shared)
{
    Node *list = node_add(parent, "context", NODE_LIST);
    FOR_EACH (const SharedChange, one, shared->all)
        node_add_strings(write_change(list, &one->change), "hosts", &one->hosts);
}
