/* RFC 4180. An empty cell is null, and "" is empty text. */
#include <string.h>

#include "base/str.h"
#include "export/export.h"

static void write_text(Text *out, const char *text)
{
    char first = *str_skip_blanks(text);
    text_add_char(out, '"');
    /* A spreadsheet would run it as a formula; the apostrophe is its own mark for text. */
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

static void write_cell(Text *out, const char *prefix, const Column *column, Cell cell,
                       bool is_first)
{
    (void)prefix;
    text_add(out, is_first ? "" : ",");
    if (!cell.is_known)
        return;
    if (cell.text)
        write_text(out, cell.text);
    else if (column->type == COLUMN_BOOLEAN)
        text_add(out, cell.number ? "true" : "false");
    else if (column->type == COLUMN_THOUSANDTHS)
        cell_write_thousandths(out, cell);
    else
        text_add_uint(out, cell.number);
}

static void write_head(Export *run)
{
    columns_write_names(&run->out, ",");
    text_add(&run->out, "\r\n");
}

static void write_rows(Export *run, Arena *scratch, const Snapshot *snapshot)
{
    snapshot_write_rows(&run->out, scratch, snapshot, write_cell, "", "\r\n");
}

const Exporter csv_exporter = {.begin = write_head, .add = write_rows};
