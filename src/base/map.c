/* A hash table with open addressing, and the tally that is built on it. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"

struct MapEntry {
    uint64_t hash;
    const Key *key; /* NULL for a single number, since no two numbers have one hash */
    void *value;    /* NULL in a free entry */
};

static bool is_single_number(const Key *key)
{
    return !key->numbers[1] && !key->numbers[2] && !key->texts[0] && !key->texts[1] &&
           !key->texts[2];
}

static uint64_t hash_key(const Key *key)
{
    uint64_t hash = hash_number(key->numbers[1] + (key->numbers[2] << 7), key->numbers[0]);
    for (size_t i = 0; i < COUNT_OF(key->texts); i++)
        hash = key->texts[i] ? hash_string(hash + i, key->texts[i]) : hash;
    return hash;
}

static bool has_key(const MapEntry *entry, const Key *key)
{
    if (!entry->key)
        return is_single_number(key);
    for (size_t i = 0; i < COUNT_OF(key->texts); i++)
        if (!str_equal(entry->key->texts[i], key->texts[i]))
            return false;
    return memcmp(entry->key->numbers, key->numbers, sizeof key->numbers) == 0;
}

/* The key's entry or else a free one. With a NULL key it is always a free one. */
static MapEntry *find_entry(const Map *map, uint64_t hash, const Key *key)
{
    for (size_t mask = map->capacity - 1, slot = (size_t)hash & mask;; slot = (slot + 1) & mask) {
        MapEntry *entry = &map->entries[slot];
        if (!entry->value || (key && entry->hash == hash && has_key(entry, key)))
            return entry;
    }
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
    larger.count = map->count;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value)
            *find_entry(&larger, map->entries[i].hash, NULL) = map->entries[i];
    *map = larger;
}

static const Key *copy_key(Arena *arena, const Key *key)
{
    Key *copy = arena_copy(arena, key, sizeof *key);
    for (size_t i = 0; i < COUNT_OF(key->texts); i++)
        copy->texts[i] = arena_string(arena, key->texts[i]);
    return copy;
}

/* The caller must give a new entry its value. */
static MapEntry *find_or_add_entry(Arena *arena, Map *map, const Key *key)
{
    if (map->count >= map->capacity / 4 * 3)
        grow(arena, map);
    uint64_t hash = hash_key(key);
    MapEntry *entry = find_entry(map, hash, key);
    if (!entry->value) {
        *entry = (MapEntry){hash, is_single_number(key) ? NULL : copy_key(arena, key), NULL};
        map->count++;
    }
    return entry;
}

void *map_get(const Map *map, Key key)
{
    return map->count ? find_entry(map, hash_key(&key), &key)->value : NULL;
}

void map_put(Arena *arena, Map *map, Key key, const void *value)
{
    find_or_add_entry(arena, map, &key)->value = (void *)value;
}

bool map_mark(Arena *arena, Map *map, Key key)
{
    size_t count_before = map->count;
    map_put(arena, map, key, "");
    return map->count > count_before;
}

void *map_get_or_add(Arena *arena, Map *map, Key key, size_t size)
{
    MapEntry *entry = find_or_add_entry(arena, map, &key);
    if (!entry->value)
        entry->value = arena_alloc(arena, size);
    return entry->value;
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
    static const size_t quarters[] = {
        [AT_LEAST_HALF] = 2, [MORE_THAN_HALF] = 2, [THREE_QUARTERS] = 3, [UNANIMOUS] = 4};
    return 4 * votes >= quarters[quorum] * voters + (quorum == MORE_THAN_HALF);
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
