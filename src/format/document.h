/* A document in either notation. */
#ifndef CLREPORT_FORMAT_DOCUMENT_H
#define CLREPORT_FORMAT_DOCUMENT_H

#include "base/node.h"

/* Tells JSON from YAML by the contents. */
Node *document_read(Arena *arena, const char *text, Error *error);

bool document_is_json(const char *text);

/* Checks "schema_version": any minor version of FORMAT_MAJOR passes. */
bool document_check_version(const Node *version, Error *error);

#endif
