/* What a fleet is made of: models, driver versions and platforms. */
#include <stdatomic.h>

#include "base/str.h"
#include "fleet/internal.h"
#include "os/thread.h"

/* Whether the devices' memory sizes are within the policy's tolerance of each other. */
static bool have_equal_memory(const ModelDevices *devices, const Policy *policy)
{
    const Answers *first = &devices->listings.items->device->answers;
    Part device = {.platform = platform_name(devices->listings.items->platform),
                   .before = first,
                   .after = first};
    FOR_EACH_PROPERTY (property) {
        if (!property_is_memory_size(property) || !property_is_comparable(property))
            continue;
        uint64_t least = UINT64_MAX, most = 0;
        FOR_EACH (const Listing, listing, devices->listings) {
            const Answers *answers = &listing->device->answers;
            uint64_t size = answers_is_wrapped(answers, property)
                                ? 0
                                : answers_number(answers, property_id(property), 0);
            least = MIN(least, size);
            most = MAX(most, size);
        }
        if (!is_tolerated(&policy->tolerances, &device, property, least, most))
            return false;
    }
    return true;
}

const Model *census_model(const Census *census, const Listing *listing)
{
    return map_get(&census->models_by_key, number_key(listing_model_key(listing)));
}

/* The keys of Census.sources. A NULL kind counts all hosts that have the platform. */
static Key driver_key(const Driver *driver, bool with_devices)
{
    return (Key){.numbers = {driver_family(driver->library), with_devices}};
}

static Key platform_key(const char *name, const char *kind)
{
    return (Key){.texts = {name, kind}};
}

SourceStats census_driver(const Census *census, const Driver *driver)
{
    return (SourceStats){tally_of(&census->sources, driver_key(driver, false)),
                         tally_of(&census->sources, driver_key(driver, true))};
}

SourceStats census_platform(const Census *census, const char *name, const char *kind)
{
    return (SourceStats){tally_of(&census->sources, platform_key(name, NULL)),
                         tally_of(&census->sources, platform_key(name, kind))};
}

bool driver_yields_device(const Driver *driver, const Listings *listings)
{
    uint64_t family = driver_family(driver->library);
    FOR_EACH (const Listing, listing, *listings)
        if (listing->platform->driver && driver_family(listing->platform->driver) == family)
            return true;
    return false;
}

void note_differing_counts(Arena *arena, const Census *census, Gaps *gaps)
{
    FOR_EACH (Model *const, model, census->models) {
        const DeviceCounts *all = &(*model)->device_counts;
        size_t kinds = 0;
        FOR_EACH (const DeviceCount, count, all->counts)
            kinds += device_counts_expected(all, count->devices, census->is_homogeneous) == count;
        if (kinds > 1)
            gaps_add(arena, gaps, GAP_COUNTS_DIFFER, (*model)->name);
    }
}

static void count_device(Arena *arena, Inventory *inventory, const Host *host)
{
    strings_add_unless_last(arena, &inventory->hosts, host->name);
    inventory->devices++;
}

static Model *model_of(Arena *arena, Census *census, const Listing *listing)
{
    Model *model = map_get_or_add(arena, &census->models_by_key,
                                  number_key(listing_model_key(listing)), sizeof *model);
    if (!model->name) {
        model->name = peer_model_name(arena, listing->device);
        model->device = device_name(listing->device);
        model->kind = device_kind(listing->device);
        model->platform = platform_name(listing->platform);
        model->key = listing_model_key(listing);
        model->name_key = listing_name_key(listing);
        *VECTOR_PUSH(arena, census->models) = model;
    }
    return model;
}

static void add_device(Arena *arena, Census *census, const Host *host, const Listing *listing)
{
    Model *model = model_of(arena, census, listing);
    const char *text =
        str_or(answers_text(&listing->device->answers, DEVICE_driver_version), "unknown");
    DriverVersion *version = map_get_or_add(arena, &census->versions_by_key,
                                            (Key){{model->key}, {text}}, sizeof *version);
    if (!version->version) {
        version->version = text;
        *VECTOR_PUSH(arena, model->versions) = version;
    }
    count_device(arena, &model->inventory, host);
    count_device(arena, &version->inventory, host);
}

static void add_model_devices(Arena *arena, Census *census, const Report *report,
                              const ModelDevices *devices, const Policy *policy)
{
    Model *model = model_of(arena, census, devices->listings.items);
    DeviceCount *count = device_counts_add(arena, &model->device_counts, devices->count);
    uint64_t first = 0;
    bool is_mixed = !have_equal_memory(devices, policy);
    FOR_EACH (const Listing, listing, devices->listings) {
        VersionGroup *group = rollout_group_of(arena, &model->rollout, report, listing);
        uint64_t shared = poll_add(arena, &group->poll, listing->device);
        if (listing->address &&
            tally_add(arena, &count->hosts_by_address, text_key(listing->address), 1) == 1)
            strings_add(arena, &count->addresses, arena_string(arena, listing->address));
        if (listing == devices->listings.items) {
            first = shared;
            device_counts_add(arena, &group->device_counts, devices->count);
        }
        is_mixed |= shared != first;
        model->probed_listings += listing->device->answers.of[DEEP_probe_kernel] != NULL;
    }
    model->mixed_hosts += is_mixed;
}

static void add_sources(Arena *arena, Arena *scratch, Census *census, const Report *report,
                        const Listings *listings)
{
    Map seen = {0};
    FOR_EACH (const Driver, driver, report->drivers) {
        tally_add(arena, &census->sources, driver_key(driver, false), 1);
        tally_add(arena, &census->sources, driver_key(driver, true),
                  driver_yields_device(driver, listings));
    }
    FOR_EACH (const Platform, platform, report->platforms) {
        Key key = platform_key(platform_name(platform), NULL);
        tally_add(arena, &census->sources, key, map_mark(scratch, &seen, key));
    }
    FOR_EACH (const Listing, listing, *listings) {
        Key key = platform_key(platform_name(listing->platform), device_kind(listing->device));
        tally_add(arena, &census->sources, key, map_mark(scratch, &seen, key));
    }
}

static void add_devices(Arena *arena, Arena *scratch, Census *census, const Host *host,
                        const Policy *policy)
{
    const Report *report = host_unpack(scratch, host);
    Listings listings = policy_listings(scratch, policy, report, NULL),
             physical = listings_one_per_device(scratch, &listings);
    ModelDevicesList models = group_by_model(scratch, &listings);
    FOR_EACH (const ModelDevices, devices, models)
        add_model_devices(arena, census, report, devices, policy);
    FOR_EACH (const Listing, listing, physical)
        add_device(arena, census, host, listing);
    census->devices += physical.count;
    census->hosts_with_devices += physical.count > 0;
}

static void add_machine(Arena *arena, Arena *scratch, Census *census, const Host *host,
                        const Policy *policy)
{
    const Report *report = host_unpack(scratch, host);
    Listings listings = policy_listings(scratch, policy, report, NULL);
    add_sources(arena, scratch, census, report, &listings);
    card_layouts_add(arena, scratch, &census->layouts, report);
    software_census_add(arena, scratch, &census->software, report);
    card_usage_add(arena, scratch, &census->cards, report, &listings);
    coverage_add_host(arena, scratch, &census->coverage, host->name, report, &listings);
}

static int commonest_version_first(const void *left, const void *right)
{
    const DriverVersion *a = *(const DriverVersion *const *)left,
                        *b = *(const DriverVersion *const *)right;
    return FIRST_DIFFERENCE(ORDER_OF(b->inventory.devices, a->inventory.devices),
                            str_compare(a->version, b->version));
}

static int commonest_model_first(const void *left, const void *right)
{
    const Model *a = *(const Model *const *)left, *b = *(const Model *const *)right;
    return FIRST_DIFFERENCE(ORDER_OF(b->inventory.devices, a->inventory.devices),
                            str_compare(a->name, b->name), str_compare(a->platform, b->platform));
}

static void finish_devices(Arena *arena, Census *census, const Policy *policy)
{
    Map by_name = {0};
    VECTOR_SORT(census->models, commonest_model_first);
    for (size_t i = 0; i < census->models.count; i++) {
        Model *model = census->models.items[i];

        VECTOR_SORT(model->versions, commonest_version_first);
        for (size_t j = 0; j < model->rollout.groups.count; j++)
            poll_merge(arena, &model->poll, &model->rollout.groups.items[j]->poll);
        /* For a mixed model, the reference is each host's best device, since a loss on that device
         * would otherwise go unseen. */
        model->majority =
            poll_majority(arena, &model->poll,
                          model_is_mixed(model) ? model->device_counts.hosts / 2 + 1 : SIZE_MAX);
        rollout_finish(arena, model, policy);
        poll_merge(arena, &census->all_devices, &model->poll);
        if (!map_get(&by_name, number_key(model->name_key)))
            map_put(arena, &by_name, number_key(model->name_key), model);
        model->commonest_of_name = map_get(&by_name, number_key(model->name_key));
    }
}

static void finish_machines(Arena *arena, Census *census, const Policy *policy)
{
    (void)policy;
    software_census_finish(arena, &census->software);
    card_layouts_finish(&census->layouts);
    coverage_finish(arena, &census->coverage);
}

/* The two surveys fill different members of the census, so they can run at once. */
static const struct {
    void (*add)(Arena *arena, Arena *scratch, Census *census, const Host *host,
                const Policy *policy);
    void (*finish)(Arena *arena, Census *census, const Policy *policy);
} surveys[] = {{add_devices, finish_devices}, {add_machine, finish_machines}};

typedef struct {
    Census census;
    const Hosts *hosts;
    const Policy *policy;
    Arena arenas[COUNT_OF(surveys)];
    atomic_size_t next_survey;
} CensusJob;

static void *run_surveys(void *shared)
{
    CensusJob *job = shared;
    Arena scratch = {0};
    for (size_t i; (i = job->next_survey++) < COUNT_OF(surveys);) {
        FOR_EACH (const Host *const, host, *job->hosts) {
            surveys[i].add(&job->arenas[i], &scratch, &job->census, *host, job->policy);
            arena_reset(&scratch);
        }
        surveys[i].finish(&job->arenas[i], &job->census, job->policy);
    }
    arena_free(&scratch);
    return NULL;
}

Census census_of(Arena *arena, const Hosts *hosts, bool is_homogeneous, const Policy *policy)
{
    enum { HOSTS_WORTH_A_THREAD = 20 };
    CensusJob job = {
        {hosts->count, .is_homogeneous = is_homogeneous, .layouts.is_homogeneous = is_homogeneous},
        hosts,
        .policy = policy};
    run_in_threads(hosts->count < HOSTS_WORTH_A_THREAD ? 1 : COUNT_OF(surveys), run_surveys, &job);
    for (size_t i = 0; i < COUNT_OF(surveys); i++)
        arena_adopt(arena, &job.arenas[i]);
    return job.census;
}
