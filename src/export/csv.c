/* CSV as in RFC 4180. An empty cell is null, and "" is empty text. */
#include <string.h>

#include "base/str.h"
#include "export/export.h"

static void write_text(Text *out, const char *text)
{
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

static void write_cell(Text *out, const char *prefix, const Column *column, Cell cell)
{
    (void)prefix;
    if (cell.text)
        write_text(out, cell.text);
    else if (cell.is_known)
        write_scalar_cell(out, column, cell);
}

static void write_header(Export *run)
{
    write_flat_header(&run->out);
    text_add(&run->out, "\r\n");
}

static void write_rows(Export *run, Arena *scratch, const Snapshot *snapshot)
{
    write_flat_rows(&run->out, scratch, snapshot, write_cell, "", "\r\n");
}

const Exporter csv_exporter = {.begin = write_header, .add = write_rows};
