/* Keeps a worker that compiles from reading or filling the caches of drivers, since a cached
 * program proves nothing about the compiler, the linker or the headers of today. */
#ifndef CLREPORT_COLLECT_CACHES_H
#define CLREPORT_COLLECT_CACHES_H

#include "base/vector.h"

enum { FOLDER_POCL, FOLDER_CACHE, FOLDER_TEMPORARY, CACHE_FOLDER_COUNT };

/* Where a worker's drivers may write. NULL leaves a variable as the user has it. */
typedef struct {
    const char *paths[CACHE_FOLDER_COUNT];
} CacheFolders;

/* In the parent, which must remove the folders that this adds to `made`. */
CacheFolders caches_make_folders(Arena *arena, Strings *made);

/* In the worker, before it loads a driver. */
void caches_bypass(const CacheFolders *folders);

/* The source with a comment that no other build has, for caches that no variable turns off. */
const char *caches_make_unique(Arena *arena, const char *source);

#endif
