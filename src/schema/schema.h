/* Describes the formats: JSON Schemas, and the text of `explain`. */
#ifndef CLREPORT_SCHEMA_SCHEMA_H
#define CLREPORT_SCHEMA_SCHEMA_H

#include "render/render.h"

/* The JSON Schemas (2020-12) of everything that clreport reads and writes as a document. The files
 * in schema/ are generated from here. They are strict: they allow no key that they do not list. */

typedef enum {
    SCHEMA_REPORT,
    SCHEMA_DIFF,
    SCHEMA_CHECK,
    SCHEMA_DOCTOR,
    SCHEMA_FLEET,
    SCHEMA_HISTORY,
    SCHEMA_COMPARE,
    SCHEMA_POLICY,
    SCHEMA_COUNT
} SchemaName;
extern const char *const schema_names[SCHEMA_COUNT];

Node *schema_document(Arena *arena, SchemaName name);

/* The property table and the rules, for people. */

void explain_property(Arena *arena, const Terminal *terminal, const Property *property);
void explain_extension(Arena *arena, const Terminal *terminal, const char *name); /* or feature */
void explain_rule(Arena *arena, const Terminal *terminal, Rule rule);

/* One line for each property. */
void explain_all(Arena *arena, const Terminal *terminal);

#endif
