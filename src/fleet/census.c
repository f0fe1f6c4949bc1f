/* What a fleet is made of: models, driver versions and platforms. */
#include "base/hash.h"
#include "base/str.h"
#include "fleet/internal.h"

/* A model is a name with its chip and its board, under one platform. The first leaves the board
 * out. */
static uint64_t listing_name_key(const Listing *listing)
{
    return hash_string(
        hash_string(hash_string(0, platform_name(listing->platform)), listing->model.name),
        listing->model.chip);
}

/* AMD's device name is that of the chip, which several boards share. */
uint64_t listing_model_key(const Listing *listing)
{
    return hash_string(listing_name_key(listing),
                       str_or(answers_text(&listing->device->answers, DEVICE_board_name_amd), ""));
}

ModelDeviceLists group_by_model(Arena *arena, const Listings *listings)
{
    ModelDeviceLists models = {.items = ARENA_ARRAY(arena, ModelDevices, listings->count),
                               .capacity = listings->count};
    Map by_model = {0}, cards_seen = {0};
    FOR_EACH (const Listing, listing, *listings) {
        uint64_t key = listing_model_key(listing);
        if (!map_get(&by_model, number_key(key)))
            map_put(arena, &by_model, number_key(key), &models.items[models.count++]);
        ModelDevices *devices = map_get(&by_model, number_key(key));
        *VECTOR_PUSH(arena, devices->listings) = *listing;
        devices->cards += map_mark(arena, &cards_seen, (Key){.numbers = {key, listing->physical}});
    }
    return models;
}

/* Whether the policy tolerates the differences between their memory sizes. */
static bool model_devices_have_equal_sizes(const ModelDevices *devices, const Policy *policy)
{
    const Answers *first = &devices->listings.items->device->answers;
    FOR_EACH_PROPERTY (property) {
        if (!property_is_memory_size(property) || !property_is_comparable(property))
            continue;
        uint64_t least = UINT64_MAX, most = 0;
        FOR_EACH (const Listing, listing, devices->listings) {
            const Answers *answers = &listing->device->answers;
            uint64_t size = is_wrapped(answers, property)
                                ? 0
                                : answers_number(answers, property_id(property), 0);
            least = MIN(least, size);
            most = MAX(most, size);
        }
        if (!is_tolerated(&policy->tolerances, (AnswerPair){first, first}, property, least, most))
            return false;
    }
    return true;
}

const char *device_model_name(Arena *arena, const Device *device)
{
    const char *name = device_name(device),
               *board = str_or(answers_text(&device->answers, DEVICE_board_name_amd), "");
    return *board ? arena_printf(arena, "%s (%s)", name, board) : name;
}

void add_host_once(Arena *arena, Strings *hosts, const char *host)
{
    if (!hosts->count || hosts->items[hosts->count - 1] != host)
        strings_add(arena, hosts, host);
}

const Model *census_model(const Census *census, const Listing *listing)
{
    return map_get(&census->models_by_key, number_key(listing_model_key(listing)));
}

const SourceStats *census_driver(const Census *census, const Driver *driver)
{
    return map_get(&census->drivers_by_family, number_key(driver_family(driver->library)));
}

static uint64_t platform_key(const char *name, const char *kind)
{
    return hash_string(hash_string(0, name), kind);
}

SourceStats census_platform(const Census *census, const char *name, const char *kind)
{
    const size_t *all = map_get(&census->platform_hosts, number_key(platform_key(name, NULL))),
                 *with_kind =
                     map_get(&census->platform_hosts, number_key(platform_key(name, kind)));
    return (SourceStats){*all, with_kind ? *with_kind : 0};
}

bool driver_yields_device(const Driver *driver, const Listings *listings)
{
    uint64_t family = driver_family(driver->library);
    FOR_EACH (const Listing, listing, *listings)
        if (listing->platform->driver && driver_family(listing->platform->driver) == family)
            return true;
    return false;
}

bool model_is_mixed(const Model *model)
{
    return 2 * model->mixed_hosts > model->device_counts.hosts;
}

static void count_card(Arena *arena, Inventory *count, const Host *host)
{
    add_host_once(arena, &count->hosts, host->name);
    count->devices++;
}

static Model *obtain_model(Arena *arena, Census *census, const Listing *listing)
{
    Model *model = map_get_or_add(arena, &census->models_by_key,
                                  number_key(listing_model_key(listing)), sizeof *model);
    if (!model->name) {
        model->name = device_model_name(arena, listing->device);
        model->kind = device_kind(listing->device);
        model->platform = platform_name(listing->platform);
        model->key = listing_model_key(listing);
        model->name_key = listing_name_key(listing);
        *VECTOR_PUSH(arena, census->models) = model;
    }
    return model;
}

static void add_card(Arena *arena, Census *census, const Host *host, const Listing *card)
{
    Model *model = obtain_model(arena, census, card);
    const char *text =
        str_or(answers_text(&card->device->answers, DEVICE_driver_version), "unknown");
    DriverVersion *version = map_get_or_add(
        arena, &census->versions_by_key, (Key){{listing_model_key(card)}, {text}}, sizeof *version);
    if (!version->version) {
        version->version = text;
        *VECTOR_PUSH(arena, model->versions) = version;
    }
    count_card(arena, &model->count, host);
    count_card(arena, &version->count, host);
}

static void add_model_devices(Arena *arena, Census *census, const Report *report,
                              const ModelDevices *devices, const Policy *policy)
{
    Model *model = obtain_model(arena, census, devices->listings.items);
    DeviceCount *count = device_counts_add(arena, &model->device_counts, devices->cards);
    uint64_t first = 0;
    bool is_mixed = !model_devices_have_equal_sizes(devices, policy);
    FOR_EACH (const Listing, listing, devices->listings) {
        VersionGroup *group = rollout_join(arena, &model->rollout, report, listing);
        uint64_t shared = poll_add(arena, &group->poll, listing->device);
        if (listing->address)
            device_count_add_address(arena, count, listing->address);
        if (listing == devices->listings.items) {
            first = shared;
            device_counts_add(arena, &group->device_counts, devices->cards);
        }
        is_mixed |= shared != first;
        model->probed += listing->device->answers.of[DEEP_probe_kernel] != NULL;
    }
    model->mixed_hosts += is_mixed;
}

static void count_once(Arena *arena, Arena *scratch, Map *counts, Map *seen, uint64_t key)
{
    if (map_mark(scratch, seen, number_key(key)))
        ++*(size_t *)map_get_or_add(arena, counts, number_key(key), sizeof(size_t));
}

static void add_sources(Arena *arena, Arena *scratch, Census *census, const Report *report,
                        const Listings *listings)
{
    Map seen = {0};
    FOR_EACH (const Driver, driver, report->drivers) {
        SourceStats *record =
            map_get_or_add(arena, &census->drivers_by_family,
                           number_key(driver_family(driver->library)), sizeof *record);
        record->hosts++;
        record->hosts_with_devices += driver_yields_device(driver, listings);
    }
    FOR_EACH (const Platform, platform, report->platforms)
        count_once(arena, scratch, &census->platform_hosts, &seen,
                   platform_key(platform_name(platform), NULL));
    FOR_EACH (const Listing, listing, *listings)
        count_once(arena, scratch, &census->platform_hosts, &seen,
                   platform_key(platform_name(listing->platform), device_kind(listing->device)));
}

static void add_host(Arena *arena, Arena *scratch, Census *census, const Host *host,
                     const Policy *policy)
{
    const Report *report = host_unpack(scratch, host);
    Listings listings = policy_listings(scratch, policy, report, NULL),
             cards = listings_one_per_device(scratch, &listings);
    ModelDeviceLists models = group_by_model(scratch, &listings);
    FOR_EACH (const ModelDevices, devices, models)
        add_model_devices(arena, census, report, devices, policy);
    FOR_EACH (const Listing, card, cards)
        add_card(arena, census, host, card);
    add_sources(arena, scratch, census, report, &listings);
    card_layouts_add(&census->layouts, scratch, report);
    software_poll_add(arena, scratch, &census->software, report);
    card_usage_add(&census->cards, scratch, report, &listings);
    coverage_add_host(arena, scratch, &census->coverage, host->name, report, &listings);
    census->devices += cards.count;
    census->hosts_with_devices += cards.count > 0;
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

static void conclude(Arena *arena, Census *census, const Policy *policy)
{
    Map by_name = {0};
    VECTOR_SORT(census->models, commonest_model_first);
    for (size_t i = 0; i < census->models.count; i++) {
        Model *model = census->models.items[i];

        VECTOR_SORT(model->versions, commonest_version_first);
        for (size_t j = 0; j < model->rollout.groups.count; j++)
            poll_merge(arena, &model->poll, &model->rollout.groups.items[j]->poll);
        rollout_finish(arena, &model->rollout, str_equal(model->kind, "cpu"), policy);
        /* In a mixed model the norm is each host's best card, or its decline would not be seen. */
        model->majority =
            poll_majority(arena, &model->poll,
                          model_is_mixed(model) ? model->device_counts.hosts / 2 + 1 : SIZE_MAX);
        poll_merge(arena, &census->everyone, &model->poll);
        if (!map_get(&by_name, number_key(model->name_key)))
            map_put(arena, &by_name, number_key(model->name_key), model);
        model->largest_of_same_name = map_get(&by_name, number_key(model->name_key));
    }
    card_layouts_finish(&census->layouts);
    coverage_finish(arena, &census->coverage);
}

Census census_of(Arena *arena, const Hosts *hosts, bool are_alike, const Policy *policy)
{
    Census census = {.hosts = hosts->count,
                     .are_alike = are_alike,
                     .cards = {.arena = arena},
                     .layouts = {.arena = arena, .are_alike = are_alike}};
    Arena scratch = {0};
    for (size_t i = 0; i < hosts->count; i++) {
        add_host(arena, &scratch, &census, hosts->items[i], policy);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    conclude(arena, &census, policy);
    return census;
}
