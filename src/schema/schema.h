/* The JSON Schemas (2020-12) of everything that clreport reads and writes as a document. The files
 * in schema/ are generated from here. They are strict: they allow no key that they do not list. */
#ifndef CLREPORT_SCHEMA_SCHEMA_H
#define CLREPORT_SCHEMA_SCHEMA_H

#include "base/node.h"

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

#endif
