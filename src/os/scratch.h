/* Private, short-lived files. */
#ifndef CLREPORT_OS_SCRATCH_H
#define CLREPORT_OS_SCRATCH_H

#include <stdbool.h>

#include "base/error.h"
#include "base/text.h"

/* A new folder's path, with a final slash. All set errno on failure, to ENOSYS on Windows. */
const char *scratch_make(Arena *arena);
const char *scratch_make_in(Arena *arena, const char *parent);
bool scratch_write(const char *path, const void *bytes, size_t size);

/* With all that is in it. No link is followed. */
void scratch_remove(Arena *arena, const char *folder);

/* Puts the bytes where this user's other processes can read them, and returns the path. The error
 * goes on from "cannot hand it over". */
const char *scratch_share(Arena *arena, const Text *contents, Error *error);
void scratch_unshare(Arena *arena, const char *path);

#endif
