/* Shared libraries, opened at run time and never closed. */
#ifndef CLREPORT_OS_LIBRARY_H
#define CLREPORT_OS_LIBRARY_H

#include <stdbool.h>

#include "base/arena.h"

typedef enum {
    LIBRARY_PRIVATE,
    LIBRARY_GLOBAL, /* its symbols serve the libraries that come after it, as if it were linked */
} LibraryReach;

/* Any at all, which a statically linked program cannot. */
bool library_can_be_opened(void);

/* On failure it is NULL, and library_failure gives the system's words until the next call here. */
void *library_open(const char *name, LibraryReach reach);
const char *library_failure(void);
void *library_symbol(void *library, const char *name);

/* The real file of a library that is already open, or NULL. Some systems find it only by a symbol
 * that it defines. */
const char *library_path(Arena *arena, const char *name, const char *symbol);

#endif
