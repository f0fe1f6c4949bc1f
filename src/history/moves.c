/* Finds moved and replaced cards by their ids. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "history/internal.h"

/* Where each card was and when, as far as its UUIDs and serials tell. */

/* A run of one host's reports that show one id in one slot. A card has a stay for each of its ids.
 */
typedef struct {
    const char *id;
    uint64_t kind; /* only ids of one kind can be held against each other */
    const Chronicle *host;
    const char *slot;                         /* NULL if not known */
    bool lacks_domain;                        /* as in a Listing */
    const char *platform, *device;            /* NULL for a card that no platform lists */
    size_t first, last;                       /* positions */
    bool was_absent_before, was_absent_after; /* from a complete report of that host */
} Placement;
typedef VECTOR(Placement *) Placements;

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
    while (map_get(&survey->current, number_key(key)))
        key++;
    Placement *placement = map_get(&survey->previous, number_key(key));
    if (!placement) {
        placement = arena_copy(survey->arena, &seen, sizeof seen);
        placement->host = survey->host;
        placement->slot = arena_string(survey->arena, seen.slot);
        placement->first = survey->first;
        placement->was_absent_before = survey->follows_complete_report;
        *VECTOR_PUSH(survey->arena, *survey->placements) = placement;
    }
    placement->last = survey->last;
    map_put(survey->scratch, &survey->current, number_key(key), placement);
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

/* Adds the stays of the cards that the policy covers, in the order in which they began. */
static void find_placements(Arena *arena, const Chronicle *host, const Policy *policy,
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

typedef struct {
    Arena *arena;
    const HistoryQuery *query;
    ReportInterval timing;
    Events *events;
    Map origins;    /* for a stay, the one from which its card moved there */
    Map shared_ids; /* those that several cards have at once */
    Map told;       /* arrivals, by host, slot and position, since a card has several ids */
} Search;

static uint64_t id_key(const Placement *placement)
{
    return hash_string(placement->kind, placement->id);
}

static Key slot_key(const Placement *placement)
{
    return (Key){{placement->kind, (uintptr_t)placement->host}, {placement->slot}};
}

/* Undated hosts are taken to report in step. */
static int64_t moment(const Placement *placement, size_t position)
{
    return placement->host->is_dated ? placement->host->records.items[position].seconds
                                     : (int64_t)position;
}

static int by_id_and_time(const void *left, const void *right)
{
    const Placement *a = *(Placement *const *)left, *b = *(Placement *const *)right;
    int keys[] = {
        ORDER_OF(a->kind, b->kind),
        str_compare(a->id, b->id),
        ORDER_OF(a->host->is_dated, b->host->is_dated),
        ORDER_OF(moment(a, a->first), moment(b, b->first)),
        str_compare(a->host->name, b->host->name),
        ORDER_OF(a->first, b->first),
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i])
            return keys[i];
    return 0;
}

static bool ends_before(const Search *search, const Placement *earlier, const Placement *later)
{
    if (earlier->host == later->host)
        return earlier->last < later->first;
    /* Hosts report one after another, and what one round of reports shows was so at once. */
    int64_t round = later->host->is_dated ? search->timing.interval / 24 : 0;
    return moment(earlier, earlier->last) + round < moment(later, later->first);
}

/* Two hosts that were never seen without the card may be one host under two names, or two that were
 * given one id. */
static bool has_moved(const Placement *from, const Placement *to)
{
    if (from->host != to->host)
        return from->was_absent_after || to->was_absent_before;
    if (!from->slot || !to->slot)
        return false;
    return from->lacks_domain || to->lacks_domain
               ? !str_equal(strchr(from->slot, ':'), strchr(to->slot, ':'))
               : !str_equal(from->slot, to->slot);
}

static void link_placements(Search *search, const Placements *placements, Gaps *gaps)
{
    Placements sorted = *placements;
    VECTOR_CLONE(search->arena, sorted);
    VECTOR_SORT(sorted, by_id_and_time);
    for (size_t i = 1; i < sorted.count; i++) {
        Placement *from = sorted.items[i - 1], *to = sorted.items[i];
        if (id_key(from) != id_key(to) || from->host->is_dated != to->host->is_dated)
            continue;
        if (!ends_before(search, from, to)) {
            map_mark(search->arena, &search->shared_ids, number_key(id_key(to)));
            if (query_covers_host(search->query, from->host) ||
                query_covers_host(search->query, to->host))
                gaps_add(search->events->arena, gaps, GAP_ID_SHARED, to->id);
        } else if (has_moved(from, to)) {
            map_put(search->arena, &search->origins, pointer_key(to), from);
        }
    }
}

static bool tells_one_card(const Search *search, const Placement *placement)
{
    return placement && !map_get(&search->shared_ids, number_key(id_key(placement)));
}

static Finding finding_of_arrival(const Search *search, const Placement *placement,
                                  const Placement *origin)
{
    Findings findings = {0};
    Finding *finding =
        findings_add(search->arena, &findings, origin ? RULE_CARD_MOVED : RULE_CARD_REPLACED, "%s",
                     !origin                           ? "another card is in the slot"
                     : origin->host == placement->host ? "a card is at another address"
                                                       : "a card came from another host");
    const Placement *named = origin && !placement->device ? origin : placement;
    finding->direction = DIRECTION_NEITHER;
    finding->platform = named->platform;
    finding->device = named->device;
    finding->uuid = placement->id;
    if (placement->slot)
        strings_add(search->arena, &finding->places, placement->slot);
    return *finding;
}

/* The card came from `origin`, or took the place of `former`, or both. */
static void tell_arrival(Search *search, const Placement *placement, const Placement *origin,
                         const Placement *former)
{
    const HistoryQuery *query = search->query;
    Key key = {{(uintptr_t)placement->host, placement->first},
               {str_or(placement->slot, placement->id)}};
    bool is_asked = query_covers_host(query, placement->host) ||
                    (origin && query_covers_host(query, origin->host));
    if (!map_mark(search->arena, &search->told, key) || !is_asked ||
        !query_covers_record(query, &placement->host->records.items[placement->first]))
        return;
    Finding finding = finding_of_arrival(search, placement, origin);
    Episode episode = {.host = placement->host,
                       .began = placement->first,
                       .places = finding.places,
                       .former_id = former ? former->id : NULL};
    strings_add(search->arena, &episode.ids, placement->id);
    if (origin)
        episode.from = (PreviousSlot){origin->host, origin->slot, origin->last};
    query->policy->host = placement->host->name;
    policy_apply(search->arena, query->policy, &(Findings){&finding, 1, 1}, 0);
    event_add_episode(search->events->arena, events_find(search->events, &finding, false), &episode,
                      &(HostChanges){0});
}

typedef struct {
    const Placement *tenant; /* the latest */
    bool is_divided;         /* it has held several ids at once, as a partitioned card does */
} Slot;

/* For each stay, that of the other card which was in its slot last, or NULL. */
static const Placement **find_formers(const Search *search, const Placements *placements)
{
    const Placement **formers = ARENA_ARRAY(search->arena, const Placement *, placements->count);
    Map slots = {0};
    for (size_t i = 0; i < placements->count; i++) {
        const Placement *placement = placements->items[i];
        Slot *slot = map_get_or_add(search->arena, &slots, slot_key(placement), sizeof *slot);
        slot->is_divided |= slot->tenant && !ends_before(search, slot->tenant, placement);
        if (placement->slot && tells_one_card(search, slot->tenant) &&
            !str_equal(slot->tenant->id, placement->id))
            formers[i] = slot->tenant;
        slot->tenant = placement;
    }
    for (size_t i = 0; i < placements->count; i++)
        if (((const Slot *)map_get(&slots, slot_key(placements->items[i])))->is_divided)
            formers[i] = NULL;
    return formers;
}

void find_moves(const Archive *archive, ReportInterval timing, const HistoryQuery *query,
                Events *events, Gaps *gaps)
{
    Arena arena = {0};
    Search search = {.arena = &arena, .query = query, .timing = timing, .events = events};
    Placements placements = {0};
    for (size_t i = 0; i < archive->hosts.count; i++)
        find_placements(&arena, archive->hosts.items[i], query->policy, &placements);
    link_placements(&search, &placements, gaps);
    const Placement **formers = find_formers(&search, &placements);
    /* Moves go first: a card that any of its ids shows to have moved is no mere replacement. */
    for (size_t i = 0; i < placements.count; i++) {
        const Placement *origin = map_get(&search.origins, pointer_key(placements.items[i]));
        if (tells_one_card(&search, origin))
            tell_arrival(&search, placements.items[i], origin, formers[i]);
    }
    for (size_t i = 0; i < placements.count; i++)
        if (formers[i] && tells_one_card(&search, placements.items[i]))
            tell_arrival(&search, placements.items[i], NULL, formers[i]);
    arena_free(&arena);
}
