/* Inside the program, the parts of a path are joined by slashes on every system. */
#ifndef CLREPORT_OS_PATH_H
#define CLREPORT_OS_PATH_H

#include <stdbool.h>

#include "base/arena.h"

/* A path as the user typed it, in that form. */
const char *path_from_user(Arena *arena, const char *typed);

bool path_is_absolute(const char *path);

#endif
