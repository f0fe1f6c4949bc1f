/* Checks that a document has the shape that a reader expects, with errors that name key and
 * place. A node that is NULL is an optional member that was left out, and passes. */
#ifndef CLREPORT_FORMAT_SHAPE_H
#define CLREPORT_FORMAT_SHAPE_H

#include "base/node.h"

bool shape_refuse(const Node *node, const char *expected, Error *error);
bool shape_expect(const Node *node, NodeKind kind, Error *error);
bool shape_require(const Node *map, const char *key, const Node **member, Error *error);

bool shape_string(const Node *node, const char **text, Error *error);
bool shape_strings(Arena *arena, const Node *list, Strings *strings, Error *error);
bool shape_bool(const Node *node, bool *truth, Error *error);
bool shape_uint(const Node *node, uint64_t *number, Error *error);
bool shape_int(const Node *node, int32_t *number, Error *error);
bool shape_choice(const Node *node, const char *const *names, size_t count, int *index,
                  Error *error);

/* A map of the members whose keys are not among `known`, which NULL ends; NULL if there are none.
 */
Node *shape_other_members(const Node *map, const char *const *known);

/* Refuses any such member. */
bool shape_only_members(const Node *map, const char *const *known, Error *error);

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* What both notations refuse. Each returns false. */
bool refuse_nesting(Error *error, Place place);
bool refuse_value_count(Error *error, Place place);
bool refuse_second_document(Error *error, Place place);

bool is_json_number(const char *text);

#endif
