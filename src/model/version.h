/* Versions: OpenCL's packed form, and the dotted numbers inside drivers' version strings. */
#ifndef CLREPORT_MODEL_VERSION_H
#define CLREPORT_MODEL_VERSION_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

#define VERSION_OF(major, minor, patch)                                                            \
    ((uint32_t)(major) << 22 | (uint32_t)(minor) << 12 | (uint32_t)(patch))

typedef struct {
    uint32_t major, minor, patch;
} Version;

/* How the three numbers share 32 bits. The functions that take no layout use OpenCL's. */
typedef enum {
    LAYOUT_OPENCL, /* 10, 10 and 12 */
    /* 10, 8, 8 reserved and 6. The reserved bits are read as part of the patch, so none is lost. */
    LAYOUT_INTEL_IP,
} VersionLayout;

Version version_unpack_as(VersionLayout layout, uint64_t packed);
const char *version_format_as(Arena *arena, VersionLayout layout, uint64_t packed);
bool version_parse_as(VersionLayout layout, const char *text, uint64_t *packed);

Version version_unpack(uint64_t packed);
const char *version_format(Arena *arena, uint64_t packed); /* "3.0.0" */

/* The whole text must be "3", "3.0" or "3.0.0". */
bool version_parse(const char *text, uint64_t *packed);

/* The major and minor number of "OpenCL 3.0 CUDA" or "OpenCL C 1.2". */
bool version_from_banner(const char *text, uint64_t *packed);

enum { MAX_DOTTED_PARTS = 8 };

typedef struct {
    uint64_t parts[MAX_DOTTED_PARTS];
    size_t count;
} DottedNumber;

/* Finds the first run of numbers joined by dots or dashes. Returns where it ends, or NULL. */
const char *dotted_find(const char *text, DottedNumber *number);

/* Compares the first `count` parts; a missing part is zero. */
int dotted_compare(const DottedNumber *left, const DottedNumber *right, size_t count);

#endif
