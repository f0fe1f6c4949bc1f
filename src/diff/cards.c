/* Pairs and compares the cards on the bus, and finds the card of a lost device. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "diff/internal.h"
#include "doctor/doctor.h"

uint64_t card_model_key(const Card *card)
{
    return hash_number(hash_number(0, card_vendor(card)),
                       answers_number(&card->answers, CARD_device_id, 0));
}

/* The card's model together with one fact, or 0 if it lacks that fact. */
static uint64_t key_of(const Card *card, PropertyId id)
{
    const Value *value = answers_value(&card->answers, id);
    return value ? hash_number(card_model_key(card), value->core_hash) : 0;
}

typedef struct {
    const Card *card;
    size_t count;
} CardsWithId;

static Map index_cards(Arena *arena, const Report *report, PropertyId id)
{
    Map index = {0};
    FOR_EACH (const Card, card, report->cards) {
        if (!key_of(card, id))
            continue;
        CardsWithId *found =
            map_get_or_add(arena, &index, number_key(key_of(card, id)), sizeof *found);
        *found = (CardsWithId){card, found->count + 1};
    }
    return index;
}

static bool take(Arena *arena, Map *taken, const Card *card)
{
    return map_mark(arena, taken, pointer_key(card));
}

/* The cards of one model, of which those before `next` are taken. */
typedef struct {
    VECTOR(const Card *) cards;
    size_t next;
} CardQueue;

/* A card that moved and has no serial, or a baseline from a host with other slots. */
static void guess_by_model(Arena *arena, CardPairs *pairs, const Report *after, Map *taken)
{
    Map queues = {0};
    FOR_EACH (const Card, card, after->cards) {
        CardQueue *queue =
            map_get_or_add(arena, &queues, number_key(card_model_key(card)), sizeof *queue);
        *VECTOR_PUSH(arena, queue->cards) = card;
    }
    FOR_EACH (CardPair, pair, *pairs) {
        CardQueue *queue = map_get(&queues, number_key(card_model_key(pair->before)));
        while (!pair->after && queue && queue->next < queue->cards.count) {
            const Card *card = queue->cards.items[queue->next++];
            if (take(arena, taken, card))
                *pair = (CardPair){pair->before, card, true};
        }
    }
}

static bool has_ids(const Card *card)
{
    return card_vendor(card) && answers_value(&card->answers, CARD_device_id);
}

/* An id that could not be read does not make it another card. */
static void pair_by_address_alone(Arena *arena, CardPair *pair, const Report *after, Map *taken)
{
    const Card *card = pair->after ? NULL : report_card_at(after, card_address(pair->before));
    if (card && !(has_ids(card) && has_ids(pair->before)) && take(arena, taken, card))
        pair->after = card;
}

CardPairs pair_cards(Arena *arena, const Report *before, const Report *after)
{
    static const PropertyId surest_first[] = {CARD_uuid, CARD_unique_id, CARD_serial, CARD_address};
    CardPairs pairs = {0};
    Map taken = {0};
    FOR_EACH (const Card, card, before->cards)
        VECTOR_PUSH(arena, pairs)->before = card;
    for (size_t i = 0; i < COUNT_OF(surest_first); i++) {
        Map earlier = index_cards(arena, before, surest_first[i]),
            later = index_cards(arena, after, surest_first[i]);
        FOR_EACH (CardPair, pair, pairs) {
            uint64_t key = key_of(pair->before, surest_first[i]);
            const CardsWithId *was = map_get(&earlier, number_key(key)),
                              *is = map_get(&later, number_key(key));
            /* Two chips on one board share its serial, which then tells neither. */
            if (!pair->after && was && is && was->count == 1 && is->count == 1 &&
                take(arena, &taken, is->card))
                pair->after = is->card;
        }
    }
    FOR_EACH (CardPair, pair, pairs)
        pair_by_address_alone(arena, pair, after, &taken);
    guess_by_model(arena, &pairs, after, &taken);
    return pairs;
}

/* With neither member set, it cannot be told. */
typedef struct {
    const Card *card;
    bool has_left;
} Whereabouts;

static bool is_of_its_vendor(const Listing *listing, const Card *card)
{
    return card_vendor(card) == device_card_vendor(listing->device);
}

/* Devices that give no address are tied to no one card, so any card that changed may be theirs. */
static Whereabouts follow_card(const Listing *lost, const CardPairs *cards)
{
    FOR_EACH (const CardPair, pair, *cards)
        if (pair->before == lost->device->card)
            return (Whereabouts){pair->after, !pair->after};
    Whereabouts found = {0};
    FOR_EACH (const CardPair, pair, *cards) {
        if (!is_of_its_vendor(lost, pair->before) || pair->before->is_offered == ANSWER_NO)
            continue;
        if (!pair->after)
            found.has_left = true;
        else if (pair->after->is_offered != ANSWER_YES)
            found.card = pair->after;
    }
    return found.card && found.has_left ? (Whereabouts){0} : found;
}

static bool has_card_of_its_vendor(const Report *report, const Listing *lost)
{
    FOR_EACH (const Card, card, report->cards)
        if (is_of_its_vendor(lost, card))
            return true;
    return false;
}

/* A sandbox shows devices and none of their cards. */
static bool hides_cards(const Report *report, const Listing *lost)
{
    if (has_card_of_its_vendor(report, lost))
        return false;
    FOR_EACH (const Platform, platform, report->platforms)
        FOR_EACH (const Device, device, platform->devices)
            if (device_card_vendor(device) == device_card_vendor(lost->device))
                return true;
    return false;
}

/* For a baseline without cards, where only the device's own answers say which card it was. */
static Whereabouts search_bus(const Listing *lost, const Report *after)
{
    const Card *in_slot = NULL, *idle = NULL;
    FOR_EACH (const Card, card, after->cards) {
        const char *uuid = answers_text(&card->answers, CARD_uuid);
        if (!is_of_its_vendor(lost, card))
            continue;
        if (uuid && str_equal(uuid, lost->unique_id))
            return (Whereabouts){.card = card};
        /* When a card drops out, the next one may be given its address. */
        bool is_successor = uuid && lost->unique_id && card->is_offered == ANSWER_YES;
        if (listing_is_in_slot(lost, card) && !is_successor &&
            (!in_slot || card->is_offered != ANSWER_YES))
            in_slot = card;
        if (card->is_offered != ANSWER_YES)
            idle = card;
    }
    if (!lost->address)
        return (Whereabouts){.card = idle};
    return (Whereabouts){in_slot, !in_slot && !hides_cards(after, lost)};
}

void explain_lost_device(Arena *arena, Finding *finding, const Listing *lost, const Report *before,
                         const Report *after, const CardPairs *cards)
{
    Whereabouts now = {0};
    if (after->knows_cards && device_card_vendor(lost->device))
        now = before->knows_cards ? follow_card(lost, cards) : search_bus(lost, after);
    /* Without cards on either side this may be a sandbox, which never shows any. */
    if (now.has_left && !before->knows_cards && !has_card_of_its_vendor(after, lost))
        explain_missing_device(arena, finding, after, lost, NULL);
    if (now.has_left && finding->cause)
        return;
    if (now.has_left) {
        finding->cause = LEFT_THE_BUS;
        finding->remedy = LEFT_THE_BUS_REMEDY;
        return;
    }
    explain_missing_device(arena, finding, after, lost, now.card);
    if (now.card)
        finding->cause = arena_printf(arena, "%s: %s",
                                      now.card->is_offered == ANSWER_YES
                                          ? "still on the bus, and offered as another device"
                                          : STILL_ON_THE_BUS,
                                      finding->cause);
}

void add_cause_of_casualty(Arena *arena, Finding *failure, const Finding *casualty,
                           const Driver *driver)
{
    const char *cause = casualty->cause;
    if (!cause || strstr(cause, driver_describe(arena, driver)) || strstr(cause, "not known"))
        return;
    bool was_known = !str_starts(failure->cause, "not known");
    failure->cause = arena_printf(arena, "%s%sits card: %s", was_known ? failure->cause : "",
                                  was_known ? "; " : "", cause);
    failure->remedy = was_known ? arena_printf(arena, "%s %s", casualty->remedy, failure->remedy)
                                : casualty->remedy;
}

typedef struct {
    const Listing *listing; /* the first that the policy covers, or NULL */
    bool is_left_out;       /* it has listings, and the policy covers none */
} Front;

static Front front_of(const Card *card, const Listings *listings, const Policy *policy)
{
    Front front = {0};
    FOR_EACH (const Listing, listing, *listings) {
        if (listing->device->card != card)
            continue;
        if (policy_may_cover(policy, listing->platform, listing->device))
            return (Front){.listing = listing};
        front.is_left_out = true;
    }
    return front;
}

static void name_card(Arena *arena, Finding *finding, const Card *card, const Listing *listing)
{
    if (listing)
        finding_set_device(arena, finding, listing);
    else
        finding->message =
            arena_printf(arena, "%s: %s", card_describe(arena, card), finding->message);
    /* A driver's idea of the address may lack the domain. */
    finding->places = (Strings){0};
    strings_add(arena, &finding->places, card_address(card));
}

static Findings attribute(Arena *arena, Findings findings, const Card *card, Front front)
{
    FOR_EACH (Finding, finding, findings)
        name_card(arena, finding, card, front.listing);
    return front.is_left_out ? (Findings){0} : findings;
}

Findings compare_card(Arena *arena, const Answers *peers, const Card *card,
                      const Listings *listings, const Policy *policy)
{
    return attribute(arena, compare_with_peers(arena, peers, &card->answers, NULL, policy), card,
                     front_of(card, listings, policy));
}

/* A card without a kernel driver is known to have none. */
static void note_one_sided_facts(Arena *arena, Gaps *gaps, const CardPair *pair)
{
    FOR_EACH_PROPERTY (property) {
        PropertyId id = property_id(property);
        if (property->scope == SCOPE_CARD && property_is_comparable(property) &&
            id != CARD_kernel_driver &&
            !pair->before->answers.of[id] != !pair->after->answers.of[id])
            gaps_add(arena, gaps, GAP_PROPERTIES_UNKNOWN, property_full_key(arena, property));
    }
}

/* A card that gave a device is told of with that device. */
static void note_departure(Arena *arena, Findings *findings, const Card *card)
{
    if (card->is_offered != ANSWER_NO)
        return;
    Finding *finding =
        findings_add(arena, findings, RULE_DEVICE_LOST, "%s, which no platform listed, is gone",
                     card_describe(arena, card));
    finding->severity = SEVERITY_WARNING;
    finding->cause = LEFT_THE_BUS;
    finding->remedy = LEFT_THE_BUS_REMEDY;
    strings_add(arena, &finding->places, card_address(card));
}

void compare_buses(Arena *arena, const Report *before, const Report *after, const CardPairs *pairs,
                   const Policy *policy, Findings *findings, Gaps *gaps)
{
    if (before->knows_cards != after->knows_cards && (before->cards.count || after->cards.count))
        gaps_add(arena, gaps, GAP_PROPERTIES_UNKNOWN, "cards");
    if (!after->knows_cards || pairs->count == 0)
        return;
    Listings old = report_all_listings(arena, before), now = report_all_listings(arena, after);
    Map earlier = listings_by_card(arena, &old), later = listings_by_card(arena, &now);
    FOR_EACH (const CardPair, pair, *pairs) {
        if (!pair->after) {
            note_departure(arena, findings, pair->before);
            continue;
        }
        if (pair->is_guess) {
            gaps_add(arena, gaps, GAP_PROPERTIES_UNKNOWN,
                     arena_printf(arena, "the card at %s", card_address(pair->before)));
            continue;
        }
        Front front = front_of(pair->after, listings_of_card(&later, pair->after), policy),
              former = front_of(pair->before, listings_of_card(&earlier, pair->before), policy);
        if (!front.listing && (former.listing || former.is_left_out))
            front = former;
        Findings own =
            compare_answers(arena, &pair->before->answers, &pair->after->answers, NULL, policy);
        compare_unknown_keys(arena, &own, pair->before->extra_answers, pair->after->extra_answers);
        own = attribute(arena, own, pair->after, front);
        FOR_EACH (const Finding, finding, own)
            *VECTOR_PUSH(arena, *findings) = *finding;
        note_one_sided_facts(arena, gaps, pair);
    }
}
