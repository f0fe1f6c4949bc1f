/* How many cards a host should have, and with which links and BARs. */
#include "base/str.h"
#include "fleet/internal.h"

DeviceCount *device_counts_find(const DeviceCounts *all, size_t cards)
{
    FOR_EACH (DeviceCount, count, all->counts)
        if (count->cards == cards)
            return count;
    return NULL;
}

DeviceCount *device_counts_add(Arena *arena, DeviceCounts *all, size_t cards)
{
    DeviceCount *count = device_counts_find(all, cards);
    if (!count)
        count = VECTOR_PUSH(arena, all->counts);
    count->cards = cards;
    count->hosts++;
    all->hosts++;
    return count;
}

void device_count_add_address(Arena *arena, DeviceCount *count, const char *address)
{
    size_t *hosts =
        map_get_or_add(arena, &count->hosts_by_address, text_key(address), sizeof *hosts);
    if ((*hosts)++ == 0)
        strings_add(arena, &count->addresses, arena_string(arena, address));
}

/* In a tie, more cards are the norm. */
static const DeviceCount *commoner(const DeviceCount *a, const DeviceCount *b)
{
    return a && (a->hosts != b->hosts ? a->hosts > b->hosts : a->cards > b->cards) ? a : b;
}

bool device_count_is_odd(size_t cards)
{
    return cards >= 5 && cards % 2;
}

/* Whether its hosts look like those of `full` with a card or two gone, and are too few beside them
 * to be a kind of their own. */
static bool is_just_under(const DeviceCount *count, const DeviceCount *full)
{
    if (device_count_is_odd(count->cards) && count->cards + 1 == full->cards)
        return full->hosts >= count->hosts;
    bool is_close = count->cards < full->cards &&
                    (count->cards + 1 == full->cards || 4 * count->cards >= 3 * full->cards);
    bool holds_its_own = (count->hosts >= 3 && 2 * count->hosts > full->hosts) ||
                         (count->hosts >= 10 && 5 * count->hosts >= full->hosts);
    return is_close && !holds_its_own && full->hosts >= MAX(count->hosts, 2);
}

static bool is_a_kind(const DeviceCounts *all, const DeviceCount *count,
                      const DeviceCount *commonest)
{
    /* No fault adds cards, so a few large nodes are as good as many. */
    if (count->hosts >= 3)
        return count->cards > commonest->cards || 20 * count->hosts >= all->hosts ||
               count == commonest;
    return count == commonest || (count->hosts == 2 && 4 * count->hosts >= all->hosts);
}

const DeviceCount *device_counts_expect(const DeviceCounts *all, size_t cards, bool are_alike)
{
    const DeviceCount *own = device_counts_find(all, cards), *commonest = own, *just_above = NULL,
                      *next_kind = NULL;
    FOR_EACH (const DeviceCount, count, all->counts) {
        commonest = commoner(commonest, count);
        if (is_just_under(own, count))
            just_above = commoner(just_above, count);
    }
    if (just_above)
        return just_above;
    if (are_alike)
        return commonest;
    FOR_EACH (const DeviceCount, count, all->counts)
        if (count->cards >= cards && is_a_kind(all, count, commonest) &&
            (!next_kind || count->cards < next_kind->cards))
            next_kind = count;
    return next_kind ? next_kind : commonest;
}

Strings device_count_usual_addresses(Arena *arena, const DeviceCount *count)
{
    Strings usual = {0};
    for (size_t i = 0; i < count->addresses.count; i++) {
        const size_t *hosts =
            map_get(&count->hosts_by_address, text_key(count->addresses.items[i]));
        if (2 * *hosts > count->hosts)
            strings_add(arena, &usual, count->addresses.items[i]);
    }
    return usual;
}

static const PropertyId size_facts[] = {CARD_link_width, CARD_bar_size};

typedef VECTOR(const Value *) Values;

/* The hosts that have one number of cards of one model. Their slots may differ by design, so the
 * widest links are voted on together, then the second widest, and so on. */
struct CardLayout {
    size_t cards;
    Values
        *ranks[COUNT_OF(size_facts)]; /* for each fact, the votes for each of the `cards` ranks */
};

typedef struct {
    const Card *card;
    const Value *value;
    size_t hosts; /* hosts with this value in this slot */
} CardSize;
typedef VECTOR(CardSize) CardSizes;

static size_t count_of_model(const Report *report, uint64_t model)
{
    size_t count = 0;
    FOR_EACH (const Card, card, report->cards)
        count += card_model_key(card) == model;
    return count;
}

static Key slot_key(const Card *card, PropertyId id)
{
    return (Key){{card_model_key(card), id, answers_number(&card->answers, id, 0)},
                 {card_address(card)}};
}

static int largest_first(const void *left, const void *right)
{
    return ORDER_OF((*(const Value *const *)right)->number, (*(const Value *const *)left)->number);
}

static void add_layout(CardLayouts *layouts, Arena *scratch, const Report *report, uint64_t key)
{
    Arena *arena = layouts->arena;
    size_t cards = count_of_model(report, key);
    CardLayout *layout =
        map_get_or_add(arena, &layouts->by_key, (Key){.numbers = {key, cards}}, sizeof *layout);
    for (size_t i = 0; i < COUNT_OF(size_facts); i++) {
        Values own = {0};
        FOR_EACH (const Card, card, report->cards) {
            if (card_model_key(card) != key || !answers_value(&card->answers, size_facts[i]))
                continue;
            *VECTOR_PUSH(scratch, own) = card->answers.of[size_facts[i]];
            ++*(size_t *)map_get_or_add(arena, &layouts->slots, slot_key(card, size_facts[i]),
                                        sizeof(size_t));
        }
        VECTOR_SORT(own, largest_first);
        if (!layout->ranks[i])
            layout->ranks[i] = ARENA_ARRAY(arena, Values, cards);
        /* With one card's value unknown, the ranks of the others are too. */
        for (size_t rank = 0; own.count == cards && rank < cards; rank++)
            *VECTOR_PUSH(arena, layout->ranks[i][rank]) = own.items[rank];
    }
    if (layout->cards == 0)
        *VECTOR_PUSH(arena, layouts->all) = layout;
    layout->cards = cards;
    device_counts_add(
        arena,
        map_get_or_add(arena, &layouts->counts_by_model, number_key(key), sizeof(DeviceCounts)),
        cards);
}

void card_layouts_add(CardLayouts *layouts, Arena *scratch, const Report *report)
{
    Map seen = {0};
    FOR_EACH (const Card, card, report->cards)
        if (map_mark(scratch, &seen, number_key(card_model_key(card))))
            add_layout(layouts, scratch, report, card_model_key(card));
}

void card_layouts_finish(CardLayouts *layouts)
{
    FOR_EACH (CardLayout *, each, layouts->all) {
        const CardLayout *layout = *each;
        for (size_t i = 0; i < COUNT_OF(size_facts); i++)
            for (size_t rank = 0; rank < layout->cards; rank++)
                VECTOR_SORT(layout->ranks[i][rank], largest_first);
    }
}

bool has_fewer_cards(const CardLayouts *layouts, const Report *report, const Card *card)
{
    uint64_t key = card_model_key(card);
    size_t cards = count_of_model(report, key);
    return cards < device_counts_expect(map_get(&layouts->counts_by_model, number_key(key)), cards,
                                        layouts->are_alike)
                       ->cards;
}

/* The sizes that most such hosts reach, largest first. A number of cards that few hosts have is
 * more likely an accident than a design, so those are held against their kind. */
static Values usual_sizes(Arena *arena, const CardLayouts *layouts, uint64_t key, size_t cards,
                          size_t size)
{
    const DeviceCount *kind =
        device_counts_expect(map_get(&layouts->counts_by_model, number_key(key)), cards, false);
    const CardLayout *layout = map_get(&layouts->by_key, (Key){.numbers = {key, kind->cards}});
    Values usual = {0};
    for (size_t rank = 0; rank < layout->cards; rank++) {
        const Values *votes = &layout->ranks[size][rank];
        if (votes->count)
            *VECTOR_PUSH(arena, usual) = votes->items[(votes->count - 1) / 2];
    }
    return usual;
}

static int most_usual_first(const void *left, const void *right)
{
    const CardSize *a = left, *b = right;
    return a->hosts != b->hosts ? ORDER_OF(b->hosts, a->hosts)
                                : str_compare(card_address(a->card), card_address(b->card));
}

/* Strikes out the largest size that the reading reaches, if there is one. */
static bool claim(Values *usual, const CardSize *reading)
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
static CardSizes find_shortfalls(Arena *arena, const CardLayouts *layouts, const Report *report,
                                 uint64_t key, size_t size)
{
    Values usual = usual_sizes(arena, layouts, key, count_of_model(report, key), size);
    CardSizes readings = {0}, lesser = {0};
    FOR_EACH (const Card, card, report->cards)
        if (card_model_key(card) == key && answers_value(&card->answers, size_facts[size]))
            *VECTOR_PUSH(arena, readings) = (CardSize){
                card, card->answers.of[size_facts[size]],
                *(const size_t *)map_get(&layouts->slots, slot_key(card, size_facts[size]))};
    VECTOR_SORT(readings, most_usual_first);
    FOR_EACH (const CardSize, reading, readings)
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
                          const CardSize *shortfall, PropertyId id, const Policy *policy)
{
    Answers usual = {0};
    usual.of[id] = shortfall->value;
    Findings own = compare_card(arena, &usual, shortfall->card, listings, policy);
    FOR_EACH (const Finding, finding, own)
        if (finding->severity != SEVERITY_INFO)
            *VECTOR_PUSH(arena, *findings) = *finding;
}

void find_degraded_cards(Arena *arena, Findings *findings, const CardLayouts *layouts,
                         const Report *report, const Policy *policy)
{
    Map seen = {0};
    Listings listings = {0};
    FOR_EACH (const Card, card, report->cards) {
        if (!map_mark(arena, &seen, number_key(card_model_key(card))))
            continue;
        for (size_t i = 0; i < COUNT_OF(size_facts); i++) {
            CardSizes lesser = find_shortfalls(arena, layouts, report, card_model_key(card), i);
            if (lesser.count && !listings.count)
                listings = report_all_listings(arena, report);
            FOR_EACH (const CardSize, shortfall, lesser)
                add_shortfall(arena, findings, &listings, shortfall, size_facts[i], policy);
        }
    }
}
