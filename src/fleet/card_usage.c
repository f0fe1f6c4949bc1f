#include "fleet/card_usage.h"

#include "base/hash.h"
#include "diff/card_pairing.h"
#include "doctor/missing.h"
#include "fleet/holdings.h"
#include "model/bus.h"

typedef struct {
    size_t hosts;
    bool is_listed, is_covered; /* on any host */
} CardModel;

static size_t tally(const Map *counts, uint64_t key)
{
    const size_t *count = map_get(counts, key);
    return count ? *count : 0;
}

static size_t count_in(Arena *arena, Map *counts, uint64_t key)
{
    return ++*(size_t *)map_get_or_add(arena, counts, key, sizeof(size_t));
}

static CardModel *obtain_model(CardUsage *usage, const Card *card)
{
    return map_get_or_add(usage->arena, &usage->models, card_model_key(card), sizeof(CardModel));
}

uint64_t platform_source_key(const char *name, const char *kind)
{
    return hash_string(hash_string(1, name), kind);
}

static void add_supply(CardUsage *usage, uint64_t key, const Listing *listing)
{
    Arena *arena = usage->arena;
    DeviceSource *source = map_get_or_add(arena, &usage->sources, key, sizeof *source);
    uint64_t vendor = device_card_vendor(listing->device);
    if (!source->example.device || (vendor && !source->vendors.count)) {
        Platform *platform = ARENA_NEW(arena, Platform);
        Device *device = ARENA_NEW(arena, Device);
        platform->driver = listing->platform->driver;
        platform->answers = listing->platform->answers;
        device->answers = listing->device->answers;
        source->example = (Listing){.platform = platform, .device = device};
    }
    if (vendor)
        map_mark(arena, &source->vendors, hash_number(0, vendor));
    if (listing->device->card)
        map_mark(arena, &source->card_models, card_model_key(listing->device->card));
}

static void note_listed_cards(CardUsage *usage, const Report *report)
{
    FOR_EACH (const Platform, platform, report->platforms)
        FOR_EACH (const Device, device, platform->devices)
            if (device->card)
                obtain_model(usage, device->card)->is_listed = true;
}

static void add_listing(CardUsage *usage, const Listing *listing)
{
    if (listing->device->card)
        obtain_model(usage, listing->device->card)->is_covered = true;
    add_supply(usage, ANY_SOURCE, listing);
    add_supply(usage, listing_model_key(listing), listing);
    add_supply(usage,
               platform_source_key(platform_name(listing->platform), device_kind(listing->device)),
               listing);
    if (listing->platform->driver)
        add_supply(usage, driver_family(listing->platform->driver), listing);
}

/* A host's second idle card of a model is counted apart from its first. */
static uint64_t idle_key(Arena *arena, Map *seen, const Card *card)
{
    return hash_number(card_model_key(card), count_in(arena, seen, card_model_key(card)));
}

static IdleCards diagnose_idle_cards(Arena *arena, const Report *report)
{
    Findings findings = {0};
    IdleCards idle = {0};
    find_cards_not_offered(arena, &findings, report);
    FOR_EACH (const Finding, finding, findings)
        *VECTOR_PUSH(arena, idle) =
            (IdleCard){.card = report_card_at(report, finding->item), .finding = *finding};
    return idle;
}

void card_usage_add(CardUsage *usage, Arena *scratch, const Report *report, const Listings *covered)
{
    Map models = {0}, idle_seen = {0};
    FOR_EACH (const Card, card, report->cards)
        if (map_mark(scratch, &models, card_model_key(card)))
            obtain_model(usage, card)->hosts++;
    note_listed_cards(usage, report);
    FOR_EACH (const Listing, listing, *covered)
        add_listing(usage, listing);
    IdleCards idle = diagnose_idle_cards(scratch, report);
    FOR_EACH (const IdleCard, one, idle)
        if (one->finding.severity != SEVERITY_REGRESSION)
            count_in(usage->arena, &usage->idle, idle_key(scratch, &idle_seen, one->card));
}

const DeviceSource *card_usage_source(const CardUsage *usage, uint64_t key)
{
    return map_get(&usage->sources, key);
}

static bool is_left_out(const CardModel *model)
{
    return model->is_listed && !model->is_covered;
}

IdleCards find_idle_cards(Arena *arena, const CardUsage *usage, const Report *report)
{
    IdleCards idle = diagnose_idle_cards(arena, report);
    Map seen = {0};
    size_t kept = 0;
    FOR_EACH (IdleCard, one, idle) {
        const CardModel *model = map_get(&usage->models, card_model_key(one->card));
        one->is_usual = one->finding.severity != SEVERITY_REGRESSION &&
                        2 * tally(&usage->idle, idle_key(arena, &seen, one->card)) > model->hosts;
        if (!is_left_out(model))
            idle.items[kept++] = *one;
    }
    idle.count = kept;
    return idle;
}
