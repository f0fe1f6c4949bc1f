/* Assembles the JSON Schemas. */
#include "schema/schema.h"
#include "base/str.h"
#include "schema/internal.h"

const char *const schema_names[SCHEMA_COUNT] = {
    [SCHEMA_REPORT] = "report",   [SCHEMA_DIFF] = "diff",     [SCHEMA_CHECK] = "check",
    [SCHEMA_DOCTOR] = "doctor",   [SCHEMA_FLEET] = "fleet",   [SCHEMA_HISTORY] = "history",
    [SCHEMA_COMPARE] = "compare", [SCHEMA_POLICY] = "policy",
};

/* Each table is in the file of its name. */
extern const Shape report_shapes[], result_shapes[], history_shapes[], compare_shapes[];

static void add_shape(Node *schema, const char *name, Strings *needed)
{
    const Shape *const tables[] = {report_shapes, result_shapes, history_shapes, compare_shapes};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const Shape *shape = tables[i]; shape->name; shape++) {
            if (!str_equal(shape->name, name))
                continue;
            node_add_string(schema, "description", shape->meaning);
            if (shape->fields)
                schema_add_fields(schema, shape->fields, needed);
            else if (shape->type)
                schema_add_type(schema, shape->type, needed);
            else
                shape->fill(schema, needed);
        }
    }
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
