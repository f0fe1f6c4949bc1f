/* CSV as in RFC 4180. An empty cell is null, and "" is empty text. */
#include "export/export.h"
#include "render/render.h"

static void write_cell(Text *out, const char *prefix, const Column *column, Cell cell)
{
    (void)prefix;
    if (cell.text)
        csv_add(out, cell.text);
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
