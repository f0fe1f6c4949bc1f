/* Makes valid JSON of what `clinfo --json` printed. It drops chatter, undoes wrapping, quotes
 * what clinfo leaves bare, and closes a document that was cut off after its last whole property.
 * Line numbers stay as they were, except after wrapping. */
#ifndef CLREPORT_INPUT_CLINFO_REPAIR_JSON_MEND_H
#define CLREPORT_INPUT_CLINFO_REPAIR_JSON_MEND_H

#include "input/clinfo/repair/paste.h"

typedef struct {
    const char *json; /* NULL if the lines hold no start of such a document */
    bool was_cut;

} MendedJson;

MendedJson json_mend(Arena *arena, const Lines *lines, Lines *chatter);

/* Where such a document starts in this line, or NULL. `next` is the line after it. */
const char *json_dump_start(const char *line, const char *next);

#endif
