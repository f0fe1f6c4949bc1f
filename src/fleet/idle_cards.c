/* Cards that offer no device, and why a host lacks a device that its peers have. */
#include "base/hash.h"
#include "doctor/doctor.h"
#include "fleet/internal.h"

/* What a model of device, a driver or a platform is known to be made of, from the hosts where it
 * gives devices. */
typedef struct {
    Listing example;
    Map vendors, card_models;
} DeviceSource;

typedef struct {
    size_t hosts;
    bool is_listed, is_covered; /* on any host */
} CardModel;

static CardModel *model_of(CardUsage *usage, const Card *card)
{
    return map_get_or_add(usage->arena, &usage->models, number_key(card_model_key(card)),
                          sizeof(CardModel));
}

uint64_t platform_source_key(const char *name, const char *kind)
{
    return hash_string(hash_string(1, name), kind);
}

static void add_source(CardUsage *usage, uint64_t key, const Listing *listing)
{
    Arena *arena = usage->arena;
    DeviceSource *source = map_get_or_add(arena, &usage->sources, number_key(key), sizeof *source);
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
        map_mark(arena, &source->vendors, number_key(vendor));
    if (listing->device->card)
        map_mark(arena, &source->card_models, number_key(card_model_key(listing->device->card)));
}

static void note_listed_cards(CardUsage *usage, const Report *report)
{
    FOR_EACH (const Platform, platform, report->platforms)
        FOR_EACH (const Device, device, platform->devices)
            if (device->card)
                model_of(usage, device->card)->is_listed = true;
}

static void add_listing(CardUsage *usage, const Listing *listing)
{
    if (listing->device->card)
        model_of(usage, listing->device->card)->is_covered = true;
    add_source(usage, ANY_SOURCE, listing);
    add_source(usage, listing_model_key(listing), listing);
    add_source(usage,
               platform_source_key(platform_name(listing->platform), device_kind(listing->device)),
               listing);
    if (listing->platform->driver)
        add_source(usage, driver_family(listing->platform->driver), listing);
}

/* A host's second idle card of a model is counted apart from its first. */
static Key idle_key(Arena *arena, Tally *seen, const Card *card)
{
    return (Key){.numbers = {card_model_key(card),
                             tally_add(arena, seen, number_key(card_model_key(card)), 1)}};
}

static IdleCards diagnose_idle_cards(Arena *arena, const Report *report)
{
    Findings findings = {0};
    IdleCards idle = {0};
    find_cards_not_offered(arena, &findings, report);
    FOR_EACH (const Finding, finding, findings)
        *VECTOR_PUSH(arena, idle) =
            (IdleCard){.card = report_card_at(report, finding->part->address), .finding = *finding};
    return idle;
}

void card_usage_add(CardUsage *usage, Arena *scratch, const Report *report, const Listings *covered)
{
    Map models = {0};
    Tally idle_seen = {0};
    FOR_EACH (const Card, card, report->cards)
        if (map_mark(scratch, &models, number_key(card_model_key(card))))
            model_of(usage, card)->hosts++;
    note_listed_cards(usage, report);
    FOR_EACH (const Listing, listing, *covered)
        add_listing(usage, listing);
    IdleCards idle = diagnose_idle_cards(scratch, report);
    FOR_EACH (const IdleCard, one, idle)
        if (one->finding.severity != SEVERITY_REGRESSION)
            tally_add(usage->arena, &usage->idle, idle_key(scratch, &idle_seen, one->card), 1);
}

/* The key is a listing_model_key, a driver_family, a platform_source_key or ANY_SOURCE. NULL if no
 * host has such a device. */
static const DeviceSource *card_usage_source(const CardUsage *usage, uint64_t key)
{
    return map_get(&usage->sources, number_key(key));
}

static bool is_left_out(const CardModel *model)
{
    return model->is_listed && !model->is_covered;
}

IdleCards find_idle_cards(Arena *arena, const CardUsage *usage, const Report *report)
{
    IdleCards idle = diagnose_idle_cards(arena, report);
    Tally seen = {0};
    size_t kept = 0;
    FOR_EACH (IdleCard, one, idle) {
        const CardModel *model = map_get(&usage->models, number_key(card_model_key(one->card)));
        one->is_usual = one->finding.severity != SEVERITY_REGRESSION &&
                        tally_reaches(&usage->idle, idle_key(arena, &seen, one->card),
                                      MORE_THAN_HALF, model->hosts);
        if (!is_left_out(model))
            idle.items[kept++] = *one;
    }
    idle.count = kept;
    return idle;
}

static bool has_model(const DeviceSource *source, const Card *card)
{
    return map_get(&source->card_models, number_key(card_model_key(card)));
}

static bool has_vendor(const DeviceSource *source, const Card *card)
{
    return map_get(&source->vendors, number_key(card_vendor(card)));
}

/* A driver may serve a model that no peer has, though not the integrated GPU beside it. */
static bool could_be_source(const DeviceSource *source, const IdleCard *idle, bool is_one_model)
{
    return has_model(source, idle->card) ||
           (!(is_one_model && source->card_models.count) && has_vendor(source, idle->card) &&
            idle->finding.severity != SEVERITY_INFO);
}

/* `seen` has the texts of every list that this adds to. */
static void add_once(Arena *arena, Map *seen, Strings *strings, const char *text)
{
    if (map_mark(arena, seen, (Key){{(uintptr_t)strings}, {text}}))
        strings_add(arena, strings, text);
}

static void explain(MissingCards *missing, Finding *finding, const DeviceSource *source,
                    bool is_one_model, bool has_left)
{
    enum { MAX_CAUSES = 3 };
    Arena *arena = missing->arena;
    Strings causes = {0}, remedies = {0};
    Map seen = {0};
    FOR_EACH (const char *, place, finding->places)
        map_mark(arena, &seen, (Key){{(uintptr_t)&finding->places}, {*place}});
    if (has_left) {
        strings_add(arena, &causes, LEFT_THE_BUS ": this host has fewer cards than its peers");
        add_once(arena, &seen, &remedies, LEFT_THE_BUS_REMEDY);
    }
    FOR_EACH (IdleCard, idle, missing->idle) {
        if ((idle->is_usual && (is_one_model || has_left)) ||
            !could_be_source(source, idle, is_one_model))
            continue;
        idle->is_reported = true;
        add_once(arena, &seen, &finding->places, card_address(idle->card));
        if (severity_exceeds(idle->finding.severity, finding->severity))
            finding->severity = idle->finding.severity;
        add_once(arena, &seen, &causes,
                 arena_printf(arena, STILL_ON_THE_BUS ": %s", idle->finding.cause.text));
        finding->cause.is_unknown |= idle->finding.cause.is_unknown;
        if (idle->finding.cause.driver)
            finding->cause.driver = idle->finding.cause.driver;
        if (causes.count <= MAX_CAUSES)
            add_once(arena, &seen, &remedies, idle->finding.cause.remedy);
    }
    if (causes.count == 0) {
        finding->cause = cause_of_missing_device(arena, missing->report, &source->example, NULL);
        return;
    }
    if (causes.count > MAX_CAUSES) {
        causes.items[MAX_CAUSES] = arena_printf(arena, "and %zu more", causes.count - MAX_CAUSES);
        causes.count = MAX_CAUSES + 1;
    }
    finding->cause.text = strings_join_with(arena, &causes, "; ");
    finding->cause.remedy = strings_join_with(arena, &remedies, " ");
}

void explain_fewer_devices(MissingCards *missing, Finding *finding, const Listing *remaining)
{
    const Card *card = remaining->device->card;
    /* Devices without an address are linked to no card, so any card of their vendor's is used. */
    FOR_EACH (const Card, other, missing->report->cards)
        if (!card && other->is_offered != ANSWER_NO &&
            card_vendor(other) == device_card_vendor(remaining->device))
            card = other;
    explain(missing, finding, card_usage_source(missing->usage, listing_model_key(remaining)), true,
            card && has_fewer_cards(missing->layouts, missing->report, card));
}

static bool have_all_left(const MissingCards *missing, const DeviceSource *source)
{
    FOR_EACH (const Card, card, missing->report->cards)
        if (has_model(source, card) || (has_vendor(source, card) && card->is_offered == ANSWER_YES))
            return false;
    FOR_EACH (const IdleCard, idle, missing->idle)
        if (could_be_source(source, idle, false))
            return false;
    return missing->report->knows_cards && source->card_models.count;
}

void explain_no_device(MissingCards *missing, Finding *finding, uint64_t key)
{
    const DeviceSource *source = card_usage_source(missing->usage, key);
    if (source)
        explain(missing, finding, source, false, have_all_left(missing, source));
}

void explain_driver_failure(MissingCards *missing, Finding *finding)
{
    const Driver *driver = finding->driver;
    Finding loss = {.severity = finding->severity};
    if (driver_aborted_in_probe(driver))
        return;
    explain_no_device(missing, &loss, driver_family(driver->library));
    add_cause_of_device(missing->arena, finding, loss.cause);
    finding->severity = loss.severity;
    FOR_EACH (IdleCard, idle, missing->idle)
        idle->is_reported |= cause_is_driver(&idle->finding.cause, driver);
}

void add_other_idle_cards(const MissingCards *missing, Findings *findings)
{
    FOR_EACH (const IdleCard, idle, missing->idle)
        if (!idle->is_reported && !idle->is_usual && idle->finding.severity != SEVERITY_INFO)
            *VECTOR_PUSH(missing->arena, *findings) = idle->finding;
}

static bool is_like(const MissingCards *missing, const IdleCard *idle, const Listing *listing)
{
    return has_model(card_usage_source(missing->usage, listing_model_key(listing)), idle->card);
}

size_t count_idle_cards(const MissingCards *missing, const Listing *listing, bool with_usual)
{
    size_t count = 0;
    FOR_EACH (const IdleCard, idle, missing->idle)
        count += (with_usual || !idle->is_usual) && is_like(missing, idle, listing);
    return count;
}

void mark_idle_cards_unusual(MissingCards *missing, const Listing *listing)
{
    FOR_EACH (IdleCard, idle, missing->idle)
        idle->is_usual &= !is_like(missing, idle, listing);
}
