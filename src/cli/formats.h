/* Finds the output formats of formats.def. All of it is static. */
#ifndef CLREPORT_CLI_FORMATS_H
#define CLREPORT_CLI_FORMATS_H

#include "export/export.h"
#include "render/renderer.h"

typedef struct {
    const char *name;
    const char *endings[2];
    const Renderer *renderer; /* one of these two, or both */
    const Exporter *exporter;
} Format;

/* The shapes in which a command has its outcome, which decide the formats that it offers. */
typedef struct {
    bool document, policy, summary, page, gauges, snapshots;
    const char *except; /* a format that would fit but is not offered */
} OutputKinds;

/* NULL if there is none. */
const Format *format_by_name(const char *name);
const Format *format_by_ending(const char *path);

bool format_is_offered(const Format *format, const OutputKinds *outputs); /* false for NULL */
Strings format_names(Arena *arena, const OutputKinds *outputs);
bool has_formats(const OutputKinds *outputs);

#endif
