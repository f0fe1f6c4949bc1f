/* A hash table with open addressing. */
#include "base/map.h"

static MapEntry *find_entry(const Map *map, uint64_t hash)
{
    size_t mask = map->capacity - 1, slot = (size_t)(hash & mask);
    while (map->entries[slot].value && map->entries[slot].hash != hash)
        slot = (slot + 1) & mask;
    return &map->entries[slot];
}

Map map_with_capacity(Arena *arena, size_t count)
{
    Map map = {.capacity = 16};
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
            *find_entry(&larger, map->entries[i].hash) = map->entries[i];
    *map = larger;
}

void *map_get(const Map *map, uint64_t hash)
{
    return map->count ? find_entry(map, hash)->value : NULL;
}

void map_put(Arena *arena, Map *map, uint64_t hash, void *value)
{
    if (map->count >= map->capacity / 4 * 3)
        grow(arena, map);
    MapEntry *entry = find_entry(map, hash);
    map->count += !entry->value;
    *entry = (MapEntry){hash, value};
}

bool map_mark(Arena *arena, Map *map, uint64_t hash)
{
    static char mark;
    size_t count_before = map->count;
    map_put(arena, map, hash, &mark);
    return map->count > count_before;
}

void *map_get_or_add(Arena *arena, Map *map, uint64_t hash, size_t size)
{
    void *value = map_get(map, hash);
    if (!value) {
        value = arena_alloc(arena, size);
        map_put(arena, map, hash, value);
    }
    return value;
}

size_t map_position(Arena *arena, Map *map, uint64_t hash, size_t *count)
{
    size_t *ordinal = map_get_or_add(arena, map, hash, sizeof *ordinal);
    if (*ordinal == 0)
        *ordinal = ++*count;
    return *ordinal - 1;
}

bool map_find_position(const Map *map, uint64_t hash, size_t *position)
{
    const size_t *ordinal = map_get(map, hash);
    if (ordinal)
        *position = *ordinal - 1;
    return ordinal != NULL;
}
