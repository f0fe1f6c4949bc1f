/* Makes a JSON Schema of one shape and of all the shapes that it refers to. */
#include "schema/schema.h"
#include "base/str.h"
#include "schema/internal.h"

const char *const schema_names[SCHEMA_COUNT] = {
    [SCHEMA_REPORT] = "report",   [SCHEMA_DIFF] = "diff",   [SCHEMA_CHECK] = "check",
    [SCHEMA_DOCTOR] = "doctor",   [SCHEMA_FLEET] = "fleet", [SCHEMA_HISTORY] = "history",
    [SCHEMA_COMPARE] = "compare", [SCHEMA_SHOW] = "show",   [SCHEMA_POLICY] = "policy",
};

static const Shape *find_shape(const Shape *table, const char *name)
{
    for (const Shape *shape = table; shape->name; shape++)
        if (str_equal(shape->name, name))
            return shape;
    return NULL;
}

static void add_shape(Node *schema, const char *name, Strings *needed)
{
    const Shape *shape = find_shape(report_shapes, name);
    if (!shape)
        shape = find_shape(result_shapes, name);
    node_add_string(schema, "description", shape->meaning);
    if (shape->fields)
        schema_add_fields(schema, shape->fields, needed);
    else if (shape->type)
        schema_add_type(schema, shape->type, needed);
    else
        shape->generate(schema, shape, needed);
}

Node *schema_document(Arena *arena, SchemaName name)
{
    Node *root = node_new(arena, NODE_MAP);
    Strings needed = {0};
    node_add_string(root, "$schema", "https://json-schema.org/draft/2020-12/schema");
    node_add_string(root, "title", arena_printf(arena, "clreport %s", schema_names[name]));
    add_shape(root, schema_names[name], &needed);
    Node *definitions = node_add(root, "$defs", NODE_MAP);
    for (size_t i = 0; i < needed.count; i++)
        if (!node_get(definitions, needed.items[i]))
            add_shape(node_add(definitions, needed.items[i], NODE_MAP), needed.items[i], &needed);
    return root;
}
