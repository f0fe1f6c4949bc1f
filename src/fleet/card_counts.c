#include "fleet/card_counts.h"

#include "base/hash.h"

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
        map_get_or_add(arena, &count->hosts_by_address, hash_string(0, address), sizeof *hosts);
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
            map_get(&count->hosts_by_address, hash_string(0, count->addresses.items[i]));
        if (2 * *hosts > count->hosts)
            strings_add(arena, &usual, count->addresses.items[i]);
    }
    return usual;
}
