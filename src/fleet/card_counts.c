#include "fleet/card_counts.h"

#include "base/hash.h"

CardCount *card_counts_find(const CardCounts *all, size_t cards)
{
    FOR_EACH (CardCount, count, all->counts)
        if (count->cards == cards)
            return count;
    return NULL;
}

CardCount *card_counts_add(Arena *arena, CardCounts *all, size_t cards)
{
    CardCount *count = card_counts_find(all, cards);
    if (!count)
        count = VECTOR_PUSH(arena, all->counts);
    count->cards = cards;
    count->hosts++;
    all->hosts++;
    return count;
}

void card_count_add_address(Arena *arena, CardCount *count, const char *address)
{
    size_t *hosts =
        map_obtain(arena, &count->hosts_by_address, hash_string(0, address), sizeof *hosts);
    if ((*hosts)++ == 0)
        strings_add(arena, &count->addresses, arena_string(arena, address));
}

/* In a tie, more cards are the norm. */
static const CardCount *commoner(const CardCount *a, const CardCount *b)
{
    return a && (a->hosts != b->hosts ? a->hosts > b->hosts : a->cards > b->cards) ? a : b;
}

bool card_count_is_odd(size_t cards)
{
    return cards >= 5 && cards % 2;
}

/* Whether its hosts look like those of `full` with a card or two gone, and are too few beside them
 * to be a kind of their own. */
static bool is_just_under(const CardCount *count, const CardCount *full)
{
    if (card_count_is_odd(count->cards) && count->cards + 1 == full->cards)
        return full->hosts >= count->hosts;
    bool is_close = count->cards < full->cards &&
                    (count->cards + 1 == full->cards || 4 * count->cards >= 3 * full->cards);
    bool holds_its_own = (count->hosts >= 3 && 2 * count->hosts > full->hosts) ||
                         (count->hosts >= 10 && 5 * count->hosts >= full->hosts);
    return is_close && !holds_its_own && full->hosts >= LARGER(count->hosts, 2);
}

static bool is_a_kind(const CardCounts *all, const CardCount *count, const CardCount *commonest)
{
    /* No fault adds cards, so a few large nodes are as good as many. */
    if (count->hosts >= 3)
        return count->cards > commonest->cards || 20 * count->hosts >= all->hosts ||
               count == commonest;
    return count == commonest || (count->hosts == 2 && 4 * count->hosts >= all->hosts);
}

const CardCount *card_counts_expect(const CardCounts *all, size_t cards, bool are_alike)
{
    const CardCount *own = card_counts_find(all, cards), *commonest = own, *just_above = NULL,
                    *next_kind = NULL;
    FOR_EACH (const CardCount, count, all->counts) {
        commonest = commoner(commonest, count);
        if (is_just_under(own, count))
            just_above = commoner(just_above, count);
    }
    if (just_above)
        return just_above;
    if (are_alike)
        return commonest;
    FOR_EACH (const CardCount, count, all->counts)
        if (count->cards >= cards && is_a_kind(all, count, commonest) &&
            (!next_kind || count->cards < next_kind->cards))
            next_kind = count;
    return next_kind ? next_kind : commonest;
}

Strings card_count_usual_addresses(Arena *arena, const CardCount *count)
{
    Strings usual = {0};
    for (size_t i = 0; i < count->addresses.count; i++) {
        const size_t *hosts =
            map_get(&count->hosts_by_address, hash_string(0, count->addresses.items[i]));
        if (2 * *hosts > count->hosts)
            strings_add(arena, &usual, count->addresses.items[i]);
    }
    return usual;
}
