#include "fleet/composition.h"

#include "base/hash.h"
#include "base/str.h"

Listings counted_devices(Arena *arena, const Report *report, const Policy *policy)
{
    Listings listings = report_cards(arena, report);
    size_t kept = 0;
    FOR_EACH (const Listing, listing, listings)
        if (policy_may_cover(policy, listing->platform, listing->device))
            listings.items[kept++] = *listing;
    listings.count = kept;
    return listings;
}

/* AMD's device name is that of the chip, which several boards share. */
static uint64_t model_key(Arena *scratch, const Listing *listing)
{
    uint64_t key = hash_string(hash_string(0, platform_name(listing->platform)),
                               device_model(scratch, listing->device));
    return hash_string(key, answers_text(&listing->device->answers, DEVICE_board_name_amd));
}

const Model *composition_model(Arena *scratch, const Composition *composition,
                               const Listing *listing)
{
    return map_get(&composition->models_by_key, model_key(scratch, listing));
}

const DriverRecord *composition_driver(const Composition *composition, const Driver *driver)
{
    return map_get(&composition->drivers_by_family, driver_family(driver->library));
}

bool driver_yields_device(const Driver *driver, const Listings *devices)
{
    uint64_t family = driver_family(driver->library);
    FOR_EACH (const Listing, listing, *devices)
        if (listing->platform->driver && driver_family(listing->platform->driver) == family)
            return true;
    return false;
}

/* Returns whether this is the host's first device here. */
static bool count_device(Headcount *count, const Host *host)
{
    bool is_first = count->last_host != host;
    *count = (Headcount){count->hosts + is_first, count->devices + 1, host};
    return is_first;
}

static Model *obtain_model(Arena *arena, Composition *composition, uint64_t key,
                           const Listing *listing)
{
    Model *model = map_obtain(arena, &composition->models_by_key, key, sizeof *model);
    if (!model->name) {
        const char *board =
            str_or(answers_text(&listing->device->answers, DEVICE_board_name_amd), "");
        model->name = *board ? arena_printf(arena, "%s (%s)", device_name(listing->device), board)
                             : device_name(listing->device);
        model->platform = platform_name(listing->platform);
        *VECTOR_PUSH(arena, composition->models) = model;
    }
    return model;
}

static void add_device(Arena *arena, Composition *composition, const Host *host, uint64_t key,
                       const Listing *listing)
{
    Model *model = obtain_model(arena, composition, key, listing);
    if (count_device(&model->count, host))
        (void)VECTOR_PUSH(arena, model->devices_by_host);
    model->devices_by_host.items[model->devices_by_host.count - 1]++;
    poll_add(arena, &model->poll, listing->device);

    const char *text =
        str_or(answers_text(&listing->device->answers, DEVICE_driver_version), "unknown");
    DriverVersion *version =
        map_obtain(arena, &composition->versions_by_key, hash_string(key, text), sizeof *version);
    if (!version->version) {
        version->version = text;
        *VECTOR_PUSH(arena, model->versions) = version;
    }
    count_device(&version->count, host);
}

static void add_drivers(Arena *arena, Composition *composition, const Report *report,
                        const Listings *devices)
{
    FOR_EACH (const Driver, driver, report->drivers) {
        DriverRecord *record = map_obtain(arena, &composition->drivers_by_family,
                                          driver_family(driver->library), sizeof *record);
        record->registered++;
        record->working += driver_yields_device(driver, devices);
    }
}

static int largest_first(const void *left, const void *right)
{
    return ORDER_OF(*(const size_t *)right, *(const size_t *)left);
}

static int commonest_version_first(const void *left, const void *right)
{
    const DriverVersion *a = *(const DriverVersion *const *)left,
                        *b = *(const DriverVersion *const *)right;
    int by_devices = largest_first(&a->count.devices, &b->count.devices);
    return by_devices ? by_devices : str_compare(a->version, b->version);
}

static int commonest_model_first(const void *left, const void *right)
{
    const Model *a = *(const Model *const *)left, *b = *(const Model *const *)right;
    int by_devices = largest_first(&a->count.devices, &b->count.devices),
        by_name = str_compare(a->name, b->name);
    return by_devices ? by_devices : by_name ? by_name : str_compare(a->platform, b->platform);
}

static void conclude(Arena *arena, Composition *composition)
{
    Poll *everyone = ARENA_NEW(arena, Poll);
    for (size_t i = 0; i < composition->models.count; i++) {
        Model *model = composition->models.items[i];
        VECTOR_SORT(model->versions, commonest_version_first);
        VECTOR_SORT(model->devices_by_host, largest_first);
        model->usual_devices = model->devices_by_host.items[(model->devices_by_host.count - 1) / 2];
        model->majority = poll_majority(arena, &model->poll);
        poll_merge(arena, everyone, &model->poll);
    }
    composition->common = poll_common(arena, everyone);
    VECTOR_SORT(composition->models, commonest_model_first);
}

Composition composition_of(Arena *arena, const HostStore *store, const Policy *policy)
{
    Composition composition = {.hosts = store->hosts.count};

    Arena scratch = {0};
    for (size_t i = 0; i < store->hosts.count; i++) {
        const Host *host = store->hosts.items[i];
        const Report *report = host_unpack(&scratch, host);
        Listings devices = counted_devices(&scratch, report, policy);
        FOR_EACH (const Listing, listing, devices)
            add_device(arena, &composition, host, model_key(&scratch, listing), listing);
        add_drivers(arena, &composition, report, &devices);
        composition.devices += devices.count;
        composition.hosts_with_devices += devices.count > 0;
        arena_reset(&scratch);
    }
    arena_free(&scratch);

    conclude(arena, &composition);
    return composition;
}
