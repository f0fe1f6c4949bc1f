/* NDJSON: each row is a JSON object on a line of its own. */
#include <inttypes.h>

#include "export/export.h"
#include "format/format.h"

static void write_cell(Text *out, const char *prefix, const Column *column, Cell cell)
{
    text_add_char(out, '"');
    text_add(out, prefix);
    text_add(out, column->name);
    text_add(out, "\":");
    if (!cell.is_known)
        text_add(out, "null");
    else if (cell.text)
        json_write_inline(out, &(Node){.kind = NODE_STRING, .text = cell.text});
    else if (column->type == COLUMN_INTEGER && cell.number >= FIRST_INEXACT_DOUBLE)
        text_printf(out, "\"%" PRIu64 "\"", cell.number);
    else
        write_scalar_cell(out, column, cell);
}

static void write_rows(Export *run, Arena *scratch, const Snapshot *snapshot)
{
    write_flat_rows(&run->out, scratch, snapshot, write_cell, "{", "}\n");
}

const Exporter ndjson_exporter = {.add = write_rows};
