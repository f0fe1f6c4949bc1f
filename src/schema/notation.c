/* Expands the notation of internal.h into JSON Schema. */
#include <string.h>

#include "base/str.h"
#include "schema/internal.h"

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

void schema_add_fields(Node *schema, const Field *fields, Strings *needed)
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
