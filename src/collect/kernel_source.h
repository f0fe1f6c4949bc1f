/* A user's OpenCL C, as --kernel gives it. */
#ifndef CLREPORT_COLLECT_KERNEL_SOURCE_H
#define CLREPORT_COLLECT_KERNEL_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *file, *text;
    const char *digest, *source_digest; /* as in a Build */
    bool has_unknown_includes;          /* it may include a file that the digest does not cover */
} KernelSource;

typedef struct {
    const KernelSource *items;
    size_t count;
    const char *options; /* for the compiler; may be empty */
} KernelSources;

#endif
