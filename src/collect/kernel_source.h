/* A user's OpenCL C, as --kernel gives it. */
#ifndef CLREPORT_COLLECT_KERNEL_SOURCE_H
#define CLREPORT_COLLECT_KERNEL_SOURCE_H

#include <stddef.h>

typedef struct {
    const char *file, *text;
} KernelSource;

typedef struct {
    const KernelSource *items;
    size_t count;
    const char *options; /* for the compiler; may be empty */
} KernelSources;

#endif
