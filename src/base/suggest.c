#include "base/suggest.h"

#include <string.h>

#include "base/str.h"

enum { MAX_NAME_LENGTH = 96 };

/* Edits that turn one name into the other; swapping two neighbours counts as one. */
static size_t edit_distance(const char *from, const char *to)
{
    size_t rows = strnlen(from, MAX_NAME_LENGTH), columns = strnlen(to, MAX_NAME_LENGTH);
    size_t costs[3][MAX_NAME_LENGTH + 1] = {{0}};
    for (size_t j = 0; j <= columns; j++)
        costs[0][j] = j;
    for (size_t i = 1; i <= rows; i++) {
        size_t *row = costs[i % 3];
        const size_t *above = costs[(i + 2) % 3], *two_above = costs[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= columns; j++) {
            size_t replace = above[j - 1] + (to_lower(from[i - 1]) != to_lower(to[j - 1]));
            size_t insert = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(replace, insert);
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return costs[rows % 3][columns];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    if (!candidate)
        return;
    size_t distance = edit_distance(suggestion->typed, candidate);
    /* People leave off the end of a long name: "global_mem" is nearer to it than edits say. */
    if (strlen(suggestion->typed) >= 4 && str_starts(candidate, suggestion->typed))
        distance = (distance + 3) / 4;
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = candidate;
        suggestion->distance = distance;
    }
}

const char *suggestion_if_close(const Suggestion *suggestion)
{
    size_t allowed = strlen(suggestion->typed) < 6 ? 1 : 2;
    return suggestion->distance <= allowed ? suggestion->nearest : NULL;
}

const char *suggest_among(Arena *arena, const char *typed, const char *const *names, size_t count)
{
    Suggestion suggestion = {.typed = typed};
    Strings all = {0};
    for (size_t i = 0; i < count; i++) {
        suggestion_offer(&suggestion, names[i]);
        strings_add(arena, &all, names[i]);
    }
    const char *close = suggestion_if_close(&suggestion);
    if (close)
        return arena_printf(arena, "; did you mean '%s'?", close);
    return arena_printf(arena, "; expected one of %s", strings_join(arena, &all, count));
}
