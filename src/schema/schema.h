/* The JSON Schemas, and the text of `explain`. */
#ifndef CLREPORT_SCHEMA_SCHEMA_H
#define CLREPORT_SCHEMA_SCHEMA_H

#include "render/render.h"

/* There is a JSON Schema (2020-12) for every document that clreport reads or writes. The files in
 * schema/ are generated from these. They allow no key that they do not list. */

typedef enum {
    SCHEMA_REPORT,
    SCHEMA_DIFF,
    SCHEMA_CHECK,
    SCHEMA_DOCTOR,
    SCHEMA_FLEET,
    SCHEMA_HISTORY,
    SCHEMA_COMPARE,
    SCHEMA_SHOW,
    SCHEMA_POLICY,
    SCHEMA_COUNT
} SchemaName;
extern const char *const schema_names[SCHEMA_COUNT];

Node *schema_document(Arena *arena, SchemaName name);

/* `explain` describes the property table and the rules. */

void explain_property(Arena *arena, const Terminal *terminal, const Property *property);
void explain_extension(Arena *arena, const Terminal *terminal, const char *name); /* or feature */
void explain_rule(Arena *arena, const Terminal *terminal, Rule rule);
void explain_all(Arena *arena, const Terminal *terminal); /* one line for each property */

#endif
