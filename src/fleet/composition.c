#include "fleet/composition.h"

#include "base/hash.h"
#include "base/str.h"

const Model *composition_model(const Composition *composition, const Listing *listing)
{
    return map_get(&composition->models_by_key, listing_model_key(listing));
}

const SourceRecord *composition_driver(const Composition *composition, const Driver *driver)
{
    return map_get(&composition->drivers_by_family, driver_family(driver->library));
}

static uint64_t platform_key(const char *name, const char *kind)
{
    return hash_string(hash_string(0, name), kind);
}

SourceRecord composition_platform(const Composition *composition, const char *name,
                                  const char *kind)
{
    const size_t *all = map_get(&composition->platform_hosts, platform_key(name, NULL)),
                 *with_kind = map_get(&composition->platform_hosts, platform_key(name, kind));
    return (SourceRecord){*all, with_kind ? *with_kind : 0};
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
    return 2 * model->mixed_hosts > model->holders.hosts;
}

static void count_card(Arena *arena, Headcount *count, const Host *host)
{
    add_host_once(arena, &count->hosts, host->name);
    count->devices++;
}

static Model *obtain_model(Arena *arena, Composition *composition, const Listing *listing)
{
    Model *model =
        map_obtain(arena, &composition->models_by_key, listing_model_key(listing), sizeof *model);
    if (!model->name) {
        model->name = device_model_name(arena, listing->device);
        model->kind = device_kind(listing->device);
        model->platform = platform_name(listing->platform);
        model->key = listing_model_key(listing);
        model->name_key = listing_name_key(listing);
        *VECTOR_PUSH(arena, composition->models) = model;
    }
    return model;
}

static void add_card(Arena *arena, Composition *composition, const Host *host, const Listing *card)
{
    Model *model = obtain_model(arena, composition, card);
    const char *text =
        str_or(answers_text(&card->device->answers, DEVICE_driver_version), "unknown");
    DriverVersion *version =
        map_obtain(arena, &composition->versions_by_key, hash_string(listing_model_key(card), text),
                   sizeof *version);
    if (!version->version) {
        version->version = text;
        *VECTOR_PUSH(arena, model->versions) = version;
    }
    count_card(arena, &model->count, host);
    count_card(arena, &version->count, host);
}

static void add_holding(Arena *arena, Composition *composition, const Report *report,
                        const Holding *holding, const Policy *policy)
{
    Model *model = obtain_model(arena, composition, holding->listings.items);
    CardCount *count = card_counts_add(arena, &model->holders, holding->cards);
    uint64_t first = 0;
    bool is_mixed = !holding_has_like_sizes(holding, policy);
    FOR_EACH (const Listing, listing, holding->listings) {
        Cohort *cohort = rollout_join(arena, &model->rollout, report, listing);
        uint64_t shared = poll_add(arena, &cohort->poll, listing->device);
        if (listing->address)
            card_count_add_address(arena, count, listing->address);
        if (listing == holding->listings.items) {
            first = shared;
            card_counts_add(arena, &cohort->holders, holding->cards);
        }
        is_mixed |= shared != first;
        model->probed += listing->device->answers.of[DEEP_probe_kernel] != NULL;
    }
    model->mixed_hosts += is_mixed;
}

static void count_once(Arena *arena, Arena *scratch, Map *counts, Map *seen, uint64_t key)
{
    if (map_mark(scratch, seen, key))
        ++*(size_t *)map_obtain(arena, counts, key, sizeof(size_t));
}

static void add_sources(Arena *arena, Arena *scratch, Composition *composition,
                        const Report *report, const Listings *listings)
{
    Map seen = {0};
    FOR_EACH (const Driver, driver, report->drivers) {
        SourceRecord *record = map_obtain(arena, &composition->drivers_by_family,
                                          driver_family(driver->library), sizeof *record);
        record->hosts++;
        record->hosts_with_devices += driver_yields_device(driver, listings);
    }
    FOR_EACH (const Platform, platform, report->platforms)
        count_once(arena, scratch, &composition->platform_hosts, &seen,
                   platform_key(platform_name(platform), NULL));
    FOR_EACH (const Listing, listing, *listings)
        count_once(arena, scratch, &composition->platform_hosts, &seen,
                   platform_key(platform_name(listing->platform), device_kind(listing->device)));
}

static void add_host(Arena *arena, Arena *scratch, Composition *composition, const Host *host,
                     const Policy *policy)
{
    const Report *report = host_unpack(scratch, host);
    Listings listings = policy_listings(scratch, policy, report, NULL),
             cards = listings_by_card(scratch, &listings);
    Holdings holdings = holdings_of(scratch, &listings);
    FOR_EACH (const Holding, holding, holdings)
        add_holding(arena, composition, report, holding, policy);
    FOR_EACH (const Listing, card, cards)
        add_card(arena, composition, host, card);
    add_sources(arena, scratch, composition, report, &listings);
    card_builds_add(&composition->builds, scratch, report);
    software_poll_add(arena, scratch, &composition->software, report);
    card_usage_add(&composition->cards, scratch, report, &listings);
    reach_add_host(arena, scratch, &composition->reach, host->name, report, &listings);
    composition->devices += cards.count;
    composition->hosts_with_devices += cards.count > 0;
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

static void conclude(Arena *arena, Composition *composition, const Policy *policy)
{
    Map by_name = {0};
    VECTOR_SORT(composition->models, commonest_model_first);
    for (size_t i = 0; i < composition->models.count; i++) {
        Model *model = composition->models.items[i];

        VECTOR_SORT(model->versions, commonest_version_first);
        for (size_t j = 0; j < model->rollout.cohorts.count; j++)
            poll_merge(arena, &model->poll, &model->rollout.cohorts.items[j]->poll);
        rollout_conclude(arena, &model->rollout, str_equal(model->kind, "cpu"), policy);
        /* In a mixed model the norm is each host's best card, or its decline would not be seen. */
        model->majority = poll_majority(
            arena, &model->poll, model_is_mixed(model) ? model->holders.hosts / 2 + 1 : SIZE_MAX);
        poll_merge(arena, &composition->everyone, &model->poll);
        if (!map_get(&by_name, model->name_key))
            map_put(arena, &by_name, model->name_key, model);
        model->commonest_namesake = map_get(&by_name, model->name_key);
    }
    card_builds_conclude(&composition->builds);
    reach_conclude(arena, &composition->reach);
}

Composition composition_of(Arena *arena, const Hosts *hosts, bool are_alike, const Policy *policy)
{
    Composition composition = {.hosts = hosts->count,
                               .are_alike = are_alike,
                               .cards = {.arena = arena},
                               .builds = {.arena = arena, .are_alike = are_alike}};
    Arena scratch = {0};
    for (size_t i = 0; i < hosts->count; i++) {
        add_host(arena, &scratch, &composition, hosts->items[i], policy);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    conclude(arena, &composition, policy);
    return composition;
}
