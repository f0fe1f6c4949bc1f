#include "model/host_store.h"

#include "base/hash.h"
#include "base/str.h"
#include "model/identity.h"

typedef struct {
    const Answers *shared;
    const Value **individual; /* in the order of the table */
} PackedDevice;

struct PackedPlatform {
    const char *driver;
    const Answers *answers;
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
            if (property_is_individual(property))
                list.ids[list.count++] = property_id(property);
    return &list;
}

static const char *intern_string(Inventory *inventory, const char *text)
{
    if (!text)
        return NULL;
    uint64_t key = hash_string(0, text);
    char *stored = map_get(&inventory->strings, key);
    if (!stored) {
        stored = arena_string(inventory->arena, text);
        map_put(inventory->arena, &inventory->strings, key, stored);
    }
    return stored;
}

static const Value *intern_value(Inventory *inventory, const Value *value)
{
    if (!value)
        return NULL;
    /* The words of an error or a probe are not in its hash. */
    uint64_t key = value->is_error || value->step
                       ? hash_string(hash_string(value->hash, value->text), value->step)
                       : value->hash;
    const Value *stored = map_get(&inventory->values, key);
    if (!stored) {
        stored = value_copy(inventory->arena, value);
        map_put(inventory->arena, &inventory->values, key, (void *)stored);
    }
    return stored;
}

static const Answers *intern_answers(Inventory *inventory, Answers *answers)
{
    for (size_t id = 0; id < PROPERTY_COUNT; id++)
        answers->of[id] = intern_value(inventory, answers->of[id]);
    uint64_t key = hash_bytes(0, answers, sizeof *answers);
    Answers *stored = map_get(&inventory->sets, key);
    if (!stored) {
        stored = arena_copy(inventory->arena, answers, sizeof *answers);
        map_put(inventory->arena, &inventory->sets, key, stored);
    }
    return stored;
}

static PackedDevice pack_device(Inventory *inventory, Answers answers)
{
    const IdList *individual = individual_properties();
    PackedDevice packed = {.individual =
                               ARENA_ARRAY(inventory->arena, const Value *, individual->count)};
    for (size_t i = 0; i < individual->count; i++) {
        packed.individual[i] = intern_value(inventory, answers.of[individual->ids[i]]);
        answers.of[individual->ids[i]] = NULL;
    }
    packed.shared = intern_answers(inventory, &answers);
    return packed;
}

static PackedPlatform pack_platform(Inventory *inventory, const Platform *platform)
{
    Answers answers = platform->answers;
    PackedPlatform packed = {intern_string(inventory, platform->driver),
                             intern_answers(inventory, &answers),
                             ARENA_ARRAY(inventory->arena, PackedDevice, platform->devices.count),
                             platform->devices.count};
    for (size_t i = 0; i < packed.device_count; i++)
        packed.devices[i] = pack_device(inventory, platform->devices.items[i].answers);
    return packed;
}

static void pack_host(Inventory *inventory, Host *host, const Report *report)
{
    Arena *arena = inventory->arena;
    *host = (Host){.name = host->name,
                   .collected_at = arena_string(arena, report->collected_at),
                   .source = report->source,
                   .drivers = ARENA_ARRAY(arena, Driver, report->drivers.count),
                   .platforms = ARENA_ARRAY(arena, PackedPlatform, report->platforms.count)};
    for (size_t i = 0; i < report->incomplete.count; i++)
        strings_add(arena, &host->incomplete,
                    intern_string(inventory, report->incomplete.items[i]));
    FOR_EACH (const Driver, driver, report->drivers)
        host->drivers[host->driver_count++] =
            (Driver){.library = intern_string(inventory, driver->library),
                     .origin = intern_string(inventory, driver->origin),
                     .detail = intern_string(inventory, driver->detail),
                     .status = driver->status};
    FOR_EACH (const Platform, platform, report->platforms)
        host->platforms[host->platform_count++] = pack_platform(inventory, platform);
}

void inventory_add(Inventory *inventory, const char *host_name, const Report *report)
{
    Host *host = map_obtain(inventory->arena, &inventory->hosts_by_name, hash_string(0, host_name),
                            sizeof *host);
    if (!host->name) {
        host->name = arena_string(inventory->arena, host_name);
        *VECTOR_PUSH(inventory->arena, inventory->hosts) = host;
    }
    if (str_compare(report->collected_at, host->collected_at) >= 0)
        pack_host(inventory, host, report);
}

static int compare_hosts(const void *left, const void *right)
{
    return str_compare((*(const Host *const *)left)->name, (*(const Host *const *)right)->name);
}

void inventory_sort(Inventory *inventory)
{
    VECTOR_SORT(inventory->hosts, compare_hosts);
}

const Host *inventory_find(const Inventory *inventory, const char *host_name)
{
    return map_get(&inventory->hosts_by_name, hash_string(0, host_name));
}

static void unpack_platform(Arena *arena, Platform *platform, const PackedPlatform *packed)
{
    const IdList *individual = individual_properties();
    platform->driver = packed->driver;
    platform->answers = *packed->answers;
    platform->devices.items = ARENA_ARRAY(arena, Device, packed->device_count);
    platform->devices.count = platform->devices.capacity = packed->device_count;
    for (size_t i = 0; i < packed->device_count; i++) {
        Answers *answers = &platform->devices.items[i].answers;
        *answers = *packed->devices[i].shared;
        for (size_t j = 0; j < individual->count; j++)
            answers->of[individual->ids[j]] = packed->devices[i].individual[j];
    }
}

Report *host_unpack(Arena *arena, const Host *host)
{
    Report *report = report_new(arena, host->source);
    report->collected_at = host->collected_at;
    report->incomplete = host->incomplete;
    report->drivers.items = host->drivers;
    report->drivers.count = report->drivers.capacity = host->driver_count;
    for (size_t i = 0; i < host->platform_count; i++)
        unpack_platform(arena, VECTOR_PUSH(arena, report->platforms), &host->platforms[i]);
    return report;
}
