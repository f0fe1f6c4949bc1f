#include "diff/card_pairing.h"

#include "base/hash.h"
#include "base/map.h"
#include "model/bus.h"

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
        CardsWithId *found = map_get_or_add(arena, &index, key_of(card, id), sizeof *found);
        *found = (CardsWithId){card, found->count + 1};
    }
    return index;
}

static bool take(Arena *arena, Map *taken, const Card *card)
{
    return map_mark(arena, taken, hash_number(0, (uintptr_t)card));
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
        CardQueue *queue = map_get_or_add(arena, &queues, card_model_key(card), sizeof *queue);
        *VECTOR_PUSH(arena, queue->cards) = card;
    }
    FOR_EACH (CardPair, pair, *pairs) {
        CardQueue *queue = map_get(&queues, card_model_key(pair->before));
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
            const CardsWithId *was = map_get(&earlier, key), *is = map_get(&later, key);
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
