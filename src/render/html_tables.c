/* The tables of an HTML page. On a phone a row's cells stack, but a grid keeps its
 * columns, and scrolls in its frame. */
#include "base/str.h"
#include "render/internal.h"

/* A grid with more columns is cut into several, so that each fits a sheet of paper. */
enum { MAX_GRID_COLUMNS = 8, VISIBLE_ROWS = 15, MAX_UNWRAPPED_LENGTH = 24 };

typedef struct {
    HtmlWriter *writer;
    const Section *section;
    const char **classes; /* the class of each column */
    size_t first, end;    /* the columns that are written after that of the rows' names */
} Table;

static const char *column_class(const Section *section, size_t column)
{
    bool has_only_numbers = true;
    FOR_EACH (const Row, row, section->rows) {
        const char *text = row->cells.items[column].text;
        if (section->is_grid || strlen(text) > MAX_UNWRAPPED_LENGTH)
            return "prose";
        has_only_numbers &= text[strspn(text, DIGITS ",")] == '\0';
    }
    return has_only_numbers ? "number" : "brief";
}

/* A long key may break after a '_', which keeps its column narrow. */
static void add_breakable(Text *out, const char *untrusted)
{
    Text safe = {0};
    text_add(&safe, "");
    xml_add(&safe, untrusted);
    for (const char *at = safe.data; *at; at++) {
        text_add_char(out, *at);
        if (*at == '_' && at > safe.data && at[-1] != '_' && at[1] != '_')
            text_add(out, "<wbr>");
    }
    text_free(&safe);
}

static void add_phrase(Text *out, Phrase phrase)
{
    text_add(out, phrase.sign ? "<span role=\"img\" aria-label=\"" : "");
    xml_add(out, phrase.text);
    if (phrase.sign)
        text_printf(out, "\">%s</span>", phrase.sign);
}

static void add_in_full(Text *out, const char *summary, Phrase phrase)
{
    html_open_details(out, summary);
    xml_add(out, phrase.in_full);
    text_add(out, "</details>");
}

static void add_cell(const Table *table, const Row *row, size_t column)
{
    Text *out = table->writer->out;
    Phrase cell = row->cells.items[column];
    text_printf(out, "<td class=\"%s %s", table->classes[column], html_class_of(cell.tone));
    /* Where cells stack, each repeats the head of its column. */
    if (!table->section->is_grid) {
        text_add(out, "\" data-head=\"");
        xml_add(out, table->section->columns.items[column]);
    }
    text_add(out, "\">");
    add_phrase(out, cell);
    text_add(out, "</td>");
}

static void add_row(const Table *table, const Row *row)
{
    Text *out = table->writer->out;
    text_printf(out, "<tr class=\"%s\"><th scope=\"row\">", html_class_of(row->cells.items->tone));
    add_breakable(out, row->cells.items->text);
    text_add(out, "</th>");
    for (size_t i = table->first; i < table->end; i++)
        add_cell(table, row, i);
    text_add(out, "</tr>\n");

    /* A long list gets the table's whole width. */
    size_t start = out->length;
    text_printf(out, "<tr class=\"under\"><td colspan=\"%zu\">", table->end - table->first + 1);
    size_t empty = out->length;
    html_add_hosts(table->writer, &row->hosts);
    for (size_t i = 0; i < table->end; i = MAX(i + 1, table->first))
        if (row->cells.items[i].in_full)
            add_in_full(out,
                        i ? arena_printf(table->writer->scratch, "In full, for %s",
                                         table->section->columns.items[i])
                          : "All their names",
                        row->cells.items[i]);
    if (out->length == empty)
        text_truncate(out, start);
    else
        text_add(out, "</td></tr>\n");
}

static void add_rows(const Table *table, size_t first, size_t end)
{
    Text *out = table->writer->out;
    const Section *section = table->section;
    /* The frame takes the focus, so that a keyboard can scroll it. */
    text_printf(out, "<div class=\"box %s\" tabindex=\"0\" role=\"group\" aria-label=\"",
                section->is_grid ? "grid" : "list");
    xml_add(out, str_or(section->heading, "Results"));
    text_printf(out, "\"><table style=\"--columns:%zu\">\n<thead><tr>", table->end - table->first);
    for (size_t i = 0; i < table->end; i = MAX(i + 1, table->first)) {
        text_printf(out, "<th scope=\"col\" class=\"%s\">", i ? table->classes[i] : "prose");
        xml_add(out, section->columns.items[i]);
        text_add(out, "</th>");
    }
    text_add(out, "</tr></thead>\n<tbody>\n");
    for (size_t i = first; i < end; i++)
        add_row(table, &section->rows.items[i]);
    text_add(out, "</tbody></table></div>\n");
}

static void add_sentences(Text *out, const Section *section)
{
    text_add(out, "<ul class=\"sentences\">");
    FOR_EACH (const Row, row, section->rows) {
        Phrase sentence = row->cells.items[0];
        text_printf(out, "<li class=\"%s\">", html_class_of(sentence.tone));
        add_phrase(out, sentence);
        if (sentence.in_full)
            add_in_full(out, "In full", sentence);
        text_add(out, "</li>\n");
    }
    text_add(out, "</ul>");
}

static void add_grids(Table *table)
{
    size_t columns = table->section->columns.count - 1,
           grids = (columns + MAX_GRID_COLUMNS - 1) / MAX_GRID_COLUMNS;
    for (size_t i = 0; i < grids; i++) {
        table->first = 1 + columns * i / grids;
        table->end = 1 + columns * (i + 1) / grids;
        add_rows(table, 0, table->section->rows.count);
    }
}

void html_add_table(HtmlWriter *writer, const Section *section)
{
    size_t columns = section->columns.count, rows = section->rows.count,
           visible = html_visible_count(rows, VISIBLE_ROWS);
    Table table = {writer, section, ARENA_ARRAY(writer->scratch, const char *, columns), 1,
                   columns};
    for (size_t i = 0; i < columns; i++)
        table.classes[i] = column_class(section, i);
    if (columns == 1) {
        add_sentences(writer->out, section);
    } else if (section->is_grid) {
        add_grids(&table);
    } else {
        add_rows(&table, 0, visible);
        if (visible == rows)
            return;
        html_open_details(writer->out, describe_count(writer->scratch, rows - visible, "more row"));
        add_rows(&table, visible, rows);
        text_add(writer->out, "</details>\n");
    }
}
