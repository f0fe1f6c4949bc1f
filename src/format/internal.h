/* What the files of this folder share. */
#ifndef CLREPORT_FORMAT_INTERNAL_H
#define CLREPORT_FORMAT_INTERNAL_H

#include "format/format.h"

Node *yaml_read(Arena *arena, const char *text, Error *error);

/* Like yaml_write_editable, but without the "---". */
void yaml_write_part(Text *out, const Node *node);

/* The errors that JSON and YAML share. Each returns false. */
bool refuse_nesting(Error *error, Place place);
bool refuse_value_count(Error *error, Place place);
bool refuse_second_document(Error *error, Place place);

bool shape_list(const Node *list, size_t limit, Error *error);
bool shape_uint(const Node *node, uint64_t *number, Error *error);
bool shape_int(const Node *node, int32_t *number, Error *error);

/* Each reads the member with this key, which the map must have. */
bool shape_require_string(const Node *map, const char *key, const char **text, Error *error);
bool shape_require_choice(const Node *map, const char *key, const char *const *names, size_t count,
                          int *index, Error *error);

/* A map of the members whose keys are not among `known`, or NULL if there are none. */
Node *shape_other_members(const Node *map, const char *const *known);

/* Reads the {code, message} of an error. */
const Value *value_read_error(Arena *arena, const Node *node, Error *error);

/* A member in the cache, with room for the value that report_read makes of it. */
typedef struct CachedMember CachedMember;
struct CachedMember {
    const Node *node;
    CachedMember *next; /* the one that came after it last time, or NULL */
    uint32_t context;   /* encodes the scope, section and format for which `value` was read */
    const Property *property;
    const Value *value; /* in the node's arena, or NULL */
};

/* Makes the tree that json_read makes with KEYS_UNIQUE, but without meaningful places. Part of it
 * belongs to the cache, and is valid until the next call. Returns NULL if the text is invalid or
 * unusual in any way; json_read must then be used. */
const Node *json_cache_read(JsonCache *cache, Arena *arena, const char *text);

/* Returns NULL unless this member of such a tree came from the cache, which may be NULL too.
 * `previous` is the result for the member before it, and saves most searches. */
CachedMember *json_cache_find(const JsonCache *cache, const Node *member, CachedMember *previous);

#endif
