#include "fleet/card_builds.h"

#include "base/hash.h"
#include "base/str.h"
#include "diff/compare_cards.h"
#include "fleet/card_counts.h"
#include "model/bus.h"

static const PropertyId sizes[] = {CARD_link_width, CARD_bar_size};

typedef VECTOR(const Value *) Values;

/* The hosts that have one number of cards of one model. Their slots may differ by design, so the
 * widest links are voted on together, then the second widest, and so on. */
typedef struct {
    size_t cards;
    Values *ranks[COUNT_OF(sizes)]; /* for each size, `cards` ballot boxes */
} CardBuild;

typedef struct {
    const BusCard *card;
    const Value *value;
    size_t company; /* hosts with this value in this slot */
} Reading;
typedef VECTOR(Reading) Readings;

static size_t count_of_model(const Report *report, uint64_t model)
{
    size_t count = 0;
    FOR_EACH (const BusCard, card, report->cards)
        count += card_model_key(card) == model;
    return count;
}

static uint64_t slot_key(const BusCard *card, PropertyId id)
{
    return hash_string(
        hash_number(hash_number(card_model_key(card), id), answers_number(&card->answers, id, 0)),
        bus_card_address(card));
}

static int largest_first(const void *left, const void *right)
{
    return ORDER_OF((*(const Value *const *)right)->number, (*(const Value *const *)left)->number);
}

static void add_build(CardBuilds *builds, Arena *scratch, const Report *report, uint64_t key)
{
    Arena *arena = builds->arena;
    size_t cards = count_of_model(report, key);
    CardBuild *build = map_obtain(arena, &builds->by_key, hash_number(key, cards), sizeof *build);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Values own = {0};
        FOR_EACH (const BusCard, card, report->cards) {
            if (card_model_key(card) != key || !answers_value(&card->answers, sizes[i]))
                continue;
            *VECTOR_PUSH(scratch, own) = card->answers.of[sizes[i]];
            ++*(size_t *)map_obtain(arena, &builds->slots, slot_key(card, sizes[i]),
                                    sizeof(size_t));
        }
        VECTOR_SORT(own, largest_first);
        if (!build->ranks[i])
            build->ranks[i] = ARENA_ARRAY(arena, Values, cards);
        /* With one card's value unknown, the ranks of the others are too. */
        for (size_t rank = 0; own.count == cards && rank < cards; rank++)
            *VECTOR_PUSH(arena, build->ranks[i][rank]) = own.items[rank];
    }
    build->cards = cards;
    card_counts_add(arena, map_obtain(arena, &builds->counts_by_model, key, sizeof(CardCounts)),
                    cards);
}

void card_builds_add(CardBuilds *builds, Arena *scratch, const Report *report)
{
    Map seen = {0};
    FOR_EACH (const BusCard, card, report->cards)
        if (map_mark(scratch, &seen, card_model_key(card)))
            add_build(builds, scratch, report, card_model_key(card));
}

void card_builds_conclude(CardBuilds *builds)
{
    for (size_t entry = 0; entry < builds->by_key.capacity; entry++) {
        const CardBuild *build = builds->by_key.entries[entry].value;
        for (size_t i = 0; build && i < COUNT_OF(sizes); i++)
            for (size_t rank = 0; rank < build->cards; rank++)
                VECTOR_SORT(build->ranks[i][rank], largest_first);
    }
}

bool has_fewer_cards(const CardBuilds *builds, const Report *report, const BusCard *card)
{
    uint64_t key = card_model_key(card);
    size_t cards = count_of_model(report, key);
    return cards <
           card_counts_expect(map_get(&builds->counts_by_model, key), cards, builds->are_alike)
               ->cards;
}

/* The sizes that most such hosts reach, largest first. A number of cards that few hosts have is
 * more likely an accident than a design, so those are held against their kind. */
static Values usual_sizes(Arena *arena, const CardBuilds *builds, uint64_t key, size_t cards,
                          size_t size)
{
    const CardCount *kind =
        card_counts_expect(map_get(&builds->counts_by_model, key), cards, false);
    const CardBuild *build = map_get(&builds->by_key, hash_number(key, kind->cards));
    Values usual = {0};
    for (size_t rank = 0; rank < build->cards; rank++) {
        const Values *votes = &build->ranks[size][rank];
        if (votes->count)
            *VECTOR_PUSH(arena, usual) = votes->items[(votes->count - 1) / 2];
    }
    return usual;
}

static int most_usual_first(const void *left, const void *right)
{
    const Reading *a = left, *b = right;
    return a->company != b->company
               ? ORDER_OF(b->company, a->company)
               : str_compare(bus_card_address(a->card), bus_card_address(b->card));
}

/* Strikes out the largest size that the reading reaches, if there is one. */
static bool claim(Values *usual, const Reading *reading)
{
    FOR_EACH (const Value *, size, *usual) {
        if (*size && (*size)->number <= reading->value->number) {
            *size = NULL;
            return true;
        }
    }
    return false;
}

/* The cards that reach none of the usual sizes, each with the least that is left over. Of two equal
 * cards it is the one whose slot gives more on other hosts. */
static Readings find_shortfalls(Arena *arena, const CardBuilds *builds, const Report *report,
                                uint64_t key, size_t size)
{
    Values usual = usual_sizes(arena, builds, key, count_of_model(report, key), size);
    Readings readings = {0}, lesser = {0};
    FOR_EACH (const BusCard, card, report->cards)
        if (card_model_key(card) == key && answers_value(&card->answers, sizes[size]))
            *VECTOR_PUSH(arena, readings) =
                (Reading){card, card->answers.of[sizes[size]],
                          *(const size_t *)map_get(&builds->slots, slot_key(card, sizes[size]))};
    VECTOR_SORT(readings, most_usual_first);
    FOR_EACH (const Reading, reading, readings)
        if (!claim(&usual, reading))
            *VECTOR_PUSH(arena, lesser) = *reading;
    size_t kept = 0;
    while (usual.count && kept < lesser.count)
        if (usual.items[--usual.count])
            lesser.items[kept++].value = usual.items[usual.count];
    lesser.count = kept;
    return lesser;
}

static void add_shortfall(Arena *arena, Findings *findings, const Listings *listings,
                          const Reading *shortfall, PropertyId id, const Policy *policy)
{
    Answers usual = {0};
    usual.of[id] = shortfall->value;
    Findings own = compare_card(arena, &usual, shortfall->card, listings, policy);
    FOR_EACH (const Finding, finding, own)
        if (finding->severity != SEVERITY_INFO)
            *VECTOR_PUSH(arena, *findings) = *finding;
}

void find_lesser_cards(Arena *arena, Findings *findings, const CardBuilds *builds,
                       const Report *report, const Policy *policy)
{
    Map seen = {0};
    Listings listings = {0};
    FOR_EACH (const BusCard, card, report->cards) {
        if (!map_mark(arena, &seen, card_model_key(card)))
            continue;
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            Readings lesser = find_shortfalls(arena, builds, report, card_model_key(card), i);
            if (lesser.count && !listings.count)
                listings = report_all_listings(arena, report);
            FOR_EACH (const Reading, shortfall, lesser)
                add_shortfall(arena, findings, &listings, shortfall, sizes[i], policy);
        }
    }
}
