#include "fleet/usual_differences.h"

#include "base/hash.h"
#include "diff/side_effects.h"

static Findings find_differences(Arena *scratch, const Model *model, const Report *report,
                                 const Holding *holding, const Policy *policy)
{
    size_t expected = card_counts_expect(&model->holders, holding->cards, false)->cards,
           commonest = card_counts_expect(&model->holders, holding->cards, true)->cards;
    Findings all = {0};
    FOR_EACH (const Listing, listing, holding->listings) {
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
    size_t *earlier = map_obtain(scratch, seen, kind, sizeof *earlier);
    return map_obtain(usual->arena, &usual->hosts, hash_number(kind, (*earlier)++), sizeof(size_t));
}

static void tally_host(Arena *scratch, UsualDifferences *usual, const Composition *composition,
                       const Host *host, const Policy *policy)
{
    const Report *report = host_unpack(scratch, host);
    Listings listings = policy_listings(scratch, policy, report, NULL);
    Holdings holdings = holdings_of(scratch, &listings);
    Map seen = {0};
    FOR_EACH (const Holding, holding, holdings) {
        const Model *model = composition_model(composition, holding->listings.items);
        if (!model_is_mixed(model))
            continue;
        Findings differences = find_differences(scratch, model, report, holding, policy);
        FOR_EACH (const Finding, difference, differences)
            ++*tally_of(scratch, usual, &seen, model, *difference);
    }
}

UsualDifferences usual_differences_of(Arena *arena, const Composition *composition,
                                      const Hosts *hosts, const Policy *policy)
{
    UsualDifferences usual = {.arena = arena};
    Arena scratch = {0};
    bool has_mixed = false;
    for (size_t i = 0; i < composition->models.count; i++)
        has_mixed |= model_is_mixed(composition->models.items[i]);
    for (size_t i = 0; has_mixed && i < hosts->count; i++) {
        tally_host(&scratch, &usual, composition, hosts->items[i], policy);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return usual;
}

Findings unusual_differences(Arena *scratch, UsualDifferences *usual, const Model *model,
                             const Report *report, const Holding *holding, const Policy *policy)
{
    Findings differences = find_differences(scratch, model, report, holding, policy);
    if (!model_is_mixed(model))
        return differences;
    Map seen = {0};
    size_t kept = 0;
    FOR_EACH (const Finding, difference, differences)
        if (2 * *tally_of(scratch, usual, &seen, model, *difference) <= model->holders.hosts)
            differences.items[kept++] = *difference;
    differences.count = kept;
    return differences;
}
