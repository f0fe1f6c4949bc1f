#include "model/host_store.h"

#include "base/hash.h"
#include "base/str.h"
#include "model/identity.h"

typedef struct {
    const Answers *shared;
    const Value **individual;     /* in the order of the table */
    Node *unknown, *unknown_deep; /* properties of a later release */
} PackedDevice;

struct PackedPlatform {
    const char *driver;
    const Answers *answers;
    Node *unknown;
    PackedDevice *devices;
    size_t device_count;
};

typedef struct {
    PropertyId ids[PROPERTY_COUNT];
    size_t count;
} IdList;

static const IdList *individual_properties(void)
{
    static _Thread_local IdList list;
    if (list.count == 0)
        FOR_EACH_PROPERTY (property)
            if (property_is_of_device(property) && property_is_individual(property))
                list.ids[list.count++] = property_id(property);
    return &list;
}

static const char *intern_string(HostStore *store, const char *text)
{
    if (!text)
        return NULL;
    uint64_t key = hash_string(0, text);
    char *stored = map_get(&store->strings, key);
    if (!stored) {
        stored = arena_string(store->arena, text);
        map_put(store->arena, &store->strings, key, stored);
    }
    return stored;
}

static const Value *intern_value(HostStore *store, const Value *value)
{
    if (!value)
        return NULL;

    const Value *stored = map_get(&store->values, value->hash);
    if (!stored) {
        stored = value_copy(store->arena, value);
        map_put(store->arena, &store->values, value->hash, (void *)stored);
    }
    return stored;
}

static Node *intern_node(HostStore *store, const Node *node)
{
    if (!node)
        return NULL;
    uint64_t key = node_hash(node);
    if (!map_get(&store->nodes, key))
        map_put(store->arena, &store->nodes, key, node_copy(store->arena, node));
    return map_get(&store->nodes, key);
}

static const Answers *intern_answers(HostStore *store, Answers *answers)
{
    for (size_t id = 0; id < PROPERTY_COUNT; id++)
        answers->of[id] = intern_value(store, answers->of[id]);
    uint64_t key = hash_bytes(0, answers, sizeof *answers);
    Answers *stored = map_get(&store->sets, key);
    if (!stored) {
        stored = arena_copy(store->arena, answers, sizeof *answers);
        map_put(store->arena, &store->sets, key, stored);
    }
    return stored;
}

static PackedDevice pack_device(HostStore *store, const Device *device)
{
    Answers answers = device->answers;
    const IdList *individual = individual_properties();
    PackedDevice packed = {
        .individual = ARENA_ARRAY(store->arena, const Value *, individual->count),
        .unknown = intern_node(store, device->extra_answers.properties),
        .unknown_deep = intern_node(store, device->extra_deep_answers.properties)};
    for (size_t i = 0; i < individual->count; i++) {
        packed.individual[i] = intern_value(store, answers.of[individual->ids[i]]);
        answers.of[individual->ids[i]] = NULL;
    }
    packed.shared = intern_answers(store, &answers);
    return packed;
}

static PackedPlatform pack_platform(HostStore *store, const Platform *platform)
{
    Answers answers = platform->answers;
    PackedPlatform packed = {
        intern_string(store, platform->driver), intern_answers(store, &answers),
        intern_node(store, platform->extra_answers.properties),
        ARENA_ARRAY(store->arena, PackedDevice, platform->devices.count), platform->devices.count};
    for (size_t i = 0; i < packed.device_count; i++)
        packed.devices[i] = pack_device(store, &platform->devices.items[i]);
    return packed;
}

static void pack_host(HostStore *store, Host *host, const Report *report, const Origin *origin)
{
    Arena *arena = store->arena;
    *host = (Host){.name = host->name,
                   .succession = host->succession,
                   .stem = arena_string(arena, origin->stem),
                   .is_named = report_names_host(report),
                   .collected_at = host->succession.chosen.collected_at,
                   .generator = intern_string(store, report->generator),
                   .source = report->source,
                   .drivers = ARENA_ARRAY(arena, Driver, report->drivers.count),
                   .platforms = ARENA_ARRAY(arena, PackedPlatform, report->platforms.count)};
    for (size_t i = 0; i < report->incomplete.count; i++)
        strings_add(arena, &host->incomplete, intern_string(store, report->incomplete.items[i]));
    FOR_EACH (const Driver, driver, report->drivers)
        host->drivers[host->driver_count++] =
            (Driver){.library = intern_string(store, driver->library),
                     .origin = intern_string(store, driver->origin),
                     .detail = intern_string(store, driver->detail),
                     .status = driver->status,
                     .during = driver->during};
    FOR_EACH (const Platform, platform, report->platforms)
        host->platforms[host->platform_count++] = pack_platform(store, platform);
}

void host_store_add(HostStore *store, const char *host_name, const Report *report,
                    const Origin *origin)
{
    Host *host =
        map_obtain(store->arena, &store->hosts_by_name, hash_string(0, host_name), sizeof *host);
    if (!host->name) {
        host->name = arena_string(store->arena, host_name);
        *VECTOR_PUSH(store->arena, store->hosts) = host;
    }
    if (succession_add(store->arena, &host->succession, report, origin))
        pack_host(store, host, report, origin);
}

static int compare_hosts(const void *left, const void *right)
{
    return str_compare((*(const Host *const *)left)->name, (*(const Host *const *)right)->name);
}

void host_store_sort(HostStore *store)
{
    VECTOR_SORT(store->hosts, compare_hosts);
}

const Host *host_store_find(const HostStore *store, const char *host_name)
{
    return map_get(&store->hosts_by_name, hash_string(0, host_name));
}

size_t host_store_superseded(const HostStore *store)
{
    size_t count = 0;
    for (size_t i = 0; i < store->hosts.count; i++)
        count += succession_superseded(&store->hosts.items[i]->succession);
    return count;
}

static void unpack_platform(Arena *arena, Platform *platform, const PackedPlatform *packed)
{
    const IdList *individual = individual_properties();
    platform->driver = packed->driver;
    platform->answers = *packed->answers;
    platform->extra_answers.properties = packed->unknown;
    platform->devices.items = ARENA_ARRAY(arena, Device, packed->device_count);
    platform->devices.count = platform->devices.capacity = packed->device_count;
    for (size_t i = 0; i < packed->device_count; i++) {
        Device *device = &platform->devices.items[i];
        Answers *answers = &device->answers;
        device->extra_answers.properties = packed->devices[i].unknown;
        device->extra_deep_answers.properties = packed->devices[i].unknown_deep;
        *answers = *packed->devices[i].shared;
        for (size_t j = 0; j < individual->count; j++)
            answers->of[individual->ids[j]] = packed->devices[i].individual[j];
    }
}

Report *host_unpack(Arena *arena, const Host *host)
{
    Report *report = report_new(arena, host->source);
    report->collected_at = host->collected_at;
    report->generator = host->generator;
    report->incomplete = host->incomplete;
    report->drivers.items = host->drivers;
    report->drivers.count = report->drivers.capacity = host->driver_count;
    for (size_t i = 0; i < host->platform_count; i++)
        unpack_platform(arena, VECTOR_PUSH(arena, report->platforms), &host->platforms[i]);
    return report;
}
