#include "os/path.h"

#include <string.h>

#include "base/str.h"

const char *path_from_user(Arena *arena, const char *typed)
{
    char *path = arena_string(arena, typed);
    for (char *backslash = path; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    return path;
}

bool path_is_absolute(const char *path)
{
    return *path == '/' || (is_letter(*path) && path[1] == ':');
}
