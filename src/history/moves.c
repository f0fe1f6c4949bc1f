/* Finds moved and replaced cards by their ids. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "history/internal.h"

/* A run of one host's reports that show one id in one slot. A card has a placement for each of its
 * ids. */
typedef struct {
    const char *id;
    uint64_t id_type; /* ids are comparable only within one type */
    const Host *host;
    const char *slot;                         /* NULL if not known */
    bool lacks_domain;                        /* as in a Listing */
    const char *platform, *device;            /* NULL for a card that no platform lists */
    size_t first, last;                       /* positions */
    bool was_absent_before, was_absent_after; /* from a complete report of that host */
} Placement;
typedef VECTOR(Placement *) Placements;

/* The state of a scan over one host's reports. */
typedef struct {
    Arena *arena, *scratch;
    const Host *host;
    Placements *placements;
    size_t first, last;    /* of the equal reports */
    Map previous, current; /* the placements of the report before and of this one */
    bool follows_complete_report;
} Scan;

/* Firmware leaves zeros or ones where no id was written. */
static bool is_blank_id(const char *id)
{
    return !null_if_zeros(id) || !id[strspn(id, "fF-")];
}

static void add_placement(Scan *scan, Placement seen)
{
    if (is_blank_id(seen.id))
        return;
    Key key = {{seen.id_type}, {seen.id, seen.slot}};
    /* A second card with this id and no slot gets a placement of its own. */
    while (map_get(&scan->current, key))
        key.numbers[1]++;
    Placement *placement = map_get(&scan->previous, key);
    if (!placement) {
        placement = arena_copy(scan->arena, &seen, sizeof seen);
        placement->host = scan->host;
        placement->slot = arena_string(scan->arena, seen.slot);
        placement->first = scan->first;
        placement->was_absent_before = scan->follows_complete_report;
        *VECTOR_PUSH(scan->arena, *scan->placements) = placement;
    }
    placement->last = scan->last;
    map_put(scan->scratch, &scan->current, key, placement);
}

static Placement placement_of(const Listing *listing)
{
    return listing ? (Placement){.platform = platform_name(listing->platform),
                                 .device = device_name(listing->device)}
                   : (Placement){0};
}

static void add_card(Scan *scan, const Card *card, const Listing *listing, bool is_listed)
{
    static const PropertyId ids[] = {CARD_uuid, CARD_unique_id, CARD_serial};
    for (size_t i = 0; (listing || !is_listed) && i < COUNT_OF(ids); i++) {
        Placement seen = placement_of(listing);
        seen.id = answers_text(&card->answers, ids[i]);
        seen.id_type = ids[i];
        seen.slot = card_address(card);
        add_placement(scan, seen);
    }
}

/* NVIDIA's UUID identifies the card, except for a MIG slice. Intel's encodes only the model and the
 * address. Any other driver may make its UUIDs in another way with each release. */
static void add_device(Scan *scan, const Listing *listing)
{
    const Device *device = listing->device;
    uint64_t vendor = device_card_vendor(device);
    if (!vendor || vendor == VENDOR_INTEL || strstr(device_name(device), " MIG ") ||
        (device->card && answers_value(&device->card->answers, CARD_uuid)))
        return;
    Placement seen = placement_of(listing);
    seen.id = listing->unique_id;
    seen.id_type = vendor == VENDOR_NVIDIA && strstr(seen.platform, "NVIDIA")
                       ? CARD_uuid
                       : hash_string(hash_string(0, seen.platform),
                                     answers_text(&device->answers, DEVICE_driver_version));
    seen.slot = device->card ? card_address(device->card) : listing->address;
    seen.lacks_domain = !device->card && listing->lacks_domain;
    add_placement(scan, seen);
}

static void scan_report(Scan *scan, const Report *report, const Policy *policy)
{
    Listings listings = report_listings(scan->scratch, report),
             covered = policy_listings(scan->scratch, policy, report, NULL),
             physical = listings_one_per_device(scan->scratch, &covered);
    Map listed = listings_by_card(scan->scratch, &listings),
        covered_by_card = listings_by_card(scan->scratch, &covered);
    FOR_EACH (const Card, card, report->cards)
        add_card(scan, card, listings_of_card(&covered_by_card, card)->items,
                 listings_of_card(&listed, card)->count > 0);
    FOR_EACH (const Listing, listing, physical)
        add_device(scan, listing);
}

/* Adds the placements of the cards that the policy covers, in the order in which they began. */
static void find_placements(Arena *arena, const Host *host, const Policy *policy,
                            Placements *placements)
{
    Arena arenas[2] = {0}; /* for this report and the one before it, in turn */
    Scan scan = {.arena = arena, .host = host, .placements = placements};
    const Record *records = host->records.items;
    size_t first_placement = placements->count, last_complete = 0;
    for (size_t steps = 0; scan.first < host->records.count; scan.first = scan.last + 1) {
        scan.last = scan.first;
        while (scan.last + 1 < host->records.count &&
               records[scan.last + 1].contents == records[scan.first].contents)
            scan.last++;
        scan.scratch = &arenas[steps++ % COUNT_OF(arenas)];
        arena_reset(scan.scratch);
        scan.previous = scan.current;
        scan.current = (Map){0};
        const Report *report = report_unpack(scan.scratch, records[scan.first].contents, NULL);
        scan_report(&scan, report, policy);
        if (!report_is_incomplete(report)) {
            scan.follows_complete_report = true;
            last_complete = scan.last;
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
    Map origins;    /* for a placement, the one from which its card moved there */
    Map shared_ids; /* those that several cards have at once */
    Map reported;   /* arrivals, by host, slot and position, since a card has several ids */
} MoveSearch;

static Key id_key(const Placement *placement)
{
    return (Key){{placement->id_type}, {placement->id}};
}

static Key slot_key(const Placement *placement)
{
    return (Key){{placement->id_type, (uintptr_t)placement->host}, {placement->slot}};
}

/* Hosts without dates are assumed to report together, so the position serves as the time. */
static int64_t time_of(const Placement *placement, size_t position)
{
    return placement->host->is_dated ? placement->host->records.items[position].seconds
                                     : (int64_t)position;
}

static int by_id_and_time(const void *left, const void *right)
{
    const Placement *a = *(Placement *const *)left, *b = *(Placement *const *)right;
    return FIRST_DIFFERENCE(ORDER_OF(a->id_type, b->id_type), str_compare(a->id, b->id),
                            ORDER_OF(a->host->is_dated, b->host->is_dated),
                            ORDER_OF(time_of(a, a->first), time_of(b, b->first)),
                            str_compare(a->host->name, b->host->name),
                            ORDER_OF(a->first, b->first));
}

static bool ends_before(const MoveSearch *search, const Placement *earlier, const Placement *later)
{
    if (earlier->host == later->host)
        return earlier->last < later->first;
    /* Hosts report one after another, so the reports of one round count as simultaneous. */
    int64_t round_seconds = later->host->is_dated ? search->timing.interval / 24 : 0;
    return time_of(earlier, earlier->last) + round_seconds < time_of(later, later->first);
}

/* Between hosts, a move needs a report that lacks the card. Otherwise they may be one host under
 * two names, or two hosts with a duplicate id. */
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

static void link_placements(MoveSearch *search, const Placements *placements, Gaps *gaps)
{
    Placements sorted = *placements;
    VECTOR_CLONE(search->arena, sorted);
    VECTOR_SORT(sorted, by_id_and_time);
    for (size_t i = 1; i < sorted.count; i++) {
        Placement *from = sorted.items[i - 1], *to = sorted.items[i];
        if (from->id_type != to->id_type || !str_equal(from->id, to->id) ||
            from->host->is_dated != to->host->is_dated)
            continue;
        if (!ends_before(search, from, to)) {
            map_mark(search->arena, &search->shared_ids, id_key(to));
            if (query_covers_host(search->query, from->host) ||
                query_covers_host(search->query, to->host))
                gaps_add(search->events->arena, gaps, GAP_ID_SHARED, to->id);
        } else if (has_moved(from, to)) {
            map_put(search->arena, &search->origins, pointer_key(to), from);
        }
    }
}

static bool identifies_one_card(const MoveSearch *search, const Placement *placement)
{
    return placement && !map_get(&search->shared_ids, id_key(placement));
}

static Finding finding_of_arrival(const MoveSearch *search, const Placement *placement,
                                  const Placement *origin)
{
    const Placement *named = origin && !placement->device ? origin : placement;
    Part part = {PART_CARD, named->platform, named->device, .address = placement->slot,
                 .uuid = placement->id};
    Message message = !origin                           ? MESSAGE_CARD_REPLACED
                      : origin->host == placement->host ? MESSAGE_CARD_CHANGED_SLOT
                                                        : MESSAGE_CARD_CHANGED_HOST;
    Finding finding =
        *findings_add(search->arena, &(Findings){0}, origin ? RULE_CARD_MOVED : RULE_CARD_REPLACED,
                      message, part_new(search->arena, part));
    finding.direction = DIRECTION_NEITHER;
    finding.places.count = placement->slot != NULL;
    return finding;
}

/* The card came from `origin`, or took the place of `replaced`, or both. */
static void add_arrival(MoveSearch *search, const Placement *placement, const Placement *origin,
                        const Placement *replaced)
{
    const HistoryQuery *query = search->query;
    Key key = {{(uintptr_t)placement->host, placement->first},
               {str_or(placement->slot, placement->id)}};
    bool is_asked = query_covers_host(query, placement->host) ||
                    (origin && query_covers_host(query, origin->host));
    if (!map_mark(search->arena, &search->reported, key) || !is_asked ||
        !query_covers_record(query, &placement->host->records.items[placement->first]))
        return;
    Finding finding = finding_of_arrival(search, placement, origin);
    Episode episode = {.host = placement->host,
                       .began = placement->first,
                       .places = finding.places,
                       .former_id = replaced ? replaced->id : NULL};
    strings_add(search->arena, &episode.ids, placement->id);
    if (origin)
        episode.from = (PreviousSlot){origin->host, origin->slot, origin->last};
    query->policy->host = placement->host->name;
    policy_apply(search->arena, query->policy, &(Findings){&finding, 1, 1}, 0);
    events_add(search->events, &finding, false, &episode, &(HostChanges){0});
}

typedef struct {
    const Placement *latest;
    bool is_partitioned; /* it has held several ids at once, as a partitioned card does */
} Slot;

/* For each placement, that of the other card which was in its slot last, or NULL. */
static const Placement **find_replaced(const MoveSearch *search, const Placements *placements)
{
    const Placement **previous = ARENA_ARRAY(search->arena, const Placement *, placements->count);
    Map slots = {0};
    for (size_t i = 0; i < placements->count; i++) {
        const Placement *placement = placements->items[i];
        Slot *slot = map_get_or_add(search->arena, &slots, slot_key(placement), sizeof *slot);
        slot->is_partitioned |= slot->latest && !ends_before(search, slot->latest, placement);
        if (placement->slot && identifies_one_card(search, slot->latest) &&
            !str_equal(slot->latest->id, placement->id))
            previous[i] = slot->latest;
        slot->latest = placement;
    }
    for (size_t i = 0; i < placements->count; i++)
        if (((const Slot *)map_get(&slots, slot_key(placements->items[i])))->is_partitioned)
            previous[i] = NULL;
    return previous;
}

void find_moves(const ReportStore *store, ReportInterval timing, const HistoryQuery *query,
                Events *events, Gaps *gaps)
{
    Arena arena = {0};
    MoveSearch search = {.arena = &arena, .query = query, .timing = timing, .events = events};
    Placements placements = {0};
    for (size_t i = 0; i < store->hosts.count; i++)
        find_placements(&arena, store->hosts.items[i], query->policy, &placements);
    link_placements(&search, &placements, gaps);
    const Placement **previous = find_replaced(&search, &placements);
    /* Moves go first, so that a card that moved is not reported as only a replacement. */
    for (size_t i = 0; i < placements.count; i++) {
        const Placement *origin = map_get(&search.origins, pointer_key(placements.items[i]));
        if (identifies_one_card(&search, origin))
            add_arrival(&search, placements.items[i], origin, previous[i]);
    }
    for (size_t i = 0; i < placements.count; i++)
        if (previous[i] && identifies_one_card(&search, placements.items[i]))
            add_arrival(&search, placements.items[i], NULL, previous[i]);
    arena_free(&arena);
}
