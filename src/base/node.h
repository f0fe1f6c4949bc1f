/* A document tree: what JSON and YAML have in common. Nodes live in the arena of their root.
 * Keys and strings are borrowed, and must live as long. Numbers keep their text, so none is
 * ever rounded. */
#ifndef CLREPORT_BASE_NODE_H
#define CLREPORT_BASE_NODE_H

#include "base/error.h"
#include "base/vector.h"

#define FIRST_INEXACT_DOUBLE (UINT64_C(1) << 53)

typedef enum { NODE_NULL, NODE_BOOL, NODE_NUMBER, NODE_STRING, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    bool one_line; /* written on a single line */
    bool unquoted; /* a plain YAML scalar, whose author may have meant a string */
    Place place;
    const char *key;  /* inside a map */
    const char *text; /* of a scalar */
    Node *first, *last, *next;
    Arena *arena;
};

#define FOR_EACH_CHILD(child, parent)                                                              \
    for (const Node *child = node_first(parent); child; child = child->next)

/* Building a tree. The key is NULL inside a list. */
Node *node_new(Arena *arena, NodeKind kind);
Node *node_append(Node *parent, const char *key, Node *child);
Node *node_add(Node *parent, const char *key, NodeKind kind);
Node *node_add_one_line(Node *parent, const char *key, NodeKind kind);
void node_add_bool(Node *parent, const char *key, bool truth);
void node_add_number(Node *parent, const char *key, const char *digits);
void node_add_int(Node *parent, const char *key, int32_t number);
void node_add_strings(Node *parent, const char *key, const Strings *strings);

/* Adds nothing when the text is NULL. */
void node_add_string(Node *parent, const char *key, const char *text);

/* A number from 2^53 up is added as a decimal string, since jq and JavaScript would round it. */
void node_add_uint(Node *parent, const char *key, uint64_t number);

/* These add shallow copies, which share their children with the originals. The last leaves out the
 * keys that `others` has. */
Node *node_add_copy(Node *parent, const char *key, const Node *original);
void node_add_members(Node *parent, const Node *map);
void node_add_members_except(Node *parent, const Node *map, const Node *others);

void node_remove(Node *map, const char *key);

/* A deep copy, with all its strings. NULL stays NULL. */
Node *node_copy(Arena *arena, const Node *original);

/* Reading a tree. Each function accepts NULL for a missing node. */
static inline const Node *node_first(const Node *parent)
{
    return parent ? parent->first : NULL;
}

const Node *node_get(const Node *map, const char *key);
size_t node_count(const Node *parent);
bool node_is(const Node *node, NodeKind kind);
const char *node_string(const Node *node); /* NULL unless the node is a string */
bool node_to_uint(const Node *node, uint64_t *number);

/* Equal for equal contents, whatever the order of a map's members. */
uint64_t node_hash(const Node *node);

/* Fails if a key appears twice in the map. */
bool node_check_keys(const Node *map, Error *error);

#endif
