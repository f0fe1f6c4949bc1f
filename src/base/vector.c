#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

void *vector_make_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count >= *capacity) {
        *capacity = count ? count * 2 : 1;
        void *larger = arena_alloc_raw(arena, *capacity * size);
        items = count ? memcpy(larger, items, count * size) : larger;
    }
    memset((char *)items + count * size, 0, size);
    return items;
}

void vector_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}

void strings_add(Arena *arena, Strings *strings, const char *text)
{
    *VECTOR_PUSH(arena, *strings) = text;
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

const char *strings_join(Arena *arena, const Strings *strings, size_t most)
{
    Text joined = {0};
    for (size_t i = 0; i < SMALLER(strings->count, most); i++)
        text_printf(&joined, "%s%s", i ? ", " : "", strings->items[i]);
    if (strings->count > most)
        text_printf(&joined, " and %zu more", strings->count - most);
    return text_finish(&joined, arena);
}

const char *strings_join_with(Arena *arena, const Strings *strings, const char *separator)
{
    Text whole = {0};
    for (size_t i = 0; i < strings->count; i++)
        text_printf(&whole, "%s%s", i ? separator : "", strings->items[i]);
    return text_finish(&whole, arena);
}
