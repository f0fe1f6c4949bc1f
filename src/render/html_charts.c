/* The pictures of an HTML page: bars, the grid of hosts, and each host's findings against time.
 * Words stand beside every shape, so that none depends on its colour or its size. */
#include "base/str.h"
#include "render/internal.h"

static void add_chart(Text *out, const Chart *chart)
{
    uint64_t full = MAX(chart->full_length, 1);
    FOR_EACH (const Bar, bar, chart->bars)
        full = MAX(full, bar->length);
    text_add(out, "<figure><figcaption>");
    html_add_element(out, "strong", TONE_PLAIN, chart->title);
    text_add_char(out, ' ');
    html_add_element(out, "span", TONE_FAINT, chart->subtitle);
    text_add(out, "</figcaption><ul>\n");
    FOR_EACH (const Bar, bar, chart->bars) {
        text_printf(out, "<li class=\"%s\">", html_class_of(bar->amount.tone));
        html_add_element(out, "span", TONE_PLAIN, bar->label);
        text_add(out, " <span class=\"bar\">");
        if (bar->length)
            text_printf(out, "<i style=\"width:%.1f%%\"></i>",
                        100 * (double)bar->length / (double)full);
        text_add(out, "</span> ");
        html_add_element(out, "span", TONE_PLAIN, bar->amount.text);
        text_add(out, "</li>\n");
    }
    text_add(out, "</ul></figure>\n");
}

void html_add_charts(HtmlWriter *writer, const Section *section)
{
    enum { VISIBLE_CHARTS = 10 };
    size_t count = section->charts.count, visible = html_visible_count(count, VISIBLE_CHARTS);
    for (size_t i = 0; i < count; i++) {
        if (i == visible)
            html_open_details(writer->out,
                              describe_count(writer->scratch, count - visible, "more chart"));
        add_chart(writer->out, &section->charts.items[i]);
    }
    text_add(writer->out, visible < count ? "</details>\n" : "");
}

/* A few hosts are shown by name. More are squares, whose names a pointer or a screen reader gets.
 */
static void add_grid_cells(HtmlWriter *writer, const Strings *hosts)
{
    enum { MAX_NAMED = 16, MAX_LARGE = 200 };
    Text *out = writer->out;
    bool is_named = hosts->count <= MAX_NAMED;
    text_printf(out, "<p class=\"%s\">",
                is_named                    ? "named"
                : hosts->count <= MAX_LARGE ? "squares"
                                            : "squares small");
    FOR_EACH (const char *, host, *hosts) {
        text_printf(out, "<a href=\"#h%zu\"%s", overview_set_number(&writer->overview, *host),
                    is_named ? ">" : " title=\"");
        xml_add(out, *host);
        text_add(out, is_named ? "</a>\n" : "\"></a>");
    }
    text_add(out, "</p>");
}

void html_add_host_grid(HtmlWriter *writer)
{
    Text *out = writer->out;
    text_add(out, "<div class=\"hosts\">");
    for (size_t i = 0; i < HEALTH_COUNT; i++) {
        Health health = health_gravest_first[i];
        const Strings *hosts = &writer->overview.hosts[health];
        Tone tone = health_tone(health);
        if (hosts->count == 0)
            continue;
        text_printf(out, "<div class=\"%s\"><h3>", html_class_of(tone));
        html_add_label(out, tone, overview_label(&writer->overview, health));
        text_printf(out, "%s</h3>", describe_count(writer->scratch, hosts->count, "host"));
        add_grid_cells(writer, hosts);
        text_add(out, "</div>\n");
    }
    text_add(out, "</div>");
}

static double percent_of(const Axis *axis, size_t steps)
{
    return 100 * (double)steps / (double)axis->steps;
}

/* The words beside each bar have its dates, so a screen reader needs neither it nor the axis. */
static void add_axis(Text *out, const Axis *axis)
{
    text_add(out, "<div class=\"axis\" aria-hidden=\"true\"><span></span><span class=\"track\">");
    FOR_EACH (const AxisLabel, label, axis->labels) {
        text_printf(out, "<span style=\"left:%.2f%%\">", percent_of(axis, label->step));
        xml_add(out, label->label);
        text_add(out, "</span>");
    }
    text_add(out, "</span></div>\n");
}

static void add_track(Text *out, const Axis *axis, const HostNote *note)
{
    text_add(out, "<span class=\"track\">");
    FOR_EACH (const Span, span, note->spans) {
        text_printf(out, "<i class=\"%s", html_class_of(span->tone));
        if (span->first == span->end)
            text_printf(out, " moment\" style=\"left:%.2f%%\"></i>", percent_of(axis, span->first));
        else
            text_printf(out, "\" style=\"left:%.2f%%;width:%.2f%%\"></i>",
                        percent_of(axis, span->first), percent_of(axis, span->end - span->first));
    }
    text_add(out, "</span>");
}

static void add_host_entry(HtmlWriter *writer, const HostEntry *own)
{
    Text *out = writer->out;
    const Entry *entry = own->entry;
    text_add(out, "<li><p>");
    if (own->health)
        html_add_label(out, health_tone(own->health),
                       overview_label(&writer->overview, own->health));
    else
        html_add_label(out, entry->tone, entry->label);
    text_printf(out, "<a href=\"#f%zu\">", overview_entry_number(&writer->overview, entry));
    xml_add(out, entry->message);
    text_add(out, "</a> ");
    html_add_element(out, "small", TONE_PLAIN, entry->subject);
    html_add_element(out, "small", TONE_PLAIN, describe_note(writer->scratch, own->note));
    text_add(out, "</p>");
    if (own->note && own->note->spans.count)
        add_track(out, &writer->overview.page->axis, own->note);
    text_add(out, "</li>\n");
}

static void add_entry_numbers(HtmlWriter *writer, const HostSet *set)
{
    Text *out = writer->out;
    text_add(out, "<li><p>");
    FOR_EACH (const HostEntry, own, set->entries) {
        text_printf(out, "%s%zu", own == set->entries.items ? "Finding " : ", ",
                    overview_entry_number(&writer->overview, own->entry));
        const char *note = describe_note(writer->scratch, own->note);
        if (note)
            xml_add(out, arena_printf(writer->scratch, " (%s)", note));
    }
    text_add(out, "</p></li>");
}

static bool has_spans(const HostSet *set)
{
    FOR_EACH (const HostEntry, own, set->entries)
        if (own->note && own->note->spans.count)
            return true;
    return false;
}

static const char *describe_sets_from(const HtmlWriter *writer, size_t first)
{
    const Overview *overview = &writer->overview;
    size_t hosts = 0, broken = 0;
    for (HostSet *const *set = overview->sets.items + first;
         set < overview->sets.items + overview->sets.count; set++) {
        hosts += (*set)->hosts.count;
        broken += health_tone((*set)->health) == TONE_BAD ? (*set)->hosts.count : 0;
    }
    const char *words = describe_count(writer->scratch, hosts, "more host");
    return broken ? arena_printf(writer->scratch, "%s, %s of them with a problem", words,
                                 describe_number(writer->scratch, broken))
                  : words;
}

static void add_host_set(HtmlWriter *writer, const HostSet *set, bool is_brief)
{
    Text *out = writer->out;
    size_t count = set->hosts.count;
    text_printf(out, "<article id=\"h%zu\" class=\"%s\">",
                overview_set_number(&writer->overview, set->hosts.items[0]),
                html_class_of(health_tone(set->health)));
    html_add_element(out, "h3", TONE_PLAIN,
                     count == 1 ? set->hosts.items[0]
                                : describe_count(writer->scratch, count, "host"));
    if (count > 1)
        html_add_hosts(writer, &set->hosts);
    /* A sheet of paper has no axis that stays in view. */
    if (!is_brief && has_spans(set))
        add_axis(out, &writer->overview.page->axis);
    text_add(out, "<ul>");
    if (set->entries.count == 0)
        text_add(out, "<li><p>Nothing was found.</p></li>");
    else if (is_brief)
        add_entry_numbers(writer, set);
    for (size_t i = 0; !is_brief && i < set->entries.count; i++)
        add_host_entry(writer, &set->entries.items[i]);
    text_add(out, "</ul></article>\n");
}

/* Where thousands of hosts all differ, the later ones name their findings by number. That keeps
 * every fact on a page that can still be mailed. */
void html_add_host_findings(HtmlWriter *writer)
{
    enum { VISIBLE_SETS = 12, MAX_BYTES_IN_WORDS = 200000 };
    Text *out = writer->out;
    const Overview *overview = &writer->overview;
    const Axis *axis = &overview->page->axis;
    size_t start = out->length, count = overview->sets.count,
           visible = html_visible_count(count, VISIBLE_SETS);
    if (axis->steps) {
        text_printf(out, "<div class=\"lanes timeline\" style=\"--step:%.3f%%\">",
                    axis->labels.count > 1 ? percent_of(axis, axis->labels.items[1].step) : 100);
        add_axis(out, axis);
    } else {
        text_add(out, "<div class=\"lanes\">");
    }
    for (size_t i = 0; i < count; i++) {
        if (i == visible)
            html_open_details(out, describe_sets_from(writer, visible));
        add_host_set(writer, overview->sets.items[i], out->length - start > MAX_BYTES_IN_WORDS);
    }
    text_add(out, visible < count ? "</details></div>\n" : "</div>\n");
}
