/* What came of building a user's OpenCL C on one device. */
#ifndef CLREPORT_MODEL_BUILD_H
#define CLREPORT_MODEL_BUILD_H

#include "base/vector.h"
#include "model/probe_status.h"
#include "model/property.h"

enum { FIGURE_WORK_GROUP, FIGURE_PRIVATE_MEMORY, FIGURE_LOCAL_MEMORY, KERNEL_FIGURES };
enum { MAX_KERNEL_FILES = 256, MAX_KERNELS = 4096 /* in one file */ };
extern const PropertyId kernel_figures[KERNEL_FIGURES];

typedef struct {
    const char *name;
    uint64_t figures[KERNEL_FIGURES]; /* FIGURE_UNKNOWN where the driver gave none */
} BuiltKernel;

#define FIGURE_UNKNOWN UINT64_MAX

typedef struct {
    const char *file;   /* as it was given */
    const char *digest; /* of the source, the options and the included files */
    /* Without the included files, which is what `digest` is in format 1.1. It is NULL there, and
     * for a source that includes nothing. */
    const char *source_digest;
    ProbeStatus status;
    int32_t code;
    const char *step, *message, *log;
    VECTOR(BuiltKernel) kernels;
} Build;

typedef VECTOR(Build) Builds;

/* A copy that needs nothing outside the arena, with its files and their kernels sorted. */
Builds *builds_copy(Arena *arena, const Builds *builds);
/* The core leaves out the words, as for a probe. */
uint64_t builds_hash(const Builds *builds, bool core_only);

const Build *builds_find_path(const Builds *builds, const char *file); /* or NULL */
/* The build of this file or else, since jobs run in different folders, of the only one of its name
 * that `rivals` does not have too. NULL if there is none. */
const Build *builds_find(const Builds *builds, const char *file, const Builds *rivals);
/* Included files count only where both digests cover them. */
bool build_source_differs(const Build *one, const Build *other);
const BuiltKernel *build_find_kernel(const Build *build, const char *name);

/* Where the first line that tells of an error starts, or else the first of all. */
const char *build_log_find_error(const char *log);
/* That line, with the next if it only leads up to it. NULL for an empty log, or none. */
const char *build_log_first_error(Arena *arena, const char *log);

#endif
