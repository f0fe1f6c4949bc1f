/* A hash table in an arena, from a 64-bit hash to a pointer. Two keys with one hash count as the
 * same key: at 64 bits that does not happen by chance. A zeroed Map is empty. */
#ifndef CLREPORT_BASE_MAP_H
#define CLREPORT_BASE_MAP_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

typedef struct {
    uint64_t hash;
    void *value;
} MapEntry;

typedef struct {
    MapEntry *entries;
    size_t count, capacity;
} Map;

/* An empty map that takes this many entries without growing. */
Map map_with_capacity(Arena *arena, size_t count);

void *map_get(const Map *map, uint64_t hash);

/* Adds or replaces. The value must not be NULL. */
void map_put(Arena *arena, Map *map, uint64_t hash, void *value);

/* Uses the map as a set: true the first time that a hash is given. */
bool map_mark(Arena *arena, Map *map, uint64_t hash);

/* The value for a hash, made as `size` zeroed bytes if there is none yet. */
void *map_get_or_add(Arena *arena, Map *map, uint64_t hash, size_t size);

/* Numbers hashes in the order of their coming: a new one gets `*count`, which then goes up. */
size_t map_position(Arena *arena, Map *map, uint64_t hash, size_t *count);
/* The number that map_position gave a hash, if it gave one. */
bool map_find_position(const Map *map, uint64_t hash, size_t *position);

#endif
