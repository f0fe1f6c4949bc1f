/* Finds moved and replaced cards by their ids. */
#include <string.h>

#include "base/str.h"
#include "history/internal.h"

/* A run of one host's reports that show one id in one slot. A card has a placement for each of its
 * ids. */
typedef struct {
    CardId card;
    const Host *host;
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

static void add_placement(Scan *scan, const CardId *card)
{
    Key key = {{card->type}, {card->id, card->slot}};
    /* A second card with this id and no slot gets a placement of its own. */
    while (map_get(&scan->current, key))
        key.numbers[1]++;
    Placement *placement = map_get(&scan->previous, key);
    if (!placement) {
        placement = ARENA_NEW(scan->arena, Placement);
        *placement = (Placement){*card, scan->host, scan->first,
                                 .was_absent_before = scan->follows_complete_report};
        placement->card.slot = arena_string(scan->arena, card->slot);
        *VECTOR_PUSH(scan->arena, *scan->placements) = placement;
    }
    placement->last = scan->last;
    map_put(scan->scratch, &scan->current, key, placement);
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
        CardIds ids = report_card_ids(scan.scratch, report, policy);
        FOR_EACH (const CardId, card, ids)
            add_placement(&scan, card);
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
    Arena *arena, *result_arena;
    const HistoryQuery *query;
    ReportInterval timing;
    Episodes episodes;
    Map origins;    /* for a placement, the one from which its card moved there */
    Map shared_ids; /* those that several cards have at once */
    Map reported;   /* arrivals, by host, slot and position, since a card has several ids */
} MoveSearch;

static Key id_key(const Placement *placement)
{
    return (Key){{placement->card.type}, {placement->card.id}};
}

static Key slot_key(const Placement *placement)
{
    return (Key){{placement->card.type, (uintptr_t)placement->host}, {placement->card.slot}};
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
    return FIRST_DIFFERENCE(
        ORDER_OF(a->card.type, b->card.type), str_compare(a->card.id, b->card.id),
        ORDER_OF(a->host->is_dated, b->host->is_dated),
        ORDER_OF(time_of(a, a->first), time_of(b, b->first)),
        str_compare(a->host->name, b->host->name), ORDER_OF(a->first, b->first));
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
    if (!from->card.slot || !to->card.slot)
        return false;
    return from->card.lacks_domain || to->card.lacks_domain
               ? !str_equal(strchr(from->card.slot, ':'), strchr(to->card.slot, ':'))
               : !str_equal(from->card.slot, to->card.slot);
}

static void link_placements(MoveSearch *search, const Placements *placements, Gaps *gaps)
{
    Placements sorted = *placements;
    VECTOR_CLONE(search->arena, sorted);
    VECTOR_SORT(sorted, by_id_and_time);
    for (size_t i = 1; i < sorted.count; i++) {
        Placement *from = sorted.items[i - 1], *to = sorted.items[i];
        if (from->card.type != to->card.type || !str_equal(from->card.id, to->card.id) ||
            from->host->is_dated != to->host->is_dated)
            continue;
        if (!ends_before(search, from, to)) {
            map_mark(search->arena, &search->shared_ids, id_key(to));
            if (query_covers_host(search->query, from->host) ||
                query_covers_host(search->query, to->host))
                gaps_add(search->result_arena, gaps, GAP_ID_SHARED, to->card.id);
        } else if (has_moved(from, to)) {
            map_put(search->arena, &search->origins, pointer_key(to), from);
        }
    }
}

static bool identifies_one_card(const MoveSearch *search, const Placement *placement)
{
    return placement && !map_get(&search->shared_ids, id_key(placement));
}

static Episode *add_episode(MoveSearch *search, const Placement *placement, Rule rule,
                            Message message, Part part)
{
    Arena *arena = search->result_arena;
    Policy *policy = search->query->policy;
    Findings own = {0};
    findings_add(search->arena, &own, rule, message, &part)->direction = DIRECTION_NEITHER;
    policy->host = host_latest(placement->host)->name;
    policy_apply(search->arena, policy, &own, 0);
    Finding finding = finding_copy(arena, own.items);
    Episode *episode = VECTOR_PUSH(arena, search->episodes);
    *episode = (Episode){placement->host, arena_copy(arena, &finding, sizeof finding),
                         .began = placement->first, .devices = 1, .places = finding.places};
    return episode;
}

/* Returns true only the first time for each card, which may have several ids. */
static bool mark_arrival(MoveSearch *search, const Placement *placement)
{
    return map_mark(search->arena, &search->reported,
                    (Key){{(uintptr_t)placement->host, placement->first},
                          {str_or(placement->card.slot, placement->card.id)}});
}

/* The card came from `origin`, or took the place of `replaced`, or both. */
static void add_arrival(MoveSearch *search, const Placement *placement, const Placement *origin,
                        const Placement *replaced)
{
    const HistoryQuery *query = search->query;
    bool is_asked = query_covers_host(query, placement->host) ||
                    (origin && query_covers_host(query, origin->host));
    if (!mark_arrival(search, placement) || !is_asked)
        return;
    const CardId *card = &placement->card, *named = origin && !card->device ? &origin->card : card;
    Message message = !origin                           ? MESSAGE_CARD_REPLACED
                      : origin->host == placement->host ? MESSAGE_CARD_CHANGED_SLOT
                                                        : MESSAGE_CARD_CHANGED_HOST;
    Episode *episode = add_episode(
        search, placement, origin ? RULE_CARD_MOVED : RULE_CARD_REPLACED, message,
        (Part){PART_CARD, named->platform, named->device, .address = card->slot, .uuid = card->id});
    episode->places.count = card->slot != NULL;
    episode->former_id = replaced ? replaced->card.id : NULL;
    strings_add(search->result_arena, &episode->ids, card->id);
    if (origin)
        episode->from = (PreviousSlot){
            origin->host, arena_string(search->result_arena, origin->card.slot), origin->last};
}

static const Placement *origin_of(const MoveSearch *search, const Placement *placement)
{
    const Placement *origin = map_get(&search->origins, pointer_key(placement));
    return identifies_one_card(search, origin) ? origin : NULL;
}

typedef struct {
    const Placement *from, *to;
} SlotChange;
typedef VECTOR(SlotChange) SlotChanges;

static int by_former_slot(const void *left, const void *right)
{
    const SlotChange *a = left, *b = right;
    return str_compare(a->from->card.slot, b->from->card.slot);
}

/* A new bridge or disk gives the cards behind it other bus numbers, and keeps their order. */
static bool is_renumbering(SlotChanges *changes)
{
    bool has_several = false;
    VECTOR_SORT(*changes, by_former_slot);
    for (size_t i = 1; i < changes->count; i++) {
        const SlotChange *change = &changes->items[i];
        if (by_former_slot(change - 1, change) == 0)
            continue;
        if (str_compare(change[-1].to->card.slot, change->to->card.slot) >= 0)
            return false;
        has_several = true;
    }
    return has_several;
}

/* The placements of one report are adjacent. */
static void find_renumberings(MoveSearch *search, const Placements *placements)
{
    SlotChanges changes = {0};
    for (size_t i = 0; i < placements->count; i++) {
        const Placement *placement = placements->items[i], *origin = origin_of(search, placement),
                        *next = i + 1 < placements->count ? placements->items[i + 1] : NULL;
        if (origin && origin->host == placement->host)
            *VECTOR_PUSH(search->arena, changes) = (SlotChange){origin, placement};
        if (next && next->host == placement->host && next->first == placement->first)
            continue;
        if (is_renumbering(&changes)) {
            FOR_EACH (const SlotChange, change, changes)
                mark_arrival(search, change->to);
            if (query_covers_host(search->query, placement->host))
                add_episode(search, placement, RULE_CARDS_RENUMBERED, MESSAGE_CARDS_RENUMBERED,
                            whole_host);
        }
        changes.count = 0;
    }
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
        if (placement->card.slot && identifies_one_card(search, slot->latest) &&
            !str_equal(slot->latest->card.id, placement->card.id))
            previous[i] = slot->latest;
        slot->latest = placement;
    }
    for (size_t i = 0; i < placements->count; i++)
        if (((const Slot *)map_get(&slots, slot_key(placements->items[i])))->is_partitioned)
            previous[i] = NULL;
    return previous;
}

/* New hardware has a finding of its own, which covers all its cards. */
static bool came_with_new_host(const Placement *former, const Placement *placement)
{
    const Record *records = placement->host->records.items;
    return is_other_hardware(records[former->last].identity, records[placement->first].identity);
}

static int by_host_and_time(const void *left, const void *right)
{
    const Episode *a = left, *b = right;
    return FIRST_DIFFERENCE(str_compare(a->host->name, b->host->name),
                            ORDER_OF(a->began, b->began));
}

Episodes find_moves(Arena *arena, const Hosts *hosts, ReportInterval timing,
                    const HistoryQuery *query, Gaps *gaps)
{
    Arena scratch = {0};
    MoveSearch search = {&scratch, arena, query, .timing = timing};
    Placements placements = {0};
    FOR_EACH (const Host *const, host, *hosts)
        find_placements(&scratch, *host, query->policy, &placements);
    link_placements(&search, &placements, gaps);
    const Placement **previous = find_replaced(&search, &placements);
    /* The order matters, since only the first finding about each arrival is reported. */
    find_renumberings(&search, &placements);
    for (size_t i = 0; i < placements.count; i++)
        if (origin_of(&search, placements.items[i]))
            add_arrival(&search, placements.items[i], origin_of(&search, placements.items[i]),
                        previous[i]);
    for (size_t i = 0; i < placements.count; i++)
        if (previous[i] && identifies_one_card(&search, placements.items[i]) &&
            !came_with_new_host(previous[i], placements.items[i]))
            add_arrival(&search, placements.items[i], NULL, previous[i]);
    arena_free(&scratch);
    VECTOR_SORT(search.episodes, by_host_and_time);
    return search.episodes;
}
