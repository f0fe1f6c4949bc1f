#include "render/html_table.h"

#include <string.h>

#include "base/str.h"
#include "render/escape.h"
#include "render/html_words.h"

enum { ROWS_IN_VIEW = 15, MAX_UNWRAPPED_LENGTH = 32, MAX_SLIM_COLUMNS = 6 };

typedef struct {
    const Section *section;
    const char **layouts; /* the class of each column */
} Table;

static const char *layout_of(const Section *section, size_t column)
{
    bool has_only_numbers = !section->is_grid;
    FOR_EACH (const Row, row, section->rows) {
        const char *text = row->cells.items[column].text;
        if (strlen(text) > MAX_UNWRAPPED_LENGTH)
            return "prose";
        has_only_numbers &= text[strspn(text, str_ends(text, "%") ? DIGITS ".%" : DIGITS)] == '\0';
    }
    return has_only_numbers ? "number" : "brief";
}

/* It stays in view as a phone scrolls sideways, so it must be narrow: it may break after a '_'. */
static void add_row_name(Text *out, const char *name)
{
    Text safe = {0};
    text_add(&safe, "");
    xml_add(&safe, name);
    text_add(out, "<th scope=\"row\">");
    for (const char *at = safe.data; *at; at++) {
        text_add_char(out, *at);
        if (*at == '_' && at > safe.data && at[-1] != '_' && at[1] != '_')
            text_add(out, "<wbr>");
    }
    text_add(out, "</th>");
    text_free(&safe);
}

static void add_row(Text *out, const Table *table, const Row *row)
{
    text_add(out, "<tr>");
    for (size_t i = 0; i < row->cells.count; i++) {
        Phrase cell = row->cells.items[i];
        if (i == 0 && table->section->is_grid) {
            add_row_name(out, cell.text);
            continue;
        }
        text_printf(out, "<td class=\"%s %s", table->layouts[i], html_class_of(cell.tone));
        /* On a phone a row is a paragraph, in which each cell repeats the head of its column. */
        if (i && !table->section->is_grid) {
            text_add(out, "\" data-head=\"");
            xml_add(out, table->section->columns.items[i]);
        }
        text_add(out, "\">");
        html_add_words(out, cell.text);
        text_add(out, "</td>");
    }
    text_add(out, "</tr>\n");
    if (row->hosts.count) {
        text_printf(out, "<tr class=\"under\"><td colspan=\"%zu\">", row->cells.count);
        html_add_hosts(out, &row->hosts);
        text_add(out, "</td></tr>\n");
    }
}

static void add_rows(Text *out, const Table *table, size_t first, size_t end)
{
    const Section *section = table->section;
    /* A slim grid fits a desk's screen, where it needs no scrolling of its own. */
    const char *sort = !section->is_grid                            ? " list"
                       : section->columns.count <= MAX_SLIM_COLUMNS ? " grid slim"
                                                                    : " grid";
    text_printf(out, "<div class=\"box%s\"><table>\n", sort);
    if (section->columns.count > 1) {
        text_add(out, "<thead><tr>");
        for (size_t i = 0; i < section->columns.count; i++) {
            text_printf(out, "<th scope=\"col\" class=\"%s\">", table->layouts[i]);
            html_add_words(out, section->columns.items[i]);
            text_add(out, "</th>");
        }
        text_add(out, "</tr></thead>\n");
    }
    text_add(out, "<tbody>\n");
    for (size_t i = first; i < end; i++)
        add_row(out, table, &section->rows.items[i]);
    text_add(out, "</tbody></table></div>\n");
}

void html_add_table(Text *out, const Section *section)
{
    Arena scratch = {0};
    Table table = {section, ARENA_ARRAY(&scratch, const char *, section->columns.count)};
    size_t count = section->rows.count,
           in_view = section->is_grid ? count : html_count_in_view(count, ROWS_IN_VIEW);
    for (size_t i = 0; i < section->columns.count; i++)
        table.layouts[i] = layout_of(section, i);
    add_rows(out, &table, 0, in_view);
    if (in_view < count) {
        html_open_fold(out, count - in_view, "rows");
        add_rows(out, &table, in_view, count);
        text_add(out, "</details>\n");
    }
    arena_free(&scratch);
}
