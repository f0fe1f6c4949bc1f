#include "history/nameless.h"

#include <string.h>

#include "base/hash.h"
#include "base/map.h"
#include "base/str.h"
#include "os/clock.h"

#define SEPARATORS "/-_. "
#define UNNAMED "unnamed"

static Strings without_common_folder(Arena *arena, const Strings *paths)
{
    const char *first = paths->items[0];
    size_t shared = (size_t)(str_basename(first) - first);
    for (size_t i = 1; i < paths->count; i++)
        while (shared && (first[shared - 1] != '/' || strncmp(first, paths->items[i], shared) != 0))
            shared--;
    Strings rest = {ARENA_ARRAY(arena, const char *, paths->count), paths->count, paths->count};
    for (size_t i = 0; i < paths->count; i++)
        rest.items[i] = paths->items[i] + shared;
    return rest;
}

/* If all lie in folders and have one name, as in a/clinfo and b/clinfo, cuts it off and returns it.
 */
static const char *cut_common_name(Arena *arena, Strings *paths)
{
    const char *name = str_basename(paths->items[0]);
    for (size_t i = 0; i < paths->count; i++)
        if (!strchr(paths->items[i], '/') || !str_equal(str_basename(paths->items[i]), name))
            return NULL;
    for (size_t i = 0; i < paths->count; i++)
        paths->items[i] =
            arena_substring(arena, paths->items[i], strlen(paths->items[i]) - strlen(name) - 1);
    return name;
}

/* The length of the 2026-12-01 or 20261201 that starts here, with any time after a T; or 0. */
static size_t date_length(Arena *arena, const char *text)
{
    enum { UNDASHED_LENGTH = 8 };
    size_t length = strspn(text, DIGITS) == UNDASHED_LENGTH ? UNDASHED_LENGTH : DATE_LENGTH;
    if (!str_starts(text, "20") ||
        !timestamp_is_date(length == DATE_LENGTH
                               ? arena_printf(arena, "%.10s", text)
                               : arena_printf(arena, "%.4s-%.2s-%.2s", text, text + 4, text + 6)))
        return 0;
    bool has_time = text[length] == 'T' && is_digit(text[length + 1]);
    return length + (has_time ? strspn(text + length, DIGITS "T:Z") : 0);
}

/* "gpu-1" of "gpu-1/2026-12-01" or of "20261201_gpu-1". NULL if the path holds no date. */
static const char *without_date(Arena *arena, const char *path)
{
    for (const char *at = path; *at; at++) {
        size_t length = at > path && is_digit(at[-1]) ? 0 : date_length(arena, at);
        if (!length)
            continue;
        const char *tail = at + length + strspn(at + length, SEPARATORS);
        while (!*tail && at > path && strchr(SEPARATORS, at[-1]))
            at--;
        return arena_printf(arena, "%.*s%s", (int)(at - path), path, tail);
    }
    return NULL;
}

static Strings names_in(Arena *arena, const Strings *paths)
{
    Strings undated = {0}, last_parts = {ARENA_ARRAY(arena, const char *, paths->count),
                                         paths->count, paths->count};
    for (size_t i = 0; i < paths->count; i++) {
        const char *name = without_date(arena, paths->items[i]);
        if (name && *name)
            strings_add(arena, &undated, name);
        last_parts.items[i] = str_basename(paths->items[i]);
    }
    return undated.count && undated.count == paths->count ? undated : last_parts;
}

/* Whether a name is that of a known host, or comes from two paths. */
static bool any_repeats(Arena *arena, const Strings *names, const Strings *paths,
                        const Strings *named)
{
    Map names_seen = {0}, paths_seen = {0};
    for (size_t i = 0; i < named->count; i++)
        map_mark(arena, &names_seen, hash_string(0, named->items[i]));
    for (size_t i = 0; i < names->count; i++)
        if (map_mark(arena, &paths_seen, hash_string(0, paths->items[i])) &&
            !map_mark(arena, &names_seen, hash_string(0, names->items[i])))
            return true;
    return false;
}

HostGuess guess_hosts(Arena *arena, const Strings *paths, const Strings *named, const char *asked)
{
    Strings own = without_common_folder(arena, paths);
    const char *common_name = NULL;
    for (const char *name; (name = cut_common_name(arena, &own));)
        common_name = name;
    HostGuess guess = {.hosts = names_in(arena, &own)};
    if (any_repeats(arena, &guess.hosts, &own, named) || (named->count > 1 && !common_name)) {
        guess.assumption =
            arena_printf(arena, "each is taken to be of the host in its path, such as '%s'",
                         guess.hosts.items[0]);
        return guess;
    }
    const char *host = str_or(common_name, named->count ? named->items[0] : str_or(asked, UNNAMED));
    for (size_t i = 0; i < guess.hosts.count; i++)
        guess.hosts.items[i] = host;
    guess.assumption = arena_printf(arena, "all of them are taken to be of one host, '%s'", host);
    return guess;
}
