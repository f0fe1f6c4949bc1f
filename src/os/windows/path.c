#include "os/path.h"

#include <string.h>

#include "base/str.h"

const char *path_from_user(Arena *arena, const char *typed)
{
    /* "E:" is the current folder of that drive, but "E:/name" would be in its root. */
    bool is_drive = is_letter(*typed) && str_equal(typed + 1, ":");
    char *path = arena_printf(arena, "%s%s", typed, is_drive ? "." : "");
    for (char *backslash = path; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    return path;
}

bool path_is_absolute(const char *path)
{
    return *path == '/' || (is_letter(*path) && path[1] == ':');
}
