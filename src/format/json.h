/* JSON text to and from a document tree, through cJSON. */
#ifndef CLREPORT_FORMAT_JSON_H
#define CLREPORT_FORMAT_JSON_H

#include "base/node.h"
#include "base/text.h"

typedef enum { KEYS_UNIQUE, KEYS_MAY_REPEAT } KeyRule;

/* The text must be valid UTF-8, as encoding_normalise leaves it. The tree does not refer to it. */
Node *json_read(Arena *arena, const char *text, KeyRule key_rule, Error *error);

/* Indents what is not marked one_line, and ends with a newline. */
void json_write(Text *out, const Node *root);

/* The same without indentation or newline. */
void json_write_inline(Text *out, const Node *node);

/* Follows brackets and strings through a text that may arrive in pieces. Start it zeroed. */
typedef struct {
    size_t offset, depth;
    bool in_string;
} JsonScan;

typedef enum { JSON_UNFINISHED, JSON_CLOSED, JSON_TOO_DEEP } JsonExtent;

/* Advances to just past the bracket that closes the first one, or to the end of the text. */
JsonExtent json_scan(JsonScan *scan, const char *text, size_t length);

#endif
