#include "history/moves.h"

#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "history/stays.h"

typedef struct {
    Arena *arena;
    const Question *question;
    Rhythm rhythm;
    Events *events;
    Map origins;    /* for a stay, the one from which its card moved there */
    Map shared_ids; /* those that several cards have at once */
    Map told;       /* arrivals, by host, slot and position, since a card has several ids */
} Search;

static uint64_t id_key(const Stay *stay)
{
    return hash_string(stay->kind, stay->id);
}

static uint64_t slot_key(const Stay *stay)
{
    return hash_string(hash_number(stay->kind, (uintptr_t)stay->host), stay->slot);
}

/* Undated hosts are taken to report in step. */
static int64_t moment(const Stay *stay, size_t position)
{
    return stay->host->is_dated ? stay->host->records.items[position].seconds : (int64_t)position;
}

static int by_id_and_time(const void *left, const void *right)
{
    const Stay *a = *(Stay *const *)left, *b = *(Stay *const *)right;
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

static bool ends_before(const Search *search, const Stay *earlier, const Stay *later)
{
    if (earlier->host == later->host)
        return earlier->last < later->first;
    /* Hosts report one after another, and what one round of reports shows was so at once. */
    int64_t round = later->host->is_dated ? search->rhythm.interval / 24 : 0;
    return moment(earlier, earlier->last) + round < moment(later, later->first);
}

/* Two hosts that were never seen without the card may be one host under two names, or two that were
 * given one id. */
static bool has_moved(const Stay *from, const Stay *to)
{
    if (from->host != to->host)
        return from->was_absent_after || to->was_absent_before;
    if (!from->slot || !to->slot)
        return false;
    return from->lacks_domain || to->lacks_domain
               ? !str_equal(strchr(from->slot, ':'), strchr(to->slot, ':'))
               : !str_equal(from->slot, to->slot);
}

static void link_stays(Search *search, const Stays *stays, Gaps *gaps)
{
    Stays sorted = *stays;
    VECTOR_UNSHARE(search->arena, sorted);
    VECTOR_SORT(sorted, by_id_and_time);
    for (size_t i = 1; i < sorted.count; i++) {
        Stay *from = sorted.items[i - 1], *to = sorted.items[i];
        if (id_key(from) != id_key(to) || from->host->is_dated != to->host->is_dated)
            continue;
        if (!ends_before(search, from, to)) {
            map_mark(search->arena, &search->shared_ids, id_key(to));
            if (question_covers_host(search->question, from->host) ||
                question_covers_host(search->question, to->host))
                gaps_add(search->events->arena, gaps, GAP_ID_SHARED, to->id);
        } else if (has_moved(from, to)) {
            map_put(search->arena, &search->origins, hash_number(0, (uintptr_t)to), from);
        }
    }
}

static bool tells_one_card(const Search *search, const Stay *stay)
{
    return stay && !map_get(&search->shared_ids, id_key(stay));
}

static Finding finding_of_arrival(const Search *search, const Stay *stay, const Stay *origin)
{
    Findings findings = {0};
    Finding *finding =
        findings_add(search->arena, &findings, origin ? RULE_CARD_MOVED : RULE_CARD_REPLACED, "%s",
                     !origin                      ? "another card is in the slot"
                     : origin->host == stay->host ? "a card is at another address"
                                                  : "a card came from another host");
    const Stay *named = origin && !stay->device ? origin : stay;
    finding->direction = DIRECTION_NEITHER;
    finding->platform = named->platform;
    finding->device = named->device;
    finding->uuid = stay->id;
    if (stay->slot)
        strings_add(search->arena, &finding->places, stay->slot);
    return *finding;
}

/* The card came from `origin`, or took the place of `former`, or both. */
static void tell_arrival(Search *search, const Stay *stay, const Stay *origin, const Stay *former)
{
    const Question *question = search->question;
    uint64_t key =
        hash_string(hash_number((uintptr_t)stay->host, stay->first), str_or(stay->slot, stay->id));
    bool is_asked = question_covers_host(question, stay->host) ||
                    (origin && question_covers_host(question, origin->host));
    if (!map_mark(search->arena, &search->told, key) || !is_asked ||
        !question_covers_record(question, &stay->host->records.items[stay->first]))
        return;
    Finding finding = finding_of_arrival(search, stay, origin);
    Episode episode = {.host = stay->host,
                       .began = stay->first,
                       .places = finding.places,
                       .former_id = former ? former->id : NULL};
    strings_add(search->arena, &episode.ids, stay->id);
    if (origin)
        episode.from = (Whence){origin->host, origin->slot, origin->last};
    question->policy->host = stay->host->name;
    policy_apply(search->arena, question->policy, &(Findings){&finding, 1, 1}, 0);
    event_add_episode(search->events->arena, events_find(search->events, &finding, false), &episode,
                      &(HostChanges){0});
}

typedef struct {
    const Stay *tenant; /* the latest */
    bool is_divided;    /* it has held several ids at once, as a partitioned card does */
} Slot;

/* For each stay, that of the other card which was in its slot last, or NULL. */
static const Stay **find_formers(const Search *search, const Stays *stays)
{
    const Stay **formers = ARENA_ARRAY(search->arena, const Stay *, stays->count);
    Map slots = {0};
    for (size_t i = 0; i < stays->count; i++) {
        const Stay *stay = stays->items[i];
        Slot *slot = map_obtain(search->arena, &slots, slot_key(stay), sizeof *slot);
        slot->is_divided |= slot->tenant && !ends_before(search, slot->tenant, stay);
        if (stay->slot && tells_one_card(search, slot->tenant) &&
            !str_equal(slot->tenant->id, stay->id))
            formers[i] = slot->tenant;
        slot->tenant = stay;
    }
    for (size_t i = 0; i < stays->count; i++)
        if (((const Slot *)map_get(&slots, slot_key(stays->items[i])))->is_divided)
            formers[i] = NULL;
    return formers;
}

void find_moves(const Archive *archive, Rhythm rhythm, const Question *question, Events *events,
                Gaps *gaps)
{
    Arena arena = {0};
    Search search = {.arena = &arena, .question = question, .rhythm = rhythm, .events = events};
    Stays stays = {0};
    for (size_t i = 0; i < archive->hosts.count; i++)
        find_stays(&arena, archive->hosts.items[i], question->policy, &stays);
    link_stays(&search, &stays, gaps);
    const Stay **formers = find_formers(&search, &stays);
    /* Moves go first: a card that any of its ids shows to have moved is no mere replacement. */
    for (size_t i = 0; i < stays.count; i++) {
        const Stay *origin = map_get(&search.origins, hash_number(0, (uintptr_t)stays.items[i]));
        if (tells_one_card(&search, origin))
            tell_arrival(&search, stays.items[i], origin, formers[i]);
    }
    for (size_t i = 0; i < stays.count; i++)
        if (formers[i] && tells_one_card(&search, stays.items[i]))
            tell_arrival(&search, stays.items[i], NULL, formers[i]);
    arena_free(&arena);
}
