#include "fleet/usual_differences.h"

#include "base/hash.h"
#include "diff/side_effects.h"

static Findings find_differences(Arena *scratch, const Model *model, const Report *report,
                                 const ModelDevices *devices, const Policy *policy)
{
    size_t expected = device_counts_expect(&model->device_counts, devices->cards, false)->cards,
           commonest = device_counts_expect(&model->device_counts, devices->cards, true)->cards;
    Findings all = {0};
    FOR_EACH (const Listing, listing, devices->listings) {
        Findings own =
            rollout_compare(scratch, &model->rollout, &model->majority, report, listing, policy);
        drop_side_effects(&own, commonest, listing->platform->devices.count);
        drop_side_effects(&own, expected, listing->platform->devices.count);
        /* The majority has no say on what is only info, so it has nothing to differ from. */
        FOR_EACH (const Finding, finding, own)
            if (finding->severity != SEVERITY_INFO)
                *VECTOR_PUSH(scratch, all) = *finding;
    }
    return all;
}

/* A host's second card with a difference is counted apart from its first, so that one more such
 * card than usual is still found. */
static size_t *tally_of(Arena *scratch, UsualDifferences *usual, Map *seen, const Model *model,
                        Finding difference)
{
    difference.device = model->name;
    uint64_t kind =
        hash_number((uintptr_t)model, finding_group(usual->arena, &usual->kinds, &difference));
    size_t *earlier = map_get_or_add(scratch, seen, kind, sizeof *earlier);
    return map_get_or_add(usual->arena, &usual->hosts, hash_number(kind, (*earlier)++),
                          sizeof(size_t));
}

static void tally_host(Arena *scratch, UsualDifferences *usual, const Census *census,
                       const Host *host, const Policy *policy)
{
    const Report *report = host_unpack(scratch, host);
    Listings listings = policy_listings(scratch, policy, report, NULL);
    ModelDeviceLists models = group_by_model(scratch, &listings);
    Map seen = {0};
    FOR_EACH (const ModelDevices, devices, models) {
        const Model *model = census_model(census, devices->listings.items);
        if (!model_is_mixed(model))
            continue;
        Findings differences = find_differences(scratch, model, report, devices, policy);
        FOR_EACH (const Finding, difference, differences)
            ++*tally_of(scratch, usual, &seen, model, *difference);
    }
}

UsualDifferences usual_differences_of(Arena *arena, const Census *census, const Hosts *hosts,
                                      const Policy *policy)
{
    UsualDifferences usual = {.arena = arena};
    Arena scratch = {0};
    bool has_mixed = false;
    for (size_t i = 0; i < census->models.count; i++)
        has_mixed |= model_is_mixed(census->models.items[i]);
    for (size_t i = 0; has_mixed && i < hosts->count; i++) {
        tally_host(&scratch, &usual, census, hosts->items[i], policy);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return usual;
}

Findings unusual_differences(Arena *scratch, UsualDifferences *usual, const Model *model,
                             const Report *report, const ModelDevices *devices,
                             const Policy *policy)
{
    Findings differences = find_differences(scratch, model, report, devices, policy);
    if (!model_is_mixed(model))
        return differences;
    Map seen = {0};
    size_t kept = 0;
    FOR_EACH (const Finding, difference, differences)
        if (2 * *tally_of(scratch, usual, &seen, model, *difference) <= model->device_counts.hosts)
            differences.items[kept++] = *difference;
    differences.count = kept;
    return differences;
}
