/* A private folder for a few short-lived files. */
#ifndef CLREPORT_OS_SCRATCH_H
#define CLREPORT_OS_SCRATCH_H

#include <stdbool.h>

#include "base/arena.h"

/* Its path, with a final slash. Both set errno on failure. */
const char *scratch_make(Arena *arena);
bool scratch_write(const char *path, const char *text);

void scratch_remove(Arena *arena, const char *folder);

#endif
