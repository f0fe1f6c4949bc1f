#include "history/stays.h"

#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "model/bus.h"

/* The work on one report. */
typedef struct {
    Arena *arena, *scratch;
    const Chronicle *host;
    Placements *placements;
    size_t first, last;    /* of the equal reports */
    Map previous, current; /* the stays of the report before and of this one */
    bool follows_complete_report;
} Survey;

/* Firmware leaves zeros or ones where no id was written. */
static bool is_blank_id(const char *id)
{
    return !null_if_zeros(id) || !id[strspn(id, "fF-")];
}

static void sight(Survey *survey, Placement seen)
{
    if (is_blank_id(seen.id))
        return;
    uint64_t key = hash_string(hash_string(seen.kind, seen.id), seen.slot);
    /* A second card with this id and no slot to tell it by gets a stay of its own. */
    while (map_get(&survey->current, key))
        key++;
    Placement *placement = map_get(&survey->previous, key);
    if (!placement) {
        placement = arena_copy(survey->arena, &seen, sizeof seen);
        placement->host = survey->host;
        placement->slot = arena_string(survey->arena, seen.slot);
        placement->first = survey->first;
        placement->was_absent_before = survey->follows_complete_report;
        *VECTOR_PUSH(survey->arena, *survey->placements) = placement;
    }
    placement->last = survey->last;
    map_put(survey->scratch, &survey->current, key, placement);
}

static Placement placement_of(const Listing *listing)
{
    return listing ? (Placement){.platform = platform_name(listing->platform),
                                 .device = device_name(listing->device)}
                   : (Placement){0};
}

static void sight_bus_card(Survey *survey, const Card *card, const Listing *front, bool is_listed)
{
    static const PropertyId ids[] = {CARD_uuid, CARD_unique_id, CARD_serial};
    for (size_t i = 0; (front || !is_listed) && i < COUNT_OF(ids); i++) {
        Placement seen = placement_of(front);
        seen.id = answers_text(&card->answers, ids[i]);
        seen.kind = ids[i];
        seen.slot = card_address(card);
        sight(survey, seen);
    }
}

/* NVIDIA's UUID is the card's own, but for a slice of it. Intel's spells the model and the address.
 * Any other driver may make its UUIDs in another way with each release. */
static void sight_device(Survey *survey, const Listing *listing)
{
    const Device *device = listing->device;
    uint64_t vendor = device_card_vendor(device);
    if (!vendor || vendor == VENDOR_INTEL || strstr(device_name(device), " MIG ") ||
        (device->card && answers_value(&device->card->answers, CARD_uuid)))
        return;
    Placement seen = placement_of(listing);
    seen.id = listing->unique_id;
    seen.kind = vendor == VENDOR_NVIDIA && strstr(seen.platform, "NVIDIA")
                    ? CARD_uuid
                    : hash_string(hash_string(0, seen.platform),
                                  answers_text(&device->answers, DEVICE_driver_version));
    seen.slot = device->card ? card_address(device->card) : listing->address;
    seen.lacks_domain = !device->card && listing->lacks_domain;
    sight(survey, seen);
}

static void survey_report(Survey *survey, const Report *report, const Policy *policy)
{
    Listings listings = report_listings(survey->scratch, report),
             covered = policy_listings(survey->scratch, policy, report, NULL),
             cards = listings_one_per_device(survey->scratch, &covered);
    Map listed = listings_by_card(survey->scratch, &listings),
        fronts = listings_by_card(survey->scratch, &covered);
    FOR_EACH (const Card, card, report->cards)
        sight_bus_card(survey, card, listings_of_card(&fronts, card)->items,
                       listings_of_card(&listed, card)->count > 0);
    FOR_EACH (const Listing, listing, cards)
        sight_device(survey, listing);
}

void find_placements(Arena *arena, const Chronicle *host, const Policy *policy,
                     Placements *placements)
{
    Arena arenas[2] = {0}; /* for this report and the one before it, in turn */
    Survey survey = {.arena = arena, .host = host, .placements = placements};
    const Record *records = host->records.items;
    size_t first_placement = placements->count, last_complete = 0;
    for (size_t transition = 0; survey.first < host->records.count;
         survey.first = survey.last + 1) {
        survey.last = survey.first;
        while (survey.last + 1 < host->records.count &&
               records[survey.last + 1].contents == records[survey.first].contents)
            survey.last++;
        survey.scratch = &arenas[transition++ % COUNT_OF(arenas)];
        arena_reset(survey.scratch);
        survey.previous = survey.current;
        survey.current = (Map){0};
        const Report *report = host_unpack(survey.scratch, records[survey.first].contents);
        survey_report(&survey, report, policy);
        if (!report_is_incomplete(report)) {
            survey.follows_complete_report = true;
            last_complete = survey.last;
        }
    }
    for (size_t i = first_placement; i < placements->count; i++)
        placements->items[i]->was_absent_after = placements->items[i]->last < last_complete;
    for (size_t i = 0; i < COUNT_OF(arenas); i++)
        arena_free(&arenas[i]);
}
