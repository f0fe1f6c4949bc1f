/* The output formats by name and by file ending. */
#ifndef CLREPORT_CLI_FORMATS_H
#define CLREPORT_CLI_FORMATS_H

#include <stdint.h>

#include "base/vector.h"

typedef enum {
    FORMAT_NONE,
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_YAML,
    FORMAT_MARKDOWN,
    FORMAT_JUNIT,
    FORMAT_GITHUB,
    FORMAT_HTML,
    FORMAT_NDJSON,
    FORMAT_CSV,
    FORMAT_SQL,
    FORMAT_PROMETHEUS,
    FORMAT_NFD,
    FORMAT_COUNT
} Format;

#define FORMAT(name) (1U << FORMAT_##name)

/* Those of diff and check. */
#define GATE_FORMATS                                                                               \
    (FORMAT(TEXT) | FORMAT(JSON) | FORMAT(YAML) | FORMAT(MARKDOWN) | FORMAT(JUNIT) | FORMAT(GITHUB))

/* FORMAT_NONE if there is none. */
Format format_by_name(const char *name);
Format format_by_ending(const char *path);

/* The names in a set of FORMAT bits. */
Strings format_names(Arena *arena, uint32_t formats);

#endif
