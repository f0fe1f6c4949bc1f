/* Hash tables in an arena, and tallies, which count votes by key. */
#ifndef CLREPORT_BASE_MAP_H
#define CLREPORT_BASE_MAP_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

/* Two keys are equal if all their numbers and texts are. Unused members stay zero. */
typedef struct {
    uint64_t numbers[3];
    const char *texts[3];
} Key;

static inline Key number_key(uint64_t number)
{
    return (Key){.numbers = {number}};
}

static inline Key pointer_key(const void *pointer)
{
    return number_key((uintptr_t)pointer);
}

static inline Key text_key(const char *text)
{
    return (Key){.texts = {text}};
}

typedef struct MapEntry MapEntry;

/* A zeroed Map is empty. It copies its keys, with their texts, and borrows its values. */
typedef struct {
    MapEntry *entries;
    const Key **keys; /* of each entry; NULL for a single number, which its hash identifies */
    size_t count, capacity;
} Map;

/* An empty map that takes this many entries without growing. */
Map map_with_capacity(Arena *arena, size_t count);

/* The inline functions below are made of these. They pass a key of one number as that number, since
 * building the struct would take longer than the search. map_slot then gets a NULL `key`, and its
 * caller must fill a slot that holds NULL. */
void *map_find_number(const Map *map, uint64_t number);
void *map_find_key(const Map *map, const Key *key);
void **map_slot(Arena *arena, Map *map, uint64_t number, const Key *key);

static inline bool is_one_number(const Key *key)
{
    return !key->numbers[1] && !key->numbers[2] && !key->texts[0] && !key->texts[1] &&
           !key->texts[2];
}

static inline void *map_get(const Map *map, Key key) /* or NULL */
{
    return is_one_number(&key) ? map_find_number(map, key.numbers[0]) : map_find_key(map, &key);
}

/* Adds or replaces. The value must not be NULL. */
static inline void map_put(Arena *arena, Map *map, Key key, const void *value)
{
    *map_slot(arena, map, key.numbers[0], is_one_number(&key) ? NULL : &key) = (void *)value;
}

/* Uses the map as a set, and returns true the first time that a key is given. */
static inline bool map_mark(Arena *arena, Map *map, Key key)
{
    size_t count_before = map->count;
    map_put(arena, map, key, "");
    return map->count > count_before;
}

/* The value for a key, which is made as `size` zeroed bytes if there is none yet. */
static inline void *map_get_or_add(Arena *arena, Map *map, Key key, size_t size)
{
    void *value = map_get(map, key);
    if (!value)
        map_put(arena, map, key, value = arena_alloc(arena, size));
    return value;
}

/* Numbers keys in the order of their first use: a new one gets `*count`, which then goes up. */
size_t map_position(Arena *arena, Map *map, Key key, size_t *count);

/* The number that map_position gave a key, if it gave one. */
bool map_find_position(const Map *map, Key key, size_t *position);

/* The share of the voters that a vote needs. */
typedef enum {
    ONE_TWENTIETH,
    ONE_FIFTH,
    ONE_QUARTER,
    AT_LEAST_HALF,
    MORE_THAN_HALF,
    THREE_QUARTERS,
    UNANIMOUS,
} Quorum;

bool quorum_reached(Quorum quorum, size_t votes, size_t voters);

/* A zeroed Tally has no votes. */
typedef struct {
    Map votes;
} Tally;

/* Returns the key's new number of votes. */
size_t tally_add(Arena *arena, Tally *tally, Key key, size_t votes);
size_t tally_of(const Tally *tally, Key key);
bool tally_reaches(const Tally *tally, Key key, Quorum quorum, size_t voters);

#endif
