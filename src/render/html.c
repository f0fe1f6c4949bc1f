/* A page for a recipient as one file of HTML, without scripts or requests. */
#include "base/str.h"
#include "render/internal.h"

extern const char *const page_css[]; /* the lines of page.css */

static void add_head(HtmlWriter *writer)
{
    Text *out = writer->out;
    const Page *page = writer->overview.page;
    const char *day = page->period.dated ? describe_time_for(writer->scratch, FOR_RECIPIENT,
                                                             page->period.last, TO_DAY)
                                         : NULL;
    text_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    html_add_element(out, "title", TONE_PLAIN,
                     arena_printf(writer->scratch, "GPU report: %s%s%s", str_or(page->title, ""),
                                  day ? ", " : "", str_or(day, "")));
    text_add(out, "\n<style>\n");
    for (const char *const *line = page_css; *line; line++)
        text_add(out, *line);
    text_add(out, "</style>\n</head>\n");
}

static void add_lines(Text *out, Tone tone, const Strings *lines)
{
    FOR_EACH (const char *, line, *lines)
        html_add_element(out, "p", tone, *line);
}

static void open_link(HtmlWriter *writer, const Highlight *highlight)
{
    if (highlight->entry)
        text_printf(writer->out, "<a href=\"#f%zu\">",
                    overview_entry_number(&writer->overview, highlight->entry));
    else
        text_printf(writer->out, "<a href=\"#s%zu\">", highlight->section + 1);
}

static void add_highlights(HtmlWriter *writer)
{
    enum { VISIBLE_HIGHLIGHTS = 5 };
    Text *out = writer->out;
    const Highlights *highlights = &writer->overview.highlights;
    size_t visible = html_visible_count(highlights->count, VISIBLE_HIGHLIGHTS);
    if (visible == 0)
        return;
    text_add(out, "<ul class=\"highlights\">");
    for (const Highlight *line = highlights->items; line < highlights->items + visible; line++) {
        text_add(out, "<li>");
        html_add_label(out, line->tone, line->label);
        open_link(writer, line);
        html_add_element(out, "strong", TONE_PLAIN, line->lead);
        text_add(out, line->lead ? ": " : "");
        xml_add(out, line->text);
        text_add(out, "</a></li>\n");
    }
    if (visible < highlights->count) {
        text_add(out, "<li><span></span>");
        open_link(writer, &highlights->items[visible]);
        text_printf(out, "And %s more</a></li>",
                    describe_number(writer->scratch, highlights->count - visible));
    }
    text_add(out, "</ul>\n");
}

static const char *heading_of(const Section *section)
{
    return str_or(section->heading, "Findings");
}

static void add_header(HtmlWriter *writer)
{
    Text *out = writer->out;
    const Page *page = writer->overview.page;
    text_printf(out, "<header class=\"%s\"><p class=\"faint\">GPUs and other OpenCL devices</p>\n",
                html_class_of(writer->overview.tone));
    html_add_element(out, "h1", TONE_PLAIN, page->title);
    text_add(out, "\n<div class=\"headline\">");
    add_lines(out, TONE_PLAIN, &writer->overview.headline);
    text_add(out, "</div>\n");
    html_add_element(out, "p", TONE_PLAIN, page->dates);
    add_highlights(writer);
    add_lines(out, TONE_FAINT, &page->preamble);
    text_add(out, "</header>\n");
    if (page->sections.count == 0)
        return;
    text_add(out, "<nav aria-label=\"Sections\">");
    for (size_t i = 0; i < page->sections.count; i++) {
        text_printf(out, "<a href=\"#s%zu\">", i + 1);
        xml_add(out, heading_of(&page->sections.items[i]));
        text_add(out, "</a>\n");
    }
    text_add(out, "</nav>\n");
}

static void add_explanations(HtmlWriter *writer, const Entry *entry, bool repeats_general_ones)
{
    Text *out = writer->out;
    size_t start = out->length;
    FOR_EACH (const Explanation, line, entry->explanations) {
        if (line->is_general &&
            !map_mark(writer->scratch, &writer->written, text_key(line->text)) &&
            !repeats_general_ones)
            continue;
        text_add(out, out->length == start ? "<dl>" : "");
        html_add_element(out, "dt", TONE_PLAIN, line->lead);
        html_add_element(out, "dd", TONE_PLAIN, line->text);
    }
    text_add(out, out->length == start ? "" : "</dl>");
}

static void add_collapsed_lines(Text *out, const char *summary, const Strings *lines)
{
    html_open_details(out, summary);
    add_lines(out, TONE_PLAIN, lines);
    text_add(out, "</details>");
}

static void add_details(HtmlWriter *writer, const Entry *entry)
{
    enum { VISIBLE_LINES = 5 };
    Strings shown = entry->details;
    shown.count = html_visible_count(shown.count, VISIBLE_LINES);
    size_t rest = entry->details.count - shown.count;
    add_lines(writer->out, TONE_FAINT, &shown);
    if (rest)
        add_collapsed_lines(writer->out, describe_count(writer->scratch, rest, "more line"),
                            &(Strings){shown.items + shown.count, .count = rest});
    if (entry->in_full.count)
        add_collapsed_lines(writer->out, "In full", &entry->in_full);
}

/* The hosts of an entry that have one note. */
typedef struct {
    const char *note;
    Strings hosts;
} NotedHosts;

static void add_noted_hosts(HtmlWriter *writer, const Entry *entry)
{
    enum { VISIBLE_NOTES = 5 };
    Text *out = writer->out;
    Arena *scratch = writer->scratch;
    VECTOR(NotedHosts) groups = {0};
    Map positions = {0};
    FOR_EACH (const char *, host, entry->hosts) {
        const char *text = describe_note(scratch, map_get(&entry->host_notes, text_key(*host)));
        NotedHosts *group = VECTOR_GET_OR_ADD(scratch, groups, &positions, text_key(text));
        group->note = text;
        strings_add(scratch, &group->hosts, *host);
    }
    size_t visible = html_visible_count(groups.count, VISIBLE_NOTES), left = entry->hosts.count;
    for (size_t i = 0; i < groups.count; left -= groups.items[i++].hosts.count) {
        const NotedHosts *group = &groups.items[i];
        if (i == visible)
            html_open_details(out, describe_count(scratch, left, "more host"));
        if (group->note) {
            text_add(out, "<p class=\"note\">");
            html_add_element(out, "strong", TONE_PLAIN,
                             group->hosts.count == 1
                                 ? group->hosts.items[0]
                                 : describe_count(scratch, group->hosts.count, "host"));
            html_add_element(out, "span", TONE_PLAIN, arena_printf(scratch, ": %s", group->note));
            text_add(out, "</p>");
        }
        if (group->note && group->hosts.count == 1)
            continue;
        /* On paper a long list takes many sheets, so it stands only with the hosts' own findings.
         */
        text_add(out, writer->host_section ? "<div class=\"repeated\">" : "<div>");
        html_add_hosts(writer, &group->hosts);
        text_add(out, "</div>");
    }
    text_add(out, visible < groups.count ? "</details>" : "");
}

/* Each host's own findings have its notes too. So once the notes have taken much room, an entry
 * only names its hosts, or points there if they are many. */
static void add_hosts(HtmlWriter *writer, const Entry *entry)
{
    enum { MAX_BYTES = 200000, MAX_ALWAYS_NAMED = 12 };
    Text *out = writer->out;
    size_t start = out->length;
    add_noted_hosts(writer, entry);
    size_t bytes = out->length - start;
    if (!writer->host_section || writer->host_bytes + bytes < MAX_BYTES) {
        writer->host_bytes += bytes;
        return;
    }
    text_truncate(out, start);
    if (entry->hosts.count <= MAX_ALWAYS_NAMED)
        html_add_hosts(writer, &entry->hosts);
    else
        text_printf(out,
                    "<p><a href=\"#s%zu\">The hosts are named with their own findings.</a></p>",
                    writer->host_section);
}

/* Far down a page of thousands of entries, that of one host takes a line and not a box. */
static void add_brief_entry(HtmlWriter *writer, const Entry *entry, size_t number)
{
    Text *out = writer->out;
    text_printf(out, "<div id=\"f%zu\">Finding %zu. ", number, number);
    xml_add(out, arena_printf(writer->scratch, "%s: %s. %s ", entry->label, entry->message,
                              str_or(entry->subject, "")));
    add_explanations(writer, entry, false);
    add_details(writer, entry);
    add_hosts(writer, entry);
    text_add(out, "</div>\n");
}

static void add_entry(HtmlWriter *writer, const Entry *entry)
{
    enum { FULLY_EXPLAINED = 50, MAX_BOXES = 200 };
    Text *out = writer->out;
    size_t number = overview_entry_number(&writer->overview, entry);
    if (number > MAX_BOXES && entry->hosts.count == 1 && writer->overview.sets.count > MAX_BOXES) {
        add_brief_entry(writer, entry, number);
        return;
    }
    text_printf(out, "<article id=\"f%zu\" class=\"%s\"><h3>", number, html_class_of(entry->tone));
    html_add_label(out, entry->tone, entry->label);
    xml_add(out, entry->message);
    text_add(out, "</h3>");
    html_add_element(out, "p", TONE_PLAIN, entry->subject);
    add_explanations(writer, entry, number <= FULLY_EXPLAINED);
    add_details(writer, entry);
    add_hosts(writer, entry);
    text_printf(out, "<small>Finding %zu", number);
    if (entry->hosts.count > 1)
        text_printf(out, ", on %s", describe_count(writer->scratch, entry->hosts.count, "host"));
    if (entry->rule)
        text_printf(out, " (%s)", entry->rule);
    text_add(out, "</small></article>\n");
}

static void add_entries(HtmlWriter *writer, const Section *section)
{
    enum { VISIBLE_ENTRIES = 10 };
    const Entries *entries = section_shown_entries(section);
    size_t count = entries->count, visible = html_visible_count(count, VISIBLE_ENTRIES);
    for (size_t i = 0; i < count; i++) {
        if (i == visible)
            html_open_details(writer->out,
                              describe_count(writer->scratch, count - visible, "more finding"));
        add_entry(writer, &entries->items[i]);
    }
    text_add(writer->out, visible < count ? "</details>\n" : "");
}

static void add_section(HtmlWriter *writer, const Section *section, size_t number)
{
    Text *out = writer->out;
    bool is_collapsed = section->prominence == PROMINENCE_BACKGROUND;
    size_t entries = section_shown_entries(section)->count;
    text_printf(out, "<section id=\"s%zu\">", number);
    html_add_element(out, "h2", TONE_PLAIN, heading_of(section));
    html_add_element(out, "p", TONE_FAINT, section->lead);
    text_add_char(out, '\n');
    if (is_collapsed)
        html_open_details(out, describe_count(writer->scratch, entries + section->rows.count,
                                              entries ? "finding" : "row"));
    add_entries(writer, section);
    html_add_charts(writer, section);
    if (section->rows.count)
        html_add_table(writer, section);
    if (section->host_view == HOST_VIEW_GRID)
        html_add_host_grid(writer);
    else if (section->host_view == HOST_VIEW_FINDINGS)
        html_add_host_findings(writer);
    text_add(out, is_collapsed ? "</details></section>\n" : "</section>\n");
}

static void add_footer(Text *out, const Page *page)
{
    text_add(out, "<footer>");
    add_lines(out, TONE_PLAIN, &page->notes);
    text_printf(out, "<p>This page was made by " PACKAGE_STRING ", with its command %s.",
                page->command);
    if (page->has_verdict)
        text_printf(out, " Its verdict for scripts was %s.", verdict_word(page->verdict));
    text_add(out, "</p></footer>\n");
}

static void write_page(const Terminal *terminal, const Page *page)
{
    Text *out = terminal->out;
    Arena scratch = {0};
    HtmlWriter writer = {out, &scratch, .overview = overview_of(&scratch, page)};
    for (size_t i = 0; i < page->sections.count; i++)
        if (page->sections.items[i].host_view == HOST_VIEW_FINDINGS)
            writer.host_section = i + 1;
    add_head(&writer);
    text_add(out, "<body>\n");
    add_header(&writer);
    text_add(out, "<main>\n");
    for (size_t i = 0; i < page->sections.count; i++)
        add_section(&writer, &page->sections.items[i], i + 1);
    text_add(out, "</main>\n");
    add_footer(out, page);
    text_add(out, "</body>\n</html>\n");
    arena_free(&scratch);
}

const Renderer html_renderer = {.page = write_page, .is_for_recipient = true};
