/* Finds the files that a pattern such as "kernels/?.cl" names. glob(3) is not on Windows. */
#include <errno.h>
#include <string.h>

#include "base/str.h"
#include "input/input.h"
#include "os/file.h"
#include "os/text.h"

enum { MAX_NAMES_SEEN = 200000 };

typedef struct {
    Arena *arena;
    const char *base; /* empty, or with a final slash */
    const char *ending;
    Strings *paths;
    Map visited; /* so that a symbolic link cannot lead in a circle */
    size_t names_seen;
    Error *error;
} Search;

static const char *locate(const Search *search, const char *path)
{
    return arena_printf(search->arena, "%s%s", search->base, path);
}

static bool search_in(Search *search, const char *folder, const char *pattern);

/* Goes on from a name that fits, with the rest of the pattern. */
static bool follow(Search *search, const char *path, const char *rest)
{
    FileKind kind = file_kind(locate(search, path));
    if (kind == FILE_FOLDER)
        return search_in(search, arena_printf(search->arena, "%s/", path), rest);
    /* A broken link is listed, so that reading it gives an error. */
    if (!*rest && (kind != FILE_ABSENT || file_link_target(search->arena, locate(search, path))))
        strings_add(search->arena, search->paths, path);
    return true;
}

static bool follow_matches(Search *search, const char *folder, const char *name, const char *rest)
{
    const char *place = locate(search, arena_printf(search->arena, "%s.", folder));
    Strings entries = {0};
    if (!file_list_folder(search->arena, place, &entries))
        return FAIL(search->error, "cannot list the folder '%s': %s", *folder ? folder : ".",
                    strerror(errno));
    search->names_seen += entries.count;
    if (search->names_seen > MAX_NAMES_SEEN)
        return FAIL(search->error, "the search is over the limit of %d names", MAX_NAMES_SEEN);
    FOR_EACH (const char *, entry, entries) {
        const char *own = str_basename(*entry);
        if (*own != '.' && pattern_matches(name, own) &&
            !follow(search, arena_printf(search->arena, "%s%s", folder, own), rest))
            return false;
    }
    return true;
}

/* `folder` is empty, or ends with a slash. */
static bool search_in(Search *search, const char *folder, const char *pattern)
{
    Arena *arena = search->arena;
    if (!*pattern)
        pattern = arena_printf(arena, "**/*%s", search->ending);
    const char *name = arena_substring(arena, pattern, strcspn(pattern, "/")),
               *rest = pattern + strlen(name);
    rest += strspn(rest, "/");
    if (!strpbrk(name, "*?"))
        return follow(search, arena_printf(arena, "%s%s", folder, name), rest);
    Key visit = {{file_identity(locate(search, arena_printf(arena, "%s.", folder)))}, {pattern}};
    if (!map_mark(arena, &search->visited, visit))
        return true;
    if (!str_equal(name, "**"))
        return follow_matches(search, folder, name, rest);
    return search_in(search, folder, rest) && follow_matches(search, folder, "*", pattern);
}

bool list_matching_files(Arena *arena, const char *folder, const char *pattern, const char *ending,
                         Strings *paths, Error *error)
{
    enum { MAX_PATTERN_LENGTH = 4096 };
    bool is_absolute = path_is_absolute(pattern);
    Search search = {arena, is_absolute ? "" : arena_printf(arena, "%s/", folder), ending, paths,
                     .error = error};
    if (strlen(pattern) > MAX_PATTERN_LENGTH)
        return FAIL(error, "a path may have at most %d bytes", MAX_PATTERN_LENGTH);
    /* A plain name is listed even if it is missing, so that reading it says why. */
    FileKind kind = file_kind(locate(&search, pattern));
    if (kind != FILE_FOLDER && (kind != FILE_ABSENT || !strpbrk(pattern, "*?"))) {
        strings_add(arena, paths, pattern);
        return true;
    }
    size_t earlier = paths->count, root = strspn(pattern, "/");
    return search_in(&search, root ? "/" : "", pattern + root) &&
           (paths->count > earlier ||
            (kind == FILE_FOLDER ? FAIL(error, "the folder holds no %s file", ending)
                                 : FAIL(error, "no file fits this pattern")));
}
