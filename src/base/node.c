/* The document tree. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/node.h"
#include "base/str.h"
#include "base/text.h"

Node *node_new(Arena *arena, NodeKind kind)
{
    Node *node = arena_alloc_raw(arena, sizeof *node);
    *node = (Node){.kind = kind, .arena = arena};
    return node;
}

Node *node_append(Node *parent, const char *key, Node *child)
{
    child->key = key;
    child->next = NULL;
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    return child;
}

Node *node_add(Node *parent, const char *key, NodeKind kind)
{
    return node_append(parent, key, node_new(parent->arena, kind));
}

Node *node_add_one_line(Node *parent, const char *key, NodeKind kind)
{
    Node *node = node_add(parent, key, kind);
    node->one_line = true;
    return node;
}

void node_add_bool(Node *parent, const char *key, bool truth)
{
    node_add(parent, key, NODE_BOOL)->text = truth ? "true" : "false";
}

void node_add_number(Node *parent, const char *key, const char *digits)
{
    node_add(parent, key, NODE_NUMBER)->text = digits;
}

void node_add_int(Node *parent, const char *key, int32_t number)
{
    node_add_number(parent, key, arena_printf(parent->arena, "%" PRId32, number));
}

void node_add_uint(Node *parent, const char *key, uint64_t number)
{
    NodeKind kind = number < FIRST_INEXACT_DOUBLE ? NODE_NUMBER : NODE_STRING;
    node_add(parent, key, kind)->text = format_uint(parent->arena, number);
}

void node_add_string(Node *parent, const char *key, const char *text)
{
    if (text)
        node_add(parent, key, NODE_STRING)->text = text;
}

void node_add_strings(Node *parent, const char *key, const Strings *strings)
{
    Node *list = node_add_one_line(parent, key, NODE_LIST);
    for (size_t i = 0; i < strings->count; i++)
        node_add_string(list, NULL, strings->items[i]);
}

Node *node_add_copy(Node *parent, const char *key, const Node *original)
{
    return node_append(parent, key, arena_copy(parent->arena, original, sizeof *original));
}

Node *node_copy(Arena *arena, const Node *original)
{
    if (!original)
        return NULL;
    Node *copy = arena_copy(arena, original, sizeof *original);
    copy->arena = arena;
    copy->text = arena_string(arena, original->text);
    copy->key = NULL;
    copy->first = copy->last = copy->next = NULL;
    FOR_EACH_CHILD (child, original)
        node_append(copy, arena_string(arena, child->key), node_copy(arena, child));
    return copy;
}

void node_add_members(Node *parent, const Node *map)
{
    FOR_EACH_CHILD (member, map)
        node_add_copy(parent, member->key, member)->one_line = true;
}

void node_add_members_except(Node *parent, const Node *map, const Node *others)
{
    FOR_EACH_CHILD (member, map)
        if (!node_get(others, member->key))
            node_add_copy(parent, member->key, member);
}

void node_remove(Node *map, const char *key)
{
    Node *rest = map->first;
    map->first = map->last = NULL;
    for (Node *next; rest; rest = next) {
        next = rest->next;
        if (!str_equal(rest->key, key))
            node_append(map, rest->key, rest);
    }
}

bool node_is(const Node *node, NodeKind kind)
{
    return node && node->kind == kind;
}

const Node *node_get(const Node *map, const char *key)
{
    FOR_EACH_CHILD (member, node_is(map, NODE_MAP) ? map : NULL)
        if (member->key[0] == key[0] && strcmp(member->key, key) == 0)
            return member;
    return NULL;
}

size_t node_count(const Node *parent)
{
    size_t count = 0;
    FOR_EACH_CHILD (child, parent)
        count++;
    return count;
}

const char *node_string(const Node *node)
{
    bool is_text =
        node && (node->kind == NODE_STRING || (node->unquoted && node->kind != NODE_NULL));
    return is_text ? node->text : NULL;
}

bool node_to_uint(const Node *node, uint64_t *number)
{
    if (!node_is(node, NODE_NUMBER) && !node_is(node, NODE_STRING))
        return false;
    const char *end = node->text;
    if (scan_digits(&end, 10, number) && !*end)
        return true;
    if (node->kind == NODE_STRING)
        return false;
    /* Other tools rewrite whole numbers as 1e+15 or 64.0. */
    double real = strtod(node->text, NULL);
    if (real < 0 || real >= (double)FIRST_INEXACT_DOUBLE)
        return false;
    *number = (uint64_t)real;
    return (double)*number == real;
}

uint64_t node_hash(const Node *node)
{
    if (!node)
        return 0;
    uint64_t hash = hash_string(node->kind, node->kind == NODE_NULL ? NULL : node->text);
    FOR_EACH_CHILD (child, node) {
        if (node->kind == NODE_MAP)
            hash += hash_string(node_hash(child), child->key);
        else
            hash = hash_number(hash, node_hash(child));
    }
    return hash;
}

/* In a large map, only a key whose hash came before is looked for. That spares copying the keys. */
static const Node *find_repeated_key(Arena *scratch, const Node *map)
{
    enum { FEW_MEMBERS = 6 };
    size_t count = node_count(map);
    Map hashes = count > FEW_MEMBERS ? map_with_capacity(scratch, count) : (Map){0};
    FOR_EACH_CHILD (member, map) {
        bool is_new = count > FEW_MEMBERS &&
                      map_mark(scratch, &hashes, number_key(hash_string(0, member->key)));
        if (!is_new && node_get(map, member->key) != member)
            return member;
    }
    return NULL;
}

bool node_check_keys(const Node *map, Error *error)
{
    Arena scratch = {0};
    const Node *repeated = find_repeated_key(&scratch, map);
    arena_free(&scratch);
    return !repeated ||
           FAIL_AT(error, repeated->place, "the key '%s' appears twice", repeated->key);
}
