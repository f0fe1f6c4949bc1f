/* Additions to the text of a JSON or YAML document that leave the rest of it as it is. */
#ifndef CLREPORT_FORMAT_EDIT_H
#define CLREPORT_FORMAT_EDIT_H

#include "base/node.h"

typedef struct {
    size_t offset, removed; /* in bytes of the text */
    const char *added;
} Edit;
typedef VECTOR(Edit) Edits; /* in the order of their offsets */

/* For both, the text is as encoding_normalise leaves it, and holds a map or only comments. Aliases
 * can give an edit a second effect, so the caller must read the result and check it. */

/* Adds a key after the others at the top. Its value is a string, or for NULL an empty list. */
Edits edit_add_member(Arena *arena, const char *text, const char *key, const char *value);

/* Adds the elements of `list` to the list, or the null, under a key at the top. There
 * are no edits if that cannot be done. */
Edits edit_add_elements(Arena *arena, const char *text, const char *key, const Node *list);

/* Where the first comment of a YAML text is. The line is 0 if there is none. */
Place edit_find_comment(const char *text);

#endif
