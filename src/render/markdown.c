#include "render/markdown.h"

#include "render/escape.h"

/* The rest is room for the headings and notes that follow a table. */
enum { MOST_TABLE_BYTES = 48000, MOST_BYTES = 56000 };

void markdown_heading(Text *out, size_t level, const char *text)
{
    text_add_repeated(out, '#', level);
    text_add_char(out, ' ');
    markdown_paragraph(out, text);
}

void markdown_paragraph(Text *out, const char *text)
{
    markdown_add(out, text);
    text_add(out, "\n\n");
}

void markdown_list(Text *out, const Strings *items)
{
    enum { MOST_ITEMS = 20 };
    size_t written = 0;
    for (; written < SMALLER(items->count, MOST_ITEMS) && out->length < MOST_BYTES; written++) {
        text_add(out, "- ");
        markdown_add(out, items->items[written]);
        text_add_char(out, '\n');
    }
    if (written < items->count)
        text_printf(out, "- and %zu more\n", items->count - written);
    if (items->count)
        text_add_char(out, '\n');
}

static void write_row(Text *out, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text_add(out, "| ");
        markdown_add(out, cells[i]);
        text_add_char(out, ' ');
    }
    text_add(out, "|\n");
}

void markdown_table_head(Text *out, const char *const *cells, size_t count)
{
    write_row(out, cells, count);
    for (size_t i = 0; i < count; i++)
        text_add(out, "|---");
    text_add(out, "|\n");
}

bool markdown_table_row(Text *out, const char *const *cells, size_t count)
{
    size_t before = out->length;
    write_row(out, cells, count);
    if (out->length <= MOST_TABLE_BYTES)
        return true;
    text_truncate(out, before);
    return false;
}

void markdown_table_end(Text *out, size_t left_out)
{
    text_add_char(out, '\n');
    if (left_out)
        text_printf(out, "%zu more did not fit; the JSON output has them all.\n\n", left_out);
}
