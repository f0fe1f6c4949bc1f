/* A hash table with open addressing, and the tally that is built on it. */

#include "base/hash.h"
#include "base/str.h"

struct MapEntry {
    uint64_t hash;
    void *value; /* NULL in a free entry */
};

/* A single number needs only hash_mix, which is reversible, so no two numbers have one hash. */
static uint64_t hash_key(const Key *key)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(key->texts); i++) {
        hash = hash_mix(hash + key->numbers[i]);
        hash = key->texts[i] ? hash_string(hash + i, key->texts[i]) : hash;
    }
    return hash;
}

static const Key *key_at(const Map *map, size_t slot)
{
    return map->keys ? map->keys[slot] : NULL;
}

static bool keys_equal(const Key *key, const Key *stored)
{
    for (size_t i = 0; stored && i < COUNT_OF(key->texts); i++)
        if (key->numbers[i] != stored->numbers[i] || !str_equal(key->texts[i], stored->texts[i]))
            return false;
    return stored;
}

/* The key's slot, or else a free one. */
static inline size_t find_slot(const Map *map, uint64_t hash, const Key *key)
{
    size_t mask = map->capacity - 1, slot = (size_t)hash & mask;
    while (map->entries[slot].value &&
           (map->entries[slot].hash != hash ||
            !(key ? keys_equal(key, key_at(map, slot)) : !key_at(map, slot))))
        slot = (slot + 1) & mask;
    return slot;
}

static void fill_slot(Arena *arena, Map *map, size_t slot, MapEntry entry, const Key *key)
{
    if (key && !map->keys)
        map->keys = ARENA_ARRAY(arena, const Key *, map->capacity);
    if (key)
        map->keys[slot] = key;
    map->entries[slot] = entry;
    map->count++;
}

Map map_with_capacity(Arena *arena, size_t count)
{
    Map map = {.capacity = 8};
    while (map.capacity / 4 * 3 <= count)
        map.capacity *= 2;
    map.entries = ARENA_ARRAY(arena, MapEntry, map.capacity);
    return map;
}

static void grow(Arena *arena, Map *map)
{
    Map larger = map_with_capacity(arena, map->count);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value)
            fill_slot(arena, &larger, find_slot(&larger, map->entries[i].hash, key_at(map, i)),
                      map->entries[i], key_at(map, i));
    *map = larger;
}

static const Key *copy_key(Arena *arena, const Key *key)
{
    Key *copy = arena_copy(arena, key, sizeof *key);
    for (size_t i = 0; i < COUNT_OF(key->texts); i++)
        copy->texts[i] = arena_string(arena, key->texts[i]);
    return copy;
}

void *map_find_number(const Map *map, uint64_t number)
{
    return map->count ? map->entries[find_slot(map, hash_mix(number), NULL)].value : NULL;
}

void *map_find_key(const Map *map, const Key *key)
{
    return map->count ? map->entries[find_slot(map, hash_key(key), key)].value : NULL;
}

void **map_slot(Arena *arena, Map *map, uint64_t number, const Key *key)
{
    if (map->count >= map->capacity / 4 * 3)
        grow(arena, map);
    uint64_t hash = key ? hash_key(key) : hash_mix(number);
    size_t slot = find_slot(map, hash, key);
    if (!map->entries[slot].value)
        fill_slot(arena, map, slot, (MapEntry){hash, NULL}, key ? copy_key(arena, key) : NULL);
    return &map->entries[slot].value;
}

size_t map_position(Arena *arena, Map *map, Key key, size_t *count)
{
    size_t *ordinal = map_get_or_add(arena, map, key, sizeof *ordinal);
    if (*ordinal == 0)
        *ordinal = ++*count;
    return *ordinal - 1;
}

bool map_find_position(const Map *map, Key key, size_t *position)
{
    const size_t *ordinal = map_get(map, key);
    if (ordinal)
        *position = *ordinal - 1;
    return ordinal != NULL;
}

bool quorum_reached(Quorum quorum, size_t votes, size_t voters)
{
    static const size_t percent[] = {
        [ONE_TWENTIETH] = 5,   [ONE_FIFTH] = 20,      [ONE_QUARTER] = 25, [AT_LEAST_HALF] = 50,
        [MORE_THAN_HALF] = 50, [THREE_QUARTERS] = 75, [UNANIMOUS] = 100,
    };
    return 100 * votes >= percent[quorum] * voters + (quorum == MORE_THAN_HALF);
}

size_t tally_add(Arena *arena, Tally *tally, Key key, size_t votes)
{
    size_t *total = map_get_or_add(arena, &tally->votes, key, sizeof *total);
    return *total += votes;
}

size_t tally_of(const Tally *tally, Key key)
{
    const size_t *total = map_get(&tally->votes, key);
    return total ? *total : 0;
}

bool tally_reaches(const Tally *tally, Key key, Quorum quorum, size_t voters)
{
    return quorum_reached(quorum, tally_of(tally, key), voters);
}
