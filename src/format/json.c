/* JSON text to and from a document tree, through cJSON. */
#include <cJSON.h>
#include <string.h>

#include "base/str.h"
#include "format/internal.h"
#include "os/thread.h"

/* cJSON's allocator is global, so each thread sets the arena for its own parse here. */
static _Thread_local Arena *parse_arena;

static void *allocate(size_t size)
{
    /* Each item later becomes a Node in the same memory, which halves what a document takes. */
    return arena_alloc_raw(parse_arena, size == sizeof(cJSON) ? MAX(size, sizeof(Node)) : size);
}

static void free_nothing(void *block)
{
    (void)block;
}

static void install_hooks(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free_nothing});
}

/* cJSON keeps neither places nor the digits of numbers, and accepts invalid strings. So its tree is
 * converted while a cursor follows the same tokens through the text. */
typedef struct {
    Arena *arena;
    Error *error;
    KeyRule key_rule;
    const char *at, *line_start;
    uint32_t line;
} Walk;

static Place here(const Walk *walk)
{
    return (Place){walk->line, (uint32_t)(walk->at - walk->line_start) + 1};
}

/* cJSON has found a token there, so this cannot run off the end. */
static void skip_to_token(Walk *walk)
{
    const char *at = walk->at;
    for (; (uint8_t)*at <= ' ' || *at == ':' || *at == ',' || *at == '}' || *at == ']'; at++) {
        if (*at == '\n') {
            walk->line++;
            walk->line_start = at + 1;
        }
    }
    walk->at = at;
}

static bool skip_string(Walk *walk)
{
    const char *at = walk->at + 1;

    for (; *at != '"'; at++) {
        if ((uint8_t)*at < ' ')
            return FAIL_AT(walk->error, here(walk), "a raw control character inside a string");
        if (*at == '\\' && *++at == 'u') {
            /* cJSON reads a malformed escape as U+0000 too, and ends the string there. */
            if (strspn(at + 1, DIGITS "abcdefABCDEF") < 4 || str_starts(at + 1, "0000"))
                return FAIL_AT(walk->error, here(walk), "a string holds \\%.5s, which is not text",
                               at);
        }
    }
    walk->at = at + 1;
    return true;
}

static bool skip_digits(const char **cursor)
{
    const char *start = *cursor;
    while (is_digit(**cursor))
        ++*cursor;
    return *cursor > start;
}

bool is_json_number(const char *text)
{
    text += *text == '-';
    if ((text[0] == '0' && is_digit(text[1])) || !skip_digits(&text))
        return false;
    if (*text == '.') {
        text++;
        if (!skip_digits(&text))
            return false;
    }
    if (to_lower(*text) != 'e')
        return !*text;
    text += text[1] == '+' || text[1] == '-' ? 2 : 1;
    return skip_digits(&text) && !*text;
}

static bool copy_number(Walk *walk, Node *node)
{
    size_t length = 0;
    for (char c;
         is_digit(c = walk->at[length]) || c == '.' || c == '-' || c == '+' || to_lower(c) == 'e';)
        length++;
    node->kind = NODE_NUMBER;
    node->text = arena_substring(walk->arena, walk->at, length);
    if (!is_json_number(node->text))
        return FAIL_AT(walk->error, here(walk), "'%s' is not a JSON number", node->text);
    walk->at += length;
    return true;
}

/* Puts an empty node in the memory of an item, and gives a copy of the item in `saved`. */
static Node *replace_item(const Walk *walk, cJSON *item, cJSON *saved)
{
    memcpy(saved, item, sizeof *saved);
    return memcpy(item, &(Node){.arena = walk->arena, .place = here(walk)}, sizeof(Node));
}

static bool copy_value(Walk *walk, const cJSON *item, Node *node, size_t depth);

static bool copy_children(Walk *walk, const cJSON *item, Node *node, size_t depth)
{
    if (depth == MAX_NESTING)
        return refuse_nesting(walk->error, here(walk));
    node->kind = *walk->at++ == '{' ? NODE_MAP : NODE_LIST;
    for (cJSON member = {.next = item->child}; member.next;) {
        skip_to_token(walk);
        Node *child = replace_item(walk, member.next, &member);
        node_append(node, member.string, child);
        if ((member.string && !skip_string(walk)) || !copy_value(walk, &member, child, depth + 1))
            return false;
    }
    return node->kind == NODE_LIST || walk->key_rule == KEYS_MAY_REPEAT ||
           node_check_keys(node, walk->error);
}

static bool copy_value(Walk *walk, const cJSON *item, Node *node, size_t depth)
{
    skip_to_token(walk);
    switch (item->type) {
    case cJSON_Object:
    case cJSON_Array:
        return copy_children(walk, item, node, depth);
    case cJSON_Number:
        return copy_number(walk, node);
    case cJSON_String:
        node->kind = NODE_STRING;
        node->text = item->valuestring;
        return skip_string(walk);
    default:
        node->kind = item->type == cJSON_NULL ? NODE_NULL : NODE_BOOL;
        node->text = item->type == cJSON_NULL   ? "null"
                     : item->type == cJSON_True ? "true"
                                                : "false";
        walk->at += strlen(node->text);
        return true;
    }
}

JsonExtent json_scan(JsonScan *scan, const char *text, size_t length)
{
    while (scan->offset < length) {
        char c = text[scan->offset++];
        if (scan->in_string) {
            scan->offset += c == '\\';
            /* No string spans lines, which limits the harm of a document that was cut in one. */
            scan->in_string = c != '"' && c != '\n';
        } else if (c == '"') {
            scan->in_string = true;
        } else if (c == '{' || c == '[') {
            if (++scan->depth > MAX_NESTING)
                return JSON_TOO_DEEP;
        } else if ((c == '}' || c == ']') && scan->depth && --scan->depth == 0) {
            return JSON_CLOSED;
        }
    }
    return JSON_UNFINISHED;
}

/* Names a usual mistake in JSON that was edited by hand. */
static const char *syntax_hint(const char *text, const char *token)
{
    const char *before = token;
    while (before > text && is_blank(before[-1]))
        before--;
    if (*token == '/')
        return "; JSON has no comments";
    if ((*token == '}' || *token == ']') && before > text && before[-1] == ',')
        return "; remove the comma before the closing bracket";
    return "";
}

static void explain_failure(const char *text, size_t length, const char *stop, Error *error)
{
    JsonScan scan = {0};
    JsonExtent extent = json_scan(&scan, text, length);
    /* cJSON stops at the token that it did not expect, or one byte later if it expected a key. */
    if (stop > text && strchr("}/", stop[-1]) && *syntax_hint(text, stop - 1))
        stop--;
    size_t offset = (size_t)(stop - text);
    if (extent == JSON_TOO_DEEP)
        refuse_nesting(error, place_of_offset(text, scan.offset - 1));
    else if (extent == JSON_UNFINISHED && !strchr(str_skip_blanks(stop), '\n'))
        error_set(error, place_of_offset(text, length), "the JSON is cut off: it ends too early");
    else
        error_set(error, place_of_offset(text, offset), "invalid JSON at '%.*s'%s",
                  (int)MIN(strcspn(stop, "\n"), 24), stop, syntax_hint(text, stop));
}

/* The first value past the limit, or NULL. It does not use json_scan, which stops at deep nesting
 * and ends a string at a line break, while cJSON goes on in both cases. */
static const char *find_excess_value(const char *text)
{
    size_t values = 1, depth = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '"') {
            for (at++; *at != '"'; at += 1 + (*at == '\\' && at[1]))
                if (!*at)
                    return NULL;
        } else if (*at == ',' || *at == '{' || *at == '[') {
            const char *next = str_skip_blanks(at + 1);
            depth += *at != ',';
            if (*next != '}' && *next != ']' && ++values > MAX_DOCUMENT_VALUES)
                return next;
        } else if ((*at == '}' || *at == ']') && depth && --depth == 0) {
            break;
        }
    }
    return NULL;
}

static bool check_nothing_follows(const char *text, const char *end, Error *error)
{
    end = str_skip_blanks(end);
    if (!*end)
        return true;
    Place place = place_of_offset(text, (size_t)(end - text));
    if (*end == '{')
        return refuse_second_document(error, place);
    return FAIL_AT(error, place, "unexpected text after the end of the JSON");
}

Node *json_read(Arena *arena, const char *text, KeyRule key_rule, Error *error)
{
    static Once once = ONCE_INIT;
    run_once(&once, install_hooks);
    size_t length = strlen(text);
    /* A value takes two bytes at least, so only a very long text needs counting. */
    const char *excess = length / 2 >= MAX_DOCUMENT_VALUES ? find_excess_value(text) : NULL;
    if (excess) {
        refuse_value_count(error, place_of_offset(text, (size_t)(excess - text)));
        return NULL;
    }
    const char *end = text;
    parse_arena = arena;
    const cJSON *parsed = cJSON_ParseWithLengthOpts(text, length + 1, &end, false);
    if (!parsed) {
        explain_failure(text, length, end, error);
        return NULL;
    }
    Walk walk = {arena, error, key_rule, text, text, 1};
    Node *root = node_new(arena, NODE_NULL);
    skip_to_token(&walk);
    root->place = here(&walk);
    /* cJSON steps over a byte-order mark, and the walk must stay in step. */
    scan_literal(&walk.at, "\xef\xbb\xbf");
    return copy_value(&walk, parsed, root, 0) && check_nothing_follows(text, end, error) ? root
                                                                                         : NULL;
}

/* Writing */

static bool is_plain(const char *string)
{
    for (; *string; string++)
        if ((uint8_t)*string < ' ' || (uint8_t)*string > '~' || *string == '"' || *string == '\\' ||
            *string == '#')
            return false;
    return true;
}

/* cJSON does the escaping that JSON requires. Characters that a terminal or a CI runner would still
 * interpret are escaped as well. */
static void write_string(Text *out, const char *string)
{
    if (is_plain(string)) {
        text_add_char(out, '"');
        text_add(out, string);
        text_add_char(out, '"');
        return;
    }
    enum { MAX_ESCAPE_LENGTH = sizeof "\\u0000" - 1, CJSON_SLACK = 8 };
    cJSON item = {.type = cJSON_String, .valuestring = (char *)string};
    size_t room = strlen(string) * MAX_ESCAPE_LENGTH + CJSON_SLACK;
    Text quoted = {0};
    if (!cJSON_PrintPreallocated(&item, text_reserve(&quoted, room), (int)room, false))
        memory_exhausted();
    for (const char *at = quoted.data; *at;) {
        bool is_command = utf8_starts_inline_command(at);
        uint32_t c = utf8_next(&at);
        if (is_command || utf8_is_invisible(c))
            text_printf(out, "\\u%04x", c);
        else
            utf8_add(out, c);
    }
    text_free(&quoted);
}

static void start_line(Text *out, size_t depth)
{
    text_add_char(out, '\n');
    text_add_repeated(out, ' ', 2 * depth);
}

static void write_node(Text *out, const Node *node, size_t depth, bool one_line);

static void write_children(Text *out, const Node *node, size_t depth, bool one_line)
{
    bool is_map = node->kind == NODE_MAP;
    text_add_char(out, is_map ? '{' : '[');
    FOR_EACH_CHILD (child, node) {
        if (child != node->first)
            text_add(out, one_line ? ", " : ",");
        if (!one_line)
            start_line(out, depth + 1);
        if (is_map) {
            write_string(out, child->key);
            text_add(out, ": ");
        }
        write_node(out, child, depth + 1, one_line);
    }
    if (node->first && !one_line)
        start_line(out, depth);
    text_add_char(out, is_map ? '}' : ']');
}

static void write_node(Text *out, const Node *node, size_t depth, bool one_line)
{
    if (node->kind == NODE_MAP || node->kind == NODE_LIST)
        write_children(out, node, depth, one_line || node->one_line);
    else if (node->kind == NODE_STRING)
        write_string(out, node->text);
    else
        text_add(out, node->kind == NODE_NULL ? "null" : node->text);
}

void json_write(Text *out, const Node *root)
{
    write_node(out, root, 0, false);
    text_add_char(out, '\n');
}

void json_write_inline(Text *out, const Node *node)
{
    write_node(out, node, 0, true);
}

const char *json_plain_text(Arena *arena, const Node *node)
{
    const Node *amount = node_get(node, "unit") ? node_get(node, "value") : NULL;
    if (amount)
        return amount->text;
    if (node->kind == NODE_STRING || node->text)
        return node->text;
    Text json = {0};
    json_write_inline(&json, node);
    return text_finish(&json, arena);
}
