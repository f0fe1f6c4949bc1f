#include "format/yaml.h"

#include <string.h>
#include <yaml.h>

#include "base/memory.h"
#include "base/str.h"
#include "base/utf8.h"

static int append_to_text(void *text, unsigned char *bytes, size_t size)
{
    text_add_bytes(text, bytes, size);
    return true;
}

/* Strings are valid UTF-8 and events come in order, so libyaml can only run out of memory. */
static void emit(yaml_emitter_t *emitter, yaml_event_t *event, int initialised)
{
    if (!initialised || !yaml_emitter_emit(emitter, event))
        memory_exhausted();
}

static void emit_scalar(yaml_emitter_t *emitter, const char *text, bool plain)
{
    yaml_event_t event;
    emit(emitter, &event,
         yaml_scalar_event_initialize(
             &event, NULL, NULL, (yaml_char_t *)text, (int)strlen(text), plain, !plain,
             plain ? YAML_PLAIN_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE));
}

/* Whether every YAML reader takes the bare word for a string. */
static bool is_safe_key(const char *key)
{
    static const char *const typed[] = {"y",   "n",    "yes",   "no",  "on",
                                        "off", "true", "false", "null"};
    return is_letter(*key) && str_is_word(key) && str_index(key, typed, COUNT_OF(typed)) < 0;
}

static void emit_node(yaml_emitter_t *emitter, const Node *node)
{
    yaml_event_t event;
    if (node->kind == NODE_MAP) {
        emit(emitter, &event,
             yaml_mapping_start_event_initialize(&event, NULL, NULL, true,
                                                 node->one_line ? YAML_FLOW_MAPPING_STYLE
                                                                : YAML_BLOCK_MAPPING_STYLE));
        FOR_EACH_CHILD (member, node) {
            emit_scalar(emitter, member->key, is_safe_key(member->key));
            emit_node(emitter, member);
        }
        emit(emitter, &event, yaml_mapping_end_event_initialize(&event));
    } else if (node->kind == NODE_LIST) {
        emit(emitter, &event,
             yaml_sequence_start_event_initialize(&event, NULL, NULL, true,
                                                  node->one_line ? YAML_FLOW_SEQUENCE_STYLE
                                                                 : YAML_BLOCK_SEQUENCE_STYLE));
        FOR_EACH_CHILD (element, node)
            emit_node(emitter, element);
        emit(emitter, &event, yaml_sequence_end_event_initialize(&event));
    } else {
        emit_scalar(emitter, node->kind == NODE_NULL ? "null" : node->text,
                    node->kind != NODE_STRING);
    }
}

/* A '#' or an invisible character stands only inside double quotes, where it can be spelt so that
 * no CI runner or terminal obeys it. */
static void add_without_commands(Text *out, const char *yaml)
{
    while (*yaml) {
        bool is_command = utf8_starts_inline_command(yaml);
        uint32_t c = utf8_next(&yaml);
        if (is_command)
            text_add(out, "\\x23");
        else if (c != '\n' && utf8_is_invisible(c))
            text_printf(out, "\\u%04X", c);
        else
            utf8_add(out, c);
    }
}

static void write_document(Text *out, const Node *root, bool is_unicode, bool is_part)
{
    yaml_emitter_t emitter;
    yaml_event_t event;
    Text yaml = {0};
    if (!yaml_emitter_initialize(&emitter))
        memory_exhausted();
    yaml_emitter_set_output(&emitter, append_to_text, &yaml);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_set_unicode(&emitter, is_unicode);
    emit(&emitter, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
    emit(&emitter, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, is_part));
    emit_node(&emitter, root);
    emit(&emitter, &event, yaml_document_end_event_initialize(&event, true));
    emit(&emitter, &event, yaml_stream_end_event_initialize(&event));
    yaml_emitter_delete(&emitter);
    add_without_commands(out, yaml.data);
    text_free(&yaml);
}

void yaml_write(Text *out, const Node *root)
{
    write_document(out, root, false, false);
}

void yaml_write_editable(Text *out, const Node *root)
{
    write_document(out, root, true, false);
}

void yaml_write_part(Text *out, const Node *node)
{
    write_document(out, node, true, true);
}
