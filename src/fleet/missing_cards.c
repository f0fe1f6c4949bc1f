#include "fleet/missing_cards.h"

#include "base/hash.h"
#include "base/str.h"
#include "diff/whereabouts.h"
#include "doctor/failures.h"
#include "doctor/missing.h"
#include "fleet/holdings.h"
#include "model/bus.h"

static bool has_model(const DeviceSource *source, const Card *card)
{
    return map_get(&source->card_models, card_model_key(card));
}

static bool has_vendor(const DeviceSource *source, const Card *card)
{
    return map_get(&source->vendors, hash_number(0, card_vendor(card)));
}

/* A driver may serve a model that no peer has, though not the integrated GPU beside it. */
static bool could_supply(const DeviceSource *source, const IdleCard *idle, bool is_one_model)
{
    return has_model(source, idle->card) ||
           (!(is_one_model && source->card_models.count) && has_vendor(source, idle->card) &&
            idle->finding.severity != SEVERITY_INFO);
}

/* `seen` has the texts of every list that this adds to. */
static void add_once(Arena *arena, Map *seen, Strings *strings, const char *text)
{
    if (map_mark(arena, seen, hash_string((uintptr_t)strings, text)))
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
        map_mark(arena, &seen, hash_string((uintptr_t)&finding->places, *place));
    if (has_left) {
        strings_add(arena, &causes, LEFT_THE_BUS ": this host has fewer cards than its peers");
        add_once(arena, &seen, &remedies, LEFT_THE_BUS_REMEDY);
    }
    FOR_EACH (IdleCard, idle, missing->idle) {
        if ((idle->is_usual && (is_one_model || has_left)) ||
            !could_supply(source, idle, is_one_model))
            continue;
        idle->is_told = true;
        add_once(arena, &seen, &finding->places, card_address(idle->card));
        if (severity_exceeds(idle->finding.severity, finding->severity))
            finding->severity = idle->finding.severity;
        add_once(arena, &seen, &causes,
                 arena_printf(arena, STILL_ON_THE_BUS ": %s", idle->finding.cause));
        if (causes.count <= MAX_CAUSES)
            add_once(arena, &seen, &remedies, idle->finding.remedy);
    }
    if (causes.count == 0) {
        explain_missing_device(arena, finding, missing->report, &source->example, NULL);
        return;
    }
    if (causes.count > MAX_CAUSES) {
        causes.items[MAX_CAUSES] = arena_printf(arena, "and %zu more", causes.count - MAX_CAUSES);
        causes.count = MAX_CAUSES + 1;
    }
    finding->cause = strings_join_with(arena, &causes, "; ");
    finding->remedy = strings_join_with(arena, &remedies, " ");
}

void explain_fewer_devices(MissingCards *missing, Finding *finding, const Listing *survivor)
{
    const Card *card = survivor->device->card;
    /* Devices without an address are tied to no card, so one of their vendor's stands in. */
    FOR_EACH (const Card, other, missing->report->cards)
        if (!card && other->is_offered != ANSWER_NO &&
            card_vendor(other) == device_card_vendor(survivor->device))
            card = other;
    explain(missing, finding, card_usage_source(missing->usage, listing_model_key(survivor)), true,
            card && has_fewer_cards(missing->layouts, missing->report, card));
}

static bool have_all_left(const MissingCards *missing, const DeviceSource *source)
{
    FOR_EACH (const Card, card, missing->report->cards)
        if (has_model(source, card) || (has_vendor(source, card) && card->is_offered == ANSWER_YES))
            return false;
    FOR_EACH (const IdleCard, idle, missing->idle)
        if (could_supply(source, idle, false))
            return false;
    return missing->report->knows_cards && source->card_models.count;
}

void explain_no_device(MissingCards *missing, Finding *finding, uint64_t key)
{
    const DeviceSource *source = card_usage_source(missing->usage, key);
    if (source)
        explain(missing, finding, source, false, have_all_left(missing, source));
}

void explain_driver_failure(MissingCards *missing, Finding *finding, const Driver *driver)
{
    Finding casualty = {.severity = finding->severity};
    explain_failed_driver(missing->arena, finding, driver);
    if (driver_aborted_in_probe(driver))
        return;
    explain_no_device(missing, &casualty, driver_family(driver->library));
    add_cause_of_casualty(missing->arena, finding, &casualty, driver);
    finding->severity = casualty.severity;
    FOR_EACH (IdleCard, idle, missing->idle)
        idle->is_told |= str_equal(idle->finding.cause, finding->message);
}

void add_other_idle_cards(const MissingCards *missing, Findings *findings)
{
    FOR_EACH (const IdleCard, idle, missing->idle)
        if (!idle->is_told && !idle->is_usual && idle->finding.severity != SEVERITY_INFO)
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

void take_idle_cards_for_lost(MissingCards *missing, const Listing *listing)
{
    FOR_EACH (IdleCard, idle, missing->idle)
        idle->is_usual &= !is_like(missing, idle, listing);
}
