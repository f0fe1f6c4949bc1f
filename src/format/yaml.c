/* YAML text to and from a document tree, through libyaml's events. */
#include <string.h>
#include <yaml.h>

#include "base/str.h"
#include "format/internal.h"

/* The size of a node with its aliases expanded, which is what the limits apply to. */
typedef struct {
    size_t values, bytes, height;
} ExpandedSize;

typedef struct {
    const Node *node;
    ExpandedSize size;
} Anchor;

typedef struct {
    Arena *arena;
    Error *error;
    const char *text;
    yaml_parser_t parser;
    yaml_event_t event; /* the one being looked at */
    Map anchors;
    ExpandedSize total; /* height is the deepest level reached since the current node began */
} Reader;

static Place place_of_mark(yaml_mark_t mark)
{
    return (Place){(uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static Place here(const Reader *reader)
{
    return place_of_mark(reader->event.start_mark);
}

/* libyaml's messages do not name a stray character from an editor or a chat, which is often
 * invisible. It may report the error one line after that character. */
static const char *syntax_hint(const char *text, Place place)
{
    static const struct {
        const char *mark, *words;
    } hints[] = {
        {"\t", "; YAML is indented with spaces, not tabs"},
        {"\xc2\xa0", "; there is a no-break space (U+00A0) in this line or the one before"},
    };
    if (*str_skip_blanks(text) == '/')
        return "; remove the comment at the top, since JSON has none and YAML's start with '#'";
    const char *start = text, *end = str_find_or_end(text, '\n');
    for (uint32_t line = 2; line <= place.line && *end; line++) {
        start = line < place.line ? end : start;
        end = str_find_or_end(end + 1, '\n');
    }
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        const char *found = strstr(start, hints[i].mark);
        if (found && found < end)
            return hints[i].words;
    }
    return "";
}

static bool advance(Reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return true;
    if (parser->error == YAML_MEMORY_ERROR)
        memory_exhausted();
    Place place = parser->error == YAML_READER_ERROR
                      ? place_of_offset(reader->text, parser->problem_offset)
                      : place_of_mark(parser->problem_mark);
    return FAIL_AT(reader->error, place, "invalid YAML: %s%s%s%s", parser->problem,
                   parser->context ? " " : "", str_or(parser->context, ""),
                   syntax_hint(reader->text, place));
}

static bool add_size(Reader *reader, ExpandedSize size, size_t depth)
{
    ExpandedSize *total = &reader->total;
    total->values += size.values;
    total->bytes += size.bytes;
    total->height = MAX(total->height, depth + size.height);
    if (total->height > MAX_NESTING)
        return refuse_nesting(reader->error, here(reader));
    if (total->values > MAX_DOCUMENT_VALUES)
        return refuse_value_count(reader->error, here(reader));
    return total->bytes <= MAX_INPUT_BYTES ||
           FAIL_AT(reader->error, here(reader), "aliases expand past the limit of %d MiB",
                   MAX_INPUT_MIB);
}

/* Types are those of YAML 1.2, so that "NO" and "0000:01:00.0" stay text. */
static void resolve_plain_scalar(Node *node)
{
    static const char *const nulls[] = {"", "~", "null"};
    if (str_index(node->text, nulls, COUNT_OF(nulls)) >= 0) {
        node->kind = NODE_NULL;
    } else if (str_equal_nocase(node->text, "true") || str_equal_nocase(node->text, "false")) {
        node->kind = NODE_BOOL;
        node->text = to_lower(*node->text) == 't' ? "true" : "false";
    } else if (is_json_number(node->text)) {
        node->kind = NODE_NUMBER;
    }
    node->unquoted = true;
}

static bool read_scalar(Reader *reader, Node *node, size_t depth)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    size_t length = reader->event.data.scalar.length;
    if (strlen(text) != length)
        return FAIL_AT(reader->error, here(reader), "a string holds a NUL, which is not text");
    node->kind = NODE_STRING;
    node->text = arena_substring(reader->arena, text, length);
    if (reader->event.data.scalar.plain_implicit)
        resolve_plain_scalar(node);
    return add_size(reader, (ExpandedSize){1, length, 0}, depth);
}

/* An anchor counts only once its node is complete, so there can be no cycle. */
static bool read_alias(Reader *reader, Node *node, size_t depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const Anchor *anchor = map_get(&reader->anchors, text_key(name));
    if (!anchor)
        return FAIL_AT(reader->error, here(reader), "the alias *%s names nothing before it", name);
    *node = *anchor->node;
    node->place = here(reader);
    return add_size(reader, anchor->size, depth);
}

static Node *read_node(Reader *reader, size_t depth);

static bool read_member(Reader *reader, Node *map, size_t depth)
{
    /* A key is not a value, so that the limit is the same as in JSON. */
    reader->total.values--;
    const Node *key = read_node(reader, depth);
    if (!key)
        return false;
    if (!key->text)
        return FAIL_AT(reader->error, key->place, "a key must be text");
    Node *value = advance(reader) ? read_node(reader, depth) : NULL;
    if (value)
        node_append(map, key->text, value)->place = key->place;
    return value != NULL;
}

static bool read_element(Reader *reader, Node *list, size_t depth)
{
    Node *element = read_node(reader, depth);
    return element && node_append(list, NULL, element);
}

static bool read_collection(Reader *reader, Node *node, size_t depth)
{
    bool is_map = reader->event.type == YAML_MAPPING_START_EVENT;
    node->kind = is_map ? NODE_MAP : NODE_LIST;
    if (!add_size(reader, (ExpandedSize){1, 1, 1}, depth))
        return false;
    while (advance(reader)) {
        if (reader->event.type == (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
            return !is_map || node_check_keys(node, reader->error);
        if (is_map ? !read_member(reader, node, depth + 1) : !read_element(reader, node, depth + 1))
            return false;
    }
    return false;
}

/* Tags are refused, because a requirement such as "! image_support" would silently lose its "!". */
static bool has_local_tag(const yaml_event_t *event)
{
    const char *tag =
        event->type == YAML_SCALAR_EVENT ? (const char *)event->data.scalar.tag : NULL;
    return tag && *tag == '!';
}

static const char *anchor_of(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return (const char *)event->data.scalar.anchor;
    if (event->type == YAML_MAPPING_START_EVENT)
        return (const char *)event->data.mapping_start.anchor;
    return (const char *)event->data.sequence_start.anchor;
}

static Node *read_node(Reader *reader, size_t depth)
{
    Node *node = node_new(reader->arena, NODE_NULL);
    node->place = here(reader);
    if (reader->event.type == YAML_ALIAS_EVENT)
        return read_alias(reader, node, depth) ? node : NULL;

    if (has_local_tag(&reader->event)) {
        error_set(reader->error, node->place, "in YAML a '!' starts a tag; put the text in quotes");
        return NULL;
    }
    const char *anchor_name = arena_string(reader->arena, anchor_of(&reader->event));
    ExpandedSize before = reader->total, *total = &reader->total;
    total->height = depth;
    bool is_scalar = reader->event.type == YAML_SCALAR_EVENT;
    if (is_scalar ? !read_scalar(reader, node, depth) : !read_collection(reader, node, depth))
        return NULL;
    if (anchor_name) {
        Anchor *anchor =
            map_get_or_add(reader->arena, &reader->anchors, text_key(anchor_name), sizeof *anchor);
        *anchor = (Anchor){
            node,
            {total->values - before.values, total->bytes - before.bytes, total->height - depth}};
    }
    total->height = MAX(total->height, before.height);
    return node;
}

/* Editors leave a "---" with nothing after it; only a document with contents counts. */
static Node *read_stream(Reader *reader)
{
    Node *root = NULL;
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return root ? root : node_new(reader->arena, NODE_NULL);
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        Node *document = advance(reader) ? read_node(reader, 0) : NULL;
        if (!document)
            return NULL;
        if (document->kind == NODE_NULL)
            continue;
        if (root) {
            refuse_second_document(reader->error, document->place);
            return NULL;
        }
        root = document;
    }
    return NULL;
}

Node *yaml_read(Arena *arena, const char *text, Error *error)
{
    Reader reader = {.arena = arena, .error = error, .text = text};
    if (!yaml_parser_initialize(&reader.parser))
        memory_exhausted();
    yaml_parser_set_input_string(&reader.parser, (const uint8_t *)text, strlen(text));
    Node *root = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return root;
}

/* Writing */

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

/* Escapes what a CI runner or a terminal would interpret. A '#' or an invisible character occurs
 * only inside double quotes, where escapes are allowed. */
static void add_escaped(Text *out, const char *yaml)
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
    add_escaped(out, yaml.data);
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
