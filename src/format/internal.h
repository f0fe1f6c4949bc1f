/* What the files of this folder share. */
#ifndef CLREPORT_FORMAT_INTERNAL_H
#define CLREPORT_FORMAT_INTERNAL_H

#include "format/format.h"

const Value *value_read_error(Arena *arena, const Node *node, Error *error);

bool shape_bool(const Node *node, bool *truth, Error *error);
bool shape_uint(const Node *node, uint64_t *number, Error *error);
bool shape_int(const Node *node, int32_t *number, Error *error);

/* A map of the members whose keys are not among `known`, which NULL ends; NULL if there are none.
 */
Node *shape_other_members(const Node *map, const char *const *known);

/* What both notations refuse. Each returns false. */
bool refuse_nesting(Error *error, Place place);
bool refuse_value_count(Error *error, Place place);
bool refuse_second_document(Error *error, Place place);

/* A member that may come again, with room for what its reader made of it. */
typedef struct {
    const Node *node;
    uint32_t read_as; /* the reader's own word for the circumstances */
    const Property *property;
    const Value *value; /* in the node's arena; NULL until the reader sets it */
} KnownMember;

/* NULL unless this member of such a tree came from the memo, which may be NULL too. */
KnownMember *json_memo_find(const JsonMemo *memo, const Node *member);

/* Reads one document. The tree does not refer to the text. */
Node *yaml_read(Arena *arena, const char *text, Error *error);
void yaml_write_part(Text *out, const Node *node);

#endif
