/* Follows the #include lines of a user's OpenCL C, for the digest of its build. It evaluates no
 * condition, and compilers search in different orders, so every file that a line could name counts.
 */
#ifndef CLREPORT_COLLECT_INCLUDES_H
#define CLREPORT_COLLECT_INCLUDES_H

#include "base/error.h"
#include "base/map.h"
#include "collect/kernel_source.h"

/* What the sources of one command share. All but the first two start zeroed. */
typedef struct {
    Arena *arena;
    const char *options;
    Map headers;         /* by file, so that each is read and counted once */
    Map opaque_macros;   /* defined as something other than a file's name */
    size_t bytes, steps; /* so far, against the limits */
} Includes;

/* Counts a source or a header against the limit on all of them together. */
bool includes_count_bytes(Includes *includes, size_t size, Error *error);

/* Fills in the digests of a source that was read from `path`. It fails only at a limit. */
bool includes_digest(Includes *includes, const char *path, KernelSource *source, Error *error);

#endif
