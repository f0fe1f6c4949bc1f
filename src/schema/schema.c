/* Expands the notation of internal.h into JSON Schemas. */
#include <string.h>

#include "base/str.h"
#include "schema/internal.h"
#include "schema/schema.h"

const char *const schema_names[SCHEMA_COUNT] = {
    [SCHEMA_REPORT] = "report",   [SCHEMA_DIFF] = "diff",     [SCHEMA_CHECK] = "check",
    [SCHEMA_DOCTOR] = "doctor",   [SCHEMA_FLEET] = "fleet",   [SCHEMA_HISTORY] = "history",
    [SCHEMA_COMPARE] = "compare", [SCHEMA_POLICY] = "policy",
};

void schema_add_choices(Node *schema, const char *const *names, size_t count)
{
    Node *choices = node_add_one_line(schema, "enum", NODE_LIST);
    for (size_t i = 0; i < count; i++)
        node_add_string(choices, NULL, names[i]);
}

void schema_add_type(Node *schema, const char *type, Strings *needed)
{
    Arena *arena = schema->arena;
    if (*type == '/') {
        node_add_string(schema, "type", "string");
        node_add_string(schema, "pattern", type + 1);
    } else if (*type == '[' || *type == '{') {
        node_add_string(schema, "type", *type == '[' ? "array" : "object");
        const char *key = *type == '[' ? "items" : "additionalProperties";
        schema_add_type(node_add_one_line(schema, key, NODE_MAP), type + 1, needed);
    } else if (strchr(type, ',')) {
        Strings types = str_split(arena, type, ",");
        Node *options = node_add_one_line(schema, "anyOf", NODE_LIST);
        for (size_t i = 0; i < types.count; i++)
            schema_add_type(node_add(options, NULL, NODE_MAP), types.items[i], needed);
    } else if (*type == '#') {
        node_add_string(schema, "$ref", arena_printf(arena, "#/$defs/%s", type + 1));
        strings_add(arena, needed, type + 1);
    } else if (*type == '=') {
        node_add_string(schema, "const", type + 1);
    } else if (strchr(type, '|')) {
        Strings names = str_split(arena, type, "|");
        schema_add_choices(schema, names.items, names.count);
    } else if (!str_equal(type, "any")) {
        node_add_string(schema, "type", type);
    }
}

Node *schema_begin_object(Node *schema)
{
    node_add_string(schema, "type", "object");
    node_add_bool(schema, "additionalProperties", false);
    return node_add(schema, "properties", NODE_MAP);
}

static void add_fields(Node *schema, const Field *fields, Strings *needed)
{
    Arena *arena = schema->arena;
    Node *properties = schema_begin_object(schema);
    Strings required = {0};
    for (const Field *field = fields; field->key; field++) {
        const char *key = arena_substring(arena, field->key, strcspn(field->key, "?"));
        Node *member = node_add_one_line(properties, key, NODE_MAP);
        node_add_string(member, "description", field->meaning);
        if (field->choices)
            schema_add_choices(member, field->choices, field->choice_count);
        else
            schema_add_type(member, field->type, needed);
        if (!str_ends(field->key, "?"))
            strings_add(arena, &required, key);
    }
    if (required.count)
        node_add_strings(schema, "required", &required);
}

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
        add_fields(schema, shape->fields, needed);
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
