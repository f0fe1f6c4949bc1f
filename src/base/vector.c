/* Growable arrays, and lists of strings. */
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/text.h"
#include "base/vector.h"

void *vector_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count >= *capacity) {
        *capacity = count ? count * 2 : 1;
        void *larger = arena_alloc_raw(arena, *capacity * size);
        items = count ? memcpy(larger, items, count * size) : larger;
    }
    memset((char *)items + count * size, 0, size);
    return items;
}

typedef struct {
    const char *item;
    int (*compare)(const void *, const void *);
} SortEntry;

static int compare_stably(const void *left, const void *right)
{
    const SortEntry *a = left, *b = right;
    int order = a->compare(a->item, b->item);
    return order ? order : ORDER_OF(a->item, b->item);
}

/* The sort is stable. qsort orders equal items differently in each C library, and outputs must be
 * the same everywhere. */
void vector_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count < 2)
        return;
    SortEntry *order = memory_resize(NULL, count * sizeof *order);
    char *unsorted = memcpy(memory_resize(NULL, count * size), items, count * size);
    for (size_t i = 0; i < count; i++)
        order[i] = (SortEntry){unsorted + i * size, compare};
    qsort(order, count, sizeof *order, compare_stably);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)items + i * size, order[i].item, size);
    free(unsorted);
    free(order);
}

void strings_add(Arena *arena, Strings *strings, const char *text)
{
    *VECTOR_PUSH(arena, *strings) = text;
}

void strings_add_unless_last(Arena *arena, Strings *strings, const char *text)
{
    if (!strings->count || strings->items[strings->count - 1] != text)
        strings_add(arena, strings, text);
}

void strings_append(Arena *arena, Strings *strings, const Strings *more)
{
    FOR_EACH (const char *, text, *more)
        strings_add(arena, strings, *text);
}

Strings strings_copy(Arena *arena, const Strings *strings)
{
    Strings copy = *strings;
    VECTOR_CLONE(arena, copy);
    FOR_EACH (const char *, text, copy)
        *text = arena_string(arena, *text);
    return copy;
}

uint64_t strings_hash(uint64_t seed, const Strings *strings)
{
    FOR_EACH (const char *, text, *strings)
        seed = hash_string(seed, *text);
    return seed;
}

int first_nonzero(const int *orders, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void strings_sort_unique(Strings *strings)
{
    VECTOR_SORT(*strings, compare_strings);
    size_t kept = 0;
    for (size_t i = 0; i < strings->count; i++)
        if (kept == 0 || strcmp(strings->items[kept - 1], strings->items[i]) != 0)
            strings->items[kept++] = strings->items[i];
    strings->count = kept;
}

const char *strings_join_with(Arena *arena, const Strings *strings, const char *separator)
{
    Text joined = {0};
    for (size_t i = 0; i < strings->count; i++) {
        text_add(&joined, i ? separator : "");
        text_add(&joined, strings->items[i]);
    }
    return text_finish(&joined, arena);
}

const char *strings_join(Arena *arena, const Strings *strings, size_t limit)
{
    Strings shown = {.items = strings->items, .count = MIN(strings->count, limit)};
    const char *joined = strings_join_with(arena, &shown, ", ");
    size_t rest = strings->count - shown.count;
    return rest ? arena_printf(arena, "%s and %zu more", joined, rest) : joined;
}
