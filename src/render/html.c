/* A self-contained HTML page, without scripts or external resources. */
#include <string.h>

#include "base/str.h"
#include "render/internal.h"

/* A section's table, which scrolls in its box or, on a phone, stacks its cells. A grid never
 * stacks. */

enum { VISIBLE_ROWS = 15, MAX_UNWRAPPED_LENGTH = 32, MAX_SLIM_COLUMNS = 6 };

typedef struct {
    const Section *section;
    const char **classes; /* the class of each column */
} Table;

static const char *column_class(const Section *section, size_t column)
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

/* A row's name stays in view as a phone scrolls sideways, so it must be narrow: it may break after
 * a '_'. */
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
        text_printf(out, "<td class=\"%s %s", table->classes[i], html_class_of(cell.tone));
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
    /* A grid with few columns fits a desktop screen, where it needs no scrolling of its own. */
    const char *kind = !section->is_grid                            ? " list"
                       : section->columns.count <= MAX_SLIM_COLUMNS ? " grid slim"
                                                                    : " grid";
    text_printf(out, "<div class=\"box%s\"><table>\n", kind);
    if (section->columns.count > 1) {
        text_add(out, "<thead><tr>");
        for (size_t i = 0; i < section->columns.count; i++) {
            text_printf(out, "<th scope=\"col\" class=\"%s\">", table->classes[i]);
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

static void add_table(Text *out, const Section *section)
{
    Arena scratch = {0};
    Table table = {section, ARENA_ARRAY(&scratch, const char *, section->columns.count)};
    size_t count = section->rows.count,
           visible = section->is_grid ? count : html_visible_count(count, VISIBLE_ROWS);
    for (size_t i = 0; i < section->columns.count; i++)
        table.classes[i] = column_class(section, i);
    add_rows(out, &table, 0, visible);
    if (visible < count) {
        html_open_details(out, count - visible, "rows");
        add_rows(out, &table, visible, count);
        text_add(out, "</details>\n");
    }
    arena_free(&scratch);
}

enum { VISIBLE_ENTRIES = 10 };

extern const char *const page_css[]; /* the lines of page.css */

static void add_head(Text *out, const Page *page)
{
    text_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    text_printf(out, "<title>clreport %s%s%s</title>\n", page->command,
                page->has_verdict ? ": " : "",
                page->has_verdict ? verdict_word(page->verdict) : "");
    text_add(out, "<style>\n");
    for (const char *const *line = page_css; *line; line++)
        text_add(out, *line);
    text_add(out, "</style>\n</head>\n");
}

static void add_lines(Text *out, Tone tone, const Strings *lines)
{
    FOR_EACH (const char *, line, *lines)
        html_add_element(out, "p", tone, *line);
}

static void add_header(Text *out, const Page *page)
{
    text_printf(out, "<header class=\"%s\"><h1>clreport %s",
                html_class_of(page->has_verdict ? verdict_tone(page->verdict) : TONE_PLAIN),
                page->command);
    if (page->has_verdict)
        text_printf(out, ": <span>%s</span>", verdict_word(page->verdict));
    text_add(out, "</h1>");
    html_add_element(out, "p", TONE_PLAIN, page->conclusion);
    html_add_element(out, "p", TONE_FAINT, page->title);
    html_add_element(out, "p", TONE_FAINT, page->dates);
    add_lines(out, TONE_FAINT, &page->preamble);
    add_lines(out, TONE_FAINT, &page->legend);
    text_add(out, "</header>\n");
}

static void add_entry(Text *out, const Entry *entry)
{
    text_printf(out, "<article class=\"%s\"><div class=\"label\">", html_class_of(entry->tone));
    html_add_words(out, entry->label);
    text_add(out, "</div>\n<div>");
    html_add_element(out, "p", TONE_STRONG, entry->subject);
    text_add_char(out, '\n');
    html_add_element(out, "p", TONE_PLAIN, entry->message);
    add_lines(out, TONE_FAINT, &entry->details);
    if (entry->rule)
        text_printf(out, "<p class=\"faint\"><code>[%s]</code></p>", entry->rule);
    html_add_hosts(out, &entry->hosts);
    text_add(out, "</div></article>\n");
}

static void add_entries(Text *out, const Section *section)
{
    const Entries *entries = section_shown_entries(section);
    size_t count = entries->count, visible = html_visible_count(count, VISIBLE_ENTRIES);
    for (size_t i = 0; i < count; i++) {
        if (i == visible)
            html_open_details(out, count - visible, "entries");
        add_entry(out, &entries->items[i]);
    }
    text_add(out, visible < count ? "</details>\n" : "");
}

static void add_section(Text *out, const Section *section)
{
    text_add(out, "<section>");
    html_add_element(out, "h2", TONE_PLAIN, str_or(section->heading, "Results"));
    html_add_element(out, "p", TONE_FAINT, section->lead);
    text_add_char(out, '\n');
    add_entries(out, section);
    html_add_chart(out, section);
    if (section->rows.count)
        add_table(out, section);
    if (section->timeline.lanes.count)
        html_add_timeline(out, &section->timeline);
    text_add(out, "</section>\n");
}

static void write_page(const Terminal *terminal, const Page *page)
{
    Text *out = terminal->out;
    add_head(out, page);
    text_add(out, "<body>\n");
    add_header(out, page);
    text_add(out, "<main>\n");
    FOR_EACH (const Section, section, page->sections)
        add_section(out, section);
    if (page->notes.count) {
        text_add(out, "<section><h2>Notes</h2>");
        add_lines(out, TONE_PLAIN, &page->notes);
        text_add(out, "</section>\n");
    }
    text_add(out, "</main>\n</body>\n</html>\n");
}

const Renderer html_renderer = {.page = write_page};
