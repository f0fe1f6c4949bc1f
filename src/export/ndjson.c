/* A JSON object for each row, one to a line. */
#include "export/export.h"
#include "format/format.h"

static void write_cell(Text *out, const char *prefix, const Column *column, Cell cell,
                       bool is_first)
{
    text_add(out, is_first ? "\"" : ",\"");
    text_add(out, prefix);
    text_add(out, column->name);
    text_add(out, "\":");
    if (!cell.is_known) {
        text_add(out, "null");
    } else if (cell.text) {
        json_write_inline(out, &(Node){.kind = NODE_STRING, .text = cell.text});
    } else if (column->type == COLUMN_BOOLEAN) {
        text_add(out, cell.number ? "true" : "false");
    } else if (column->type == COLUMN_THOUSANDTHS) {
        cell_write_thousandths(out, cell);
    } else {
        const char *quote = cell.number >= FIRST_INEXACT_DOUBLE ? "\"" : "";
        text_add(out, quote);
        text_add_uint(out, cell.number);
        text_add(out, quote);
    }
}

static void write_rows(Export *run, Arena *scratch, const Snapshot *snapshot)
{
    snapshot_write_rows(&run->out, scratch, snapshot, write_cell, "{", "}\n");
}

const Exporter ndjson_exporter = {.add = write_rows};
