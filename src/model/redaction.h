/* What stands in a report in the place of a text that must not be published, and how such texts
 * are compared. */
#ifndef CLREPORT_MODEL_REDACTION_H
#define CLREPORT_MODEL_REDACTION_H

#include "base/node.h"

#define REMOVED "(removed)"
#define REDACTED_HOST "(host)"
#define REDACTED_USER "(user)"

/* "(digest 0123456789abcdef)". It shows a change of the text, and does not give it away. */
const char *digest_of(Arena *arena, const char *text);
bool is_digest(const char *text);

/* Adds machine_key to the facts of a host. */
void add_machine_key(Node *host, const char *machine_id);

/* Whether the path starts in a folder that only packages fill, so that it names no person. */
bool is_system_path(const char *path);

/* False also if the texts may differ only in how much of them was redacted. Each may be NULL. */
bool redacted_texts_differ(Arena *arena, const char *one, const char *other);

#endif
