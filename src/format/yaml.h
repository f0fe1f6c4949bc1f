/* YAML text to and from a document tree, through libyaml's events. */
#ifndef CLREPORT_FORMAT_YAML_H
#define CLREPORT_FORMAT_YAML_H

#include "base/node.h"
#include "base/text.h"

/* Reads one document. The tree does not refer to the text. */
Node *yaml_read(Arena *arena, const char *text, Error *error);

/* Starts with "---", so that outputs can be concatenated into a stream. */
void yaml_write(Text *out, const Node *root);

#endif
