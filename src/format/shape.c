/* Checks of a document's shape. */
#include <string.h>

#include "base/str.h"
#include "format/internal.h"

static const char *const kind_names[] = {
    [NODE_NULL] = "nothing", [NODE_BOOL] = "true or false", [NODE_NUMBER] = "a number",
    [NODE_STRING] = "text",  [NODE_LIST] = "a list",        [NODE_MAP] = "a map",
};

bool shape_refuse(const Node *node, const char *expected, Error *error)
{
    const char *found = kind_names[node->kind];
    if (node->text && node->kind != NODE_NULL)
        found = arena_printf(node->arena, node->kind == NODE_STRING ? "\"%.60s\"" : "%.60s",
                             node->text);
    return FAIL_AT(error, node->place, "%.80s%sexpected %s, found %s", str_or(node->key, ""),
                   node->key ? ": " : "", expected, found);
}

bool shape_expect(const Node *node, NodeKind kind, Error *error)
{
    return !node || node->kind == kind || shape_refuse(node, kind_names[kind], error);
}

bool shape_require(const Node *map, const char *key, const Node **member, Error *error)
{
    *member = node_get(map, key);
    if (*member)
        return true;
    return shape_expect(map, NODE_MAP, error) &&
           FAIL_AT(error, map->place, "%.80s%s'%s' is missing", str_or(map->key, ""),
                   map->key ? ": " : "", key);
}

bool shape_string(const Node *node, const char **text, Error *error)
{
    if (!node)
        return true;
    *text = node_string(node);
    return *text || shape_refuse(node, "text", error);
}

bool shape_strings(Arena *arena, const Node *list, Strings *strings, Error *error)
{
    if (!shape_expect(list, NODE_LIST, error))
        return false;
    FOR_EACH_CHILD (element, list)
        if (!shape_string(element, VECTOR_PUSH(arena, *strings), error))
            return false;
    return true;
}

bool shape_list(const Node *list, size_t limit, Error *error)
{
    return shape_expect(list, NODE_LIST, error) &&
           (node_count(list) <= limit ||
            FAIL_AT(error, list->place, "more %s than the limit of %zu", list->key, limit));
}

bool shape_uint(const Node *node, uint64_t *number, Error *error)
{
    return !node || node_to_uint(node, number) ||
           shape_refuse(node, "a whole number from 0 to 2^64-1", error);
}

bool shape_int(const Node *node, int32_t *number, Error *error)
{
    if (!node)
        return true;
    const char *digits = node->kind == NODE_NUMBER ? node->text : "";
    bool negative = scan_literal(&digits, "-");
    uint64_t size;
    if (!str_to_uint(digits, &size) || size > (uint64_t)INT32_MAX + negative)
        return shape_refuse(node, "a 32-bit integer", error);
    *number = (int32_t)(negative ? -(int64_t)size : (int64_t)size);
    return true;
}

bool shape_choice(const Node *node, const char *const *names, size_t count, int *index,
                  Error *error)
{
    const char *name = NULL;
    if (!shape_string(node, &name, error))
        return false;
    if (!name)
        return true;
    *index = str_index(name, names, count);
    return *index >= 0 ||
           FAIL_AT(error, node->place, "unknown %s '%.60s'%s", str_or(node->key, "name"), name,
                   suggest_among(node->arena, name, names, count));
}

bool shape_require_string(const Node *map, const char *key, const char **text, Error *error)
{
    const Node *member;
    return shape_require(map, key, &member, error) && shape_string(member, text, error);
}

bool shape_require_choice(const Node *map, const char *key, const char *const *names, size_t count,
                          int *index, Error *error)
{
    const Node *member;
    return shape_require(map, key, &member, error) &&
           shape_choice(member, names, count, index, error);
}

static bool is_among(const char *key, const char *const *known)
{
    for (; *known; known++)
        if (**known == *key && strcmp(*known, key) == 0)
            return true;
    return false;
}

Node *shape_other_members(const Node *map, const char *const *known)
{
    Node *others = NULL;
    FOR_EACH_CHILD (member, map) {
        if (is_among(member->key, known))
            continue;
        if (!others)
            others = node_new(map->arena, NODE_MAP);
        node_add_copy(others, member->key, member);
    }
    return others;
}

bool shape_only_members(const Node *map, const char *const *known, Error *error)
{
    if (!shape_expect(map, NODE_MAP, error))
        return false;
    const Node *other = node_first(shape_other_members(map, known));
    size_t count = 0;
    while (known[count])
        count++;
    return !other || FAIL_AT(error, other->place, "unknown key '%.60s'%s", other->key,
                             suggest_among(other->arena, other->key, known, count));
}

bool refuse_nesting(Error *error, Place place)
{
    return FAIL_AT(error, place, "nesting is deeper than the limit of %d", MAX_NESTING);
}

bool refuse_value_count(Error *error, Place place)
{
    return FAIL_AT(error, place, "more values than the limit of %d", MAX_DOCUMENT_VALUES);
}

bool refuse_second_document(Error *error, Place place)
{
    return FAIL_AT(error, place,
                   "a second document starts here; a file holds only one "
                   "(check, export, fleet, history and compare take several on standard input, "
                   "and so does show with -f markdown or csv)");
}
