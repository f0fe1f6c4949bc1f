/* Growable arrays in an arena. A zeroed vector is empty. Growing moves the items, so keep no
 * pointer to one across a push. */
#ifndef CLREPORT_BASE_VECTOR_H
#define CLREPORT_BASE_VECTOR_H

#include "base/map.h"

#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Appends a zeroed item and yields a pointer to it. Evaluates `vector` more than once. */
#define VECTOR_PUSH(arena, vector)                                                                 \
    ((vector).items = vector_reserve(arena, (vector).items, (vector).count, &(vector).capacity,    \
                                     sizeof *(vector).items),                                      \
     &(vector).items[(vector).count++])

/* Yields a pointer to the item for a Key, and appends a zeroed item if the key is new. `index`
 * points to a Map that starts zeroed and belongs to the vector. */
#define VECTOR_GET_OR_ADD(arena, vector, index, ...)                                               \
    ((vector).items = vector_reserve(arena, (vector).items, (vector).count, &(vector).capacity,    \
                                     sizeof *(vector).items),                                      \
     &(vector).items[map_position(arena, index, __VA_ARGS__, &(vector).count)])

/* Copies the items, so that a vector that was copied by assignment no longer shares them. */
#define VECTOR_CLONE(arena, vector)                                                                \
    ((vector).capacity = (vector).count,                                                           \
     (vector).items = (vector).count ? arena_copy(arena, (vector).items,                           \
                                                  (vector).count * sizeof *(vector).items)         \
                                     : NULL)

#define VECTOR_SORT(vector, compare)                                                               \
    vector_sort((vector).items, (vector).count, sizeof *(vector).items, compare)

#define FOR_EACH(Type, item, vector)                                                               \
    for (Type *item = (vector).items; item && item < (vector).items + (vector).count; item++)

/* For comparison functions: the first of these orders that is not 0. */
#define FIRST_DIFFERENCE(...)                                                                      \
    first_nonzero((const int[]){__VA_ARGS__}, COUNT_OF(((const int[]){__VA_ARGS__})))
int first_nonzero(const int *orders, size_t count);

/* Keeps the items for which the condition holds, in their order. */
#define VECTOR_FILTER(Type, item, vector, condition)                                               \
    do {                                                                                           \
        size_t kept_ = 0;                                                                          \
        FOR_EACH (Type, item, vector)                                                              \
            if (condition)                                                                         \
                (vector).items[kept_++] = *item;                                                   \
        (vector).count = kept_;                                                                    \
    } while (0)

typedef VECTOR(const char *) Strings;

void *vector_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t size);
void vector_sort(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *));

void strings_add(Arena *arena, Strings *strings, const char *text);
void strings_append(Arena *arena, Strings *strings, const Strings *more);
Strings strings_copy(Arena *arena, const Strings *strings); /* with copies of the texts */
uint64_t strings_hash(uint64_t seed, const Strings *strings);
/* For a list whose repeats come in a row, as the same pointer. */
void strings_add_unless_last(Arena *arena, Strings *strings, const char *text);
void strings_sort_unique(Strings *strings);

/* "a, b, c and 7 more", with at most `limit` strings written out. */
const char *strings_join(Arena *arena, const Strings *strings, size_t limit);
const char *strings_join_with(Arena *arena, const Strings *strings, const char *separator);

#endif
