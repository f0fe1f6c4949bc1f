/* A table as CSV, as in RFC 4180. */
#include "base/str.h"
#include "render/render.h"

void csv_add(Text *out, const char *untrusted)
{
    const char *text = untrusted;
    char first = *str_skip_blanks(text);
    text_add_char(out, '"');
    /* A spreadsheet would evaluate such text as a formula, unless an apostrophe comes first. */
    if ((first && strchr("=+-@", first)) || *text == '\t' || *text == '\r')
        text_add_char(out, '\'');
    while (*text) {
        uint32_t c = utf8_next(&text);
        if (c == '"')
            text_add(out, "\"\"");
        else if (utf8_is_invisible(c) && c != '\n' && c != '\r' && c != '\t')
            text_printf(out, "\\u%04x", c);
        else
            utf8_add(out, c);
    }
    text_add_char(out, '"');
}

/* The names of the columns are trusted. */
static void write_header(Text *out, const Strings *columns)
{
    for (size_t i = 0; i < columns->count; i++)
        text_printf(out, "%s%s", i ? "," : "", columns->items[i]);
    text_add(out, "\r\n");
}

static void write_table(Text *out, const Section *table)
{
    write_header(out, &table->columns);
    FOR_EACH (const Row, row, table->rows) {
        FOR_EACH (const Phrase, cell, row->cells) {
            text_add(out, cell == row->cells.items ? "" : ",");
            if (*cell->text)
                csv_add(out, cell->text);
        }
        text_add(out, "\r\n");
    }
}

static void write_rows(Text *out, const Rows *rows)
{
    write_header(out, &rows->columns);
    FOR_EACH_CHILD (row, rows->list) {
        FOR_EACH (const char *, column, rows->columns) {
            const Node *cell = node_get(row, *column);
            text_add(out, column == rows->columns.items ? "" : ",");
            if (cell && cell->kind != NODE_NULL)
                (cell->kind == NODE_STRING ? csv_add : text_add)(out, cell->text);
        }
        text_add(out, "\r\n");
    }
}

const Renderer csv_renderer = {.table = write_table, .rows = write_rows};
