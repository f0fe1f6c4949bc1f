/* Reads a document in either notation, and works out edits that add to its text. */
#include <string.h>
#include <yaml.h>

#include "base/str.h"
#include "format/internal.h"

bool document_is_json(const char *text)
{
    text = str_skip_blanks(text);
    /* A bare key after the brace is YAML's flow style. */
    return *text == '[' || (*text == '{' && !is_letter(*str_skip_blanks(text + 1)));
}

Node *document_read(Arena *arena, const char *text, Error *error)
{
    return document_is_json(text) ? json_read(arena, text, KEYS_UNIQUE, error)
                                  : yaml_read(arena, text, error);
}

bool document_check_version(const Node *version, Error *error)
{
    const char *text = str_or(node_string(version), ""), *at = text;
    uint64_t major, minor;
    if (!scan_digits(&at, 10, &major) || !scan_literal(&at, ".") || !scan_digits(&at, 10, &minor) ||
        *at)
        return FAIL_AT(error, version->place, "schema_version must be text such as \"%s\"",
                       FORMAT_VERSION);
    if (major > FORMAT_MAJOR)
        return FAIL_AT(error, version->place,
                       "format version %s is newer than %s can read (%d.x); upgrade clreport", text,
                       PACKAGE_STRING, FORMAT_MAJOR);
    return major == FORMAT_MAJOR ||
           FAIL_AT(error, version->place, "there is no format version %s", text);
}

/* Finding where things are in the text */

typedef enum { STYLE_SCALAR, STYLE_BLOCK, STYLE_FLOW } Style;

/* Where a value is in the text. */
typedef struct {
    Style style;
    const char *start;       /* in a collection: on the line of its bracket, first dash or key */
    const char *first;       /* its first child, or NULL */
    const char *content_end; /* of a scalar, or of a collection's last child or opening bracket */
    const char *end;         /* in flow style, of its closing bracket */
} Span;

typedef struct {
    Arena *arena;
    const char *text;
    bool is_json;
    const char *key;        /* the top-level key that is to be edited */
    Span root, value;       /* of the whole document, and under that key */
    const char *first_list; /* the first top-level list in block style, or NULL */
    const char *document_end;
} Layout;

static const char *line_start(const Layout *layout, const char *at)
{
    while (at > layout->text && at[-1] != '\n')
        at--;
    return at;
}

static size_t indent_at(const Layout *layout, const char *at)
{
    return strspn(line_start(layout, at), " ");
}

static const char *margin_at(const Layout *layout, const char *at)
{
    at = line_start(layout, at);
    return arena_substring(layout->arena, at, strspn(at, " \t"));
}

static bool starts_its_line(const Layout *layout, const char *at)
{
    return str_skip_blanks(line_start(layout, at)) == at;
}

typedef struct {
    Layout *layout;
    yaml_parser_t parser;
    yaml_event_t event;
    const char *at; /* the position in the text of `mark` */
    yaml_mark_t mark;
} Scanner;

static void scanner_open(Scanner *scanner, const char *text)
{
    scanner->at = text;
    if (!yaml_parser_initialize(&scanner->parser))
        memory_exhausted();
    yaml_parser_set_input_string(&scanner->parser, (const uint8_t *)text, strlen(text));
}

/* Converts a mark of libyaml to a position in the text; marks must come in order. A mark counts
 * characters, and three of them besides LF end a line. Its index is not used, since versions of
 * libyaml count that differently. */
static const char *at_mark(Scanner *scanner, yaml_mark_t wanted)
{
    yaml_mark_t *mark = &scanner->mark;
    while (*scanner->at && (mark->line < wanted.line ||
                            (mark->line == wanted.line && mark->column < wanted.column))) {
        uint32_t c = utf8_next(&scanner->at);
        bool ends_line = c == '\n' || c == 0x85 || c == 0x2028 || c == 0x2029;
        mark->line += ends_line;
        mark->column = ends_line ? 0 : mark->column + 1;
    }
    return scanner->at;
}

/* Reads the next event. Returns false at the end of a collection or of the text. */
static bool advance(Scanner *scanner)
{
    yaml_event_delete(&scanner->event);
    yaml_parser_parse(&scanner->parser, &scanner->event);
    yaml_event_type_t type = scanner->event.type;
    return type != YAML_NO_EVENT && type != YAML_STREAM_END_EVENT &&
           type != YAML_MAPPING_END_EVENT && type != YAML_SEQUENCE_END_EVENT;
}

static Span scan_value(Scanner *scanner, bool is_root)
{
    Layout *layout = scanner->layout;
    const yaml_event_t *event = &scanner->event;
    bool is_map = event->type == YAML_MAPPING_START_EVENT;
    Span span = {.start = at_mark(scanner, event->start_mark)};
    span.content_end = span.end = at_mark(scanner, event->end_mark);
    if (!is_map && event->type != YAML_SEQUENCE_START_EVENT)
        return span;
    bool is_flow = is_map ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                          : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    span.style = is_flow ? STYLE_FLOW : STYLE_BLOCK;
    span.start = span.end; /* past any anchor, which may be on an earlier line */
    for (bool is_key = is_map, is_wanted = false; advance(scanner); is_key ^= is_map) {
        bool is_wanted_key = is_root && is_key && event->type == YAML_SCALAR_EVENT &&
                             str_equal((const char *)event->data.scalar.value, layout->key);
        bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
        if (!span.first)
            span.first = at_mark(scanner, event->start_mark);
        Span child = scan_value(scanner, false);
        if (is_wanted)
            layout->value = child;
        if (is_root && is_list && child.style == STYLE_BLOCK && !layout->first_list)
            layout->first_list = child.start;
        is_wanted = is_wanted_key;
        span.content_end = child.end;
    }
    span.end = is_flow ? at_mark(scanner, event->end_mark) : span.content_end;
    return span;
}

/* Empty documents may surround the one with the map. Without a map, the first is edited. */
static void scan_yaml(Layout *layout)
{
    Scanner scanner = {.layout = layout};
    scanner_open(&scanner, layout->text);
    while (layout->root.style == STYLE_SCALAR && advance(&scanner)) {
        if (scanner.event.type != YAML_DOCUMENT_START_EVENT || !advance(&scanner))
            continue;
        layout->root = scan_value(&scanner, true);
        advance(&scanner);
        if (!layout->document_end || layout->root.style != STYLE_SCALAR)
            layout->document_end = at_mark(&scanner, scanner.event.start_mark);
    }
    if (!layout->document_end)
        layout->document_end = strchr(layout->text, '\0');
    yaml_event_delete(&scanner.event);
    yaml_parser_delete(&scanner.parser);
}

static Span json_span(const char *start)
{
    JsonScan scan = {0};
    if (*start == 'n')
        return (Span){.start = start, .end = start + strlen("null")};
    json_scan(&scan, start, strlen(start));
    Span span = {STYLE_FLOW, start, str_skip_blanks(start + 1), start + scan.offset - 1,
                 start + scan.offset};
    if (span.first == span.content_end)
        span.first = NULL;
    while (is_blank(span.content_end[-1]))
        span.content_end--;
    return span;
}

/* JSON is scanned separately, since libyaml refuses some of it, such as escaped surrogates. */
static void scan_json(Layout *layout)
{
    Error ignored;
    const char *at = layout->text;
    const Node *member = node_get(json_read(layout->arena, at, KEYS_UNIQUE, &ignored), layout->key);
    layout->root = json_span(str_skip_blanks(at));
    if (!member)
        return;
    for (uint32_t line = 1; line < member->place.line; line++)
        at = str_next_line(at);
    layout->value = json_span(str_skip_blanks(strchr(at + member->place.column, ':') + 1));
}

static Layout find_layout(Arena *arena, const char *text, const char *key)
{
    Layout layout = {.arena = arena, .text = text, .is_json = document_is_json(text), .key = key};
    (layout.is_json ? scan_json : scan_yaml)(&layout);
    return layout;
}

/* Making edits */

static void add_edit(const Layout *layout, Edits *edits, const char *at, size_t removed,
                     const char *added)
{
    *VECTOR_PUSH(layout->arena, *edits) = (Edit){(size_t)(at - layout->text), removed, added};
}

static const char *format_node(const Layout *layout, const Node *node, bool is_inline)
{
    Text out = {0};
    Node copy = *node;
    copy.one_line = is_inline;
    (layout->is_json ? json_write_inline : yaml_write_part)(&out, &copy);
    if (str_ends(out.data, "\n"))
        text_truncate(&out, out.length - 1);
    return text_finish(&out, layout->arena);
}

/* `at` is the start of a line, or the end of a text whose last line has no newline. */
static Edits add_lines(const Layout *layout, const char *at, size_t indent, const char *lines)
{
    Text added = {0};
    Edits edits = {0};
    if (at > layout->text && at[-1] != '\n')
        text_add_char(&added, '\n');
    for (; *lines; lines = str_next_line(lines)) {
        text_add_repeated(&added, ' ', indent);
        text_add_bytes(&added, lines, strcspn(lines, "\n"));
        text_add_char(&added, '\n');
    }
    add_edit(layout, &edits, at, 0, text_finish(&added, layout->arena));
    return edits;
}

/* Comments that follow an entry and are indented further than its dash belong to it. */
static const char *after_entry(const char *end, size_t indent)
{
    const char *at = end[-1] == '\n' ? end : str_next_line(end);
    while (strspn(at, " ") > indent && at[strspn(at, " ")] == '#')
        at = str_next_line(at);
    return at;
}

static bool is_followed_by_comma(const char *at)
{
    while (*(at = str_skip_blanks(at)) == '#')
        at = str_next_line(at);
    return *at == ',';
}

/* The indentation for new children of a collection in flow style, which get a line each. */
static const char *child_margin(const Layout *layout, const Span *span)
{
    if (span->first && starts_its_line(layout, span->first))
        return margin_at(layout, span->first);
    const char *outer = margin_at(layout, span->start);
    return arena_printf(layout->arena, "%s%s", outer, *outer == '\t' ? "\t" : "  ");
}

static const char *join_children(const Layout *layout, const Span *span, const Strings *children)
{
    const char *margin = child_margin(layout, span);
    return arena_printf(
        layout->arena, "%s%s", margin,
        strings_join_with(layout->arena, children, arena_printf(layout->arena, ",\n%s", margin)));
}

/* The comma is a separate edit, so that a comment after the last child stays with it. */
static Edits add_in_flow(const Layout *layout, const Span *span, const Strings *children)
{
    Arena *arena = layout->arena;
    Edits edits = {0};
    const char *bracket = span->end - 1, *lines = join_children(layout, span, children);
    if (span->first && !is_followed_by_comma(span->content_end))
        add_edit(layout, &edits, span->content_end, 0, ",");
    if (starts_its_line(layout, bracket))
        add_edit(layout, &edits, line_start(layout, bracket), 0,
                 arena_printf(arena, "%s\n", lines));
    else if (layout->is_json && !span->first)
        add_edit(layout, &edits, bracket, 0,
                 arena_printf(arena, "\n%s\n%s", lines, margin_at(layout, bracket)));
    else
        add_edit(layout, &edits, bracket, 0, arena_printf(arena, "\n%s", lines));
    return edits;
}

Edits edit_add_member(Arena *arena, const char *text, const char *key, const Node *value)
{
    Layout layout = find_layout(arena, text, key);
    const char *rest = layout.root.style == STYLE_FLOW ? " []" : "";
    if (value)
        rest = arena_printf(
            arena, " %s",
            format_node(&layout, &(Node){.kind = value->kind, .text = value->text}, true));
    Strings members = {0};
    strings_add(arena, &members,
                arena_printf(arena, layout.is_json ? "\"%s\":%s" : "%s:%s", key, rest));
    if (layout.root.style == STYLE_FLOW)
        return add_in_flow(&layout, &layout.root, &members);
    return add_lines(&layout, layout.document_end,
                     layout.root.first ? indent_at(&layout, layout.root.first) : 0, *members.items);
}

Edits edit_add_elements(Arena *arena, const char *text, const char *key, const Node *list)
{
    Layout layout = find_layout(arena, text, key);
    const Span *value = &layout.value;
    Edits edits = {0};
    bool is_scalar = value->style == STYLE_SCALAR,
         is_empty = is_scalar && value->start == value->end;
    /* A null is replaced, but an alias, anchor or tag in its place would be lost. */
    if (!value->start || (is_scalar && !is_empty && strchr("*&!", *value->start)))
        return edits;
    if (value->style == STYLE_BLOCK || (is_empty && layout.root.style == STYLE_BLOCK)) {
        size_t indent = indent_at(&layout, value->start);
        const char *at = after_entry(value->end, indent);
        if (is_empty) /* a new list is indented like the file's other lists */
            indent = layout.first_list ? indent_at(&layout, layout.first_list) : indent + 2;
        return add_lines(&layout, at, indent, format_node(&layout, list, false));
    }
    Strings elements = {0};
    FOR_EACH_CHILD (element, list)
        strings_add(arena, &elements, format_node(&layout, element, true));
    if (value->style == STYLE_FLOW)
        return add_in_flow(&layout, value, &elements);
    add_edit(&layout, &edits, value->start, (size_t)(value->end - value->start),
             arena_printf(arena, "%s[\n%s]", value->start[-1] == ':' ? " " : "",
                          join_children(&layout, value, &elements)));
    return edits;
}

/* libyaml skips comments, so they are what lies between its tokens. The first line of a block
 * scalar can hold one too. */
Place edit_find_comment(const char *text)
{
    Scanner scanner = {0};
    const char *comment = NULL;
    scanner_open(&scanner, text);
    for (yaml_token_t token; !comment && *scanner.at && yaml_parser_scan(&scanner.parser, &token) &&
                             token.type != YAML_NO_TOKEN;) {
        const char *gap = scanner.at, *end = at_mark(&scanner, token.start_mark);
        if (token.type == YAML_SCALAR_TOKEN && (*end == '|' || *end == '>'))
            end = str_next_line(end);
        comment = memchr(gap, '#', (size_t)(end - gap));
        at_mark(&scanner, token.end_mark);
        yaml_token_delete(&token);
    }
    yaml_parser_delete(&scanner.parser);
    return comment ? place_of_offset(text, (size_t)(comment - text)) : (Place){0};
}
