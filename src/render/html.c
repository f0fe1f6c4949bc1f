/* One page that needs nothing else: no script, and nothing to fetch. */
#include "render/html_chart.h"
#include "render/html_style.h"
#include "render/html_table.h"
#include "render/html_timeline.h"
#include "render/html_words.h"
#include "render/renderer.h"

enum { ENTRIES_IN_VIEW = 10 };

static void add_head(Text *out, const Page *page)
{
    text_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    text_printf(out, "<title>clreport %s%s%s</title>\n", page->command, page->is_gate ? ": " : "",
                page->is_gate ? verdict_word(page->verdict) : "");
    html_add_style(out);
    text_add(out, "</head>\n");
}

static void add_header(Text *out, const Page *page)
{
    text_printf(out, "<header class=\"%s\"><h1>clreport %s",
                html_class_of(page->is_gate ? verdict_tone(page->verdict) : TONE_PLAIN),
                page->command);
    if (page->is_gate)
        text_printf(out, ": <span>%s</span>", verdict_word(page->verdict));
    text_add(out, "</h1>");
    html_add_element(out, "p", TONE_PLAIN, page->conclusion);
    html_add_element(out, "p", TONE_FAINT, page->dates);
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
    for (size_t i = 0; i < entry->details.count; i++)
        html_add_element(out, "p", TONE_FAINT, entry->details.items[i]);
    html_add_hosts(out, &entry->hosts);
    text_add(out, "</div></article>\n");
}

static void add_entries(Text *out, const Section *section)
{
    size_t count = section->entries.count, in_view = html_count_in_view(count, ENTRIES_IN_VIEW);
    for (size_t i = 0; i < count; i++) {
        if (i == in_view)
            html_open_fold(out, count - in_view, "entries");
        add_entry(out, &section->entries.items[i]);
    }
    text_add(out, in_view < count ? "</details>\n" : "");
}

static void add_section(Text *out, const Section *section)
{
    text_add(out, "<section>");
    html_add_element(out, "h2", TONE_PLAIN, section->heading);
    html_add_element(out, "p", TONE_FAINT, section->lead);
    text_add_char(out, '\n');
    add_entries(out, section);
    html_add_chart(out, section);
    if (section->rows.count)
        html_add_table(out, section);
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
    text_add(out, "</main>\n</body>\n</html>\n");
}

const Renderer html_renderer = {.page = write_page};
