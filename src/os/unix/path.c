#include "os/path.h"

const char *path_from_user(Arena *arena, const char *typed)
{
    (void)arena;
    return typed;
}

bool path_is_absolute(const char *path)
{
    return *path == '/';
}
