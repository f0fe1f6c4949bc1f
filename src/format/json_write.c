#include "format/json.h"

#include <cJSON.h>
#include <string.h>

#include "base/memory.h"
#include "base/utf8.h"

static bool is_plain(const char *string)
{
    for (; *string; string++)
        if ((uint8_t)*string < ' ' || (uint8_t)*string > '~' || *string == '"' || *string == '\\' ||
            *string == '#')
            return false;
    return true;
}

/* cJSON does the escaping that JSON requires. What a terminal or a CI runner would still obey is
 * escaped on top of that. */
static void write_escaped(Text *out, const char *string)
{
    enum { LONGEST_ESCAPE = sizeof "\\u0000" - 1, CJSON_SLACK = 8 };
    cJSON item = {.type = cJSON_String, .valuestring = (char *)string};
    size_t room = strlen(string) * LONGEST_ESCAPE + CJSON_SLACK;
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

static void write_string(Text *out, const char *string)
{
    if (!is_plain(string)) {
        write_escaped(out, string);
        return;
    }
    text_add_char(out, '"');
    text_add(out, string);
    text_add_char(out, '"');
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
