/* YAML text to and from a document tree, through libyaml's events. */
#ifndef CLREPORT_FORMAT_YAML_H
#define CLREPORT_FORMAT_YAML_H

#include "base/node.h"
#include "base/text.h"

/* Reads one document. The tree does not refer to the text. */
Node *yaml_read(Arena *arena, const char *text, Error *error);

/* Starts with "---", so that outputs can be concatenated into a stream. All but ASCII is escaped,
 * so that no shell or editor can spoil a report. */
void yaml_write(Text *out, const Node *root);

/* For a file that people edit: visible characters stay as they are. A part has no "---". */
void yaml_write_editable(Text *out, const Node *root);
void yaml_write_part(Text *out, const Node *node);

#endif
