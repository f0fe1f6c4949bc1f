/* The charts and timelines of an HTML page, and the elements that they share with html.c. */
#include <string.h>

#include "base/str.h"
#include "render/internal.h"

void html_add_words(Text *out, const char *text)
{
    Text word = {0};
    while (*text) {
        size_t length = strcspn(text, " "), blanks = strspn(text + length, " ");
        bool is_kept_whole = length > 1 && memchr(text, '-', length);
        text_truncate(&word, 0);
        text_add_bytes(&word, text, length);
        text_add(out, is_kept_whole ? "<span class=\"whole\">" : "");
        xml_add(out, word.data);
        text_add(out, is_kept_whole ? "</span>" : "");
        text_add_repeated(out, ' ', blanks);
        text += length + blanks;
    }
    text_free(&word);
}

const char *html_class_of(Tone tone)
{
    static const char *const classes[] = {
        [TONE_PLAIN] = "plain",      [TONE_STRONG] = "strong", [TONE_BAD] = "bad",
        [TONE_WARNING] = "doubtful", [TONE_GOOD] = "good",     [TONE_FAINT] = "faint",
    };
    return classes[tone];
}

void html_add_element(Text *out, const char *tag, Tone tone, const char *text)
{
    if (!text)
        return;
    if (tone == TONE_PLAIN)
        text_printf(out, "<%s>", tag);
    else
        text_printf(out, "<%s class=\"%s\">", tag, html_class_of(tone));
    html_add_words(out, text);
    text_printf(out, "</%s>", tag);
}

/* Lists every host, in columns. The names share one element, since an element for each of 10,000
 * hosts makes a page slow. */
static void add_host_list(Text *out, const Strings *hosts)
{
    size_t longest = 1;
    for (size_t i = 0; i < hosts->count; i++) {
        size_t width = terminal_width_of(hosts->items[i]);
        longest = MAX(longest, width);
    }
    text_printf(out, "<div class=\"names\"><pre style=\"columns:%zuch;min-width:%zuch\">", longest,
                longest);
    for (size_t i = 0; i < hosts->count; i++) {
        xml_add(out, hosts->items[i]);
        text_add_char(out, '\n');
    }
    text_add(out, "</pre></div>");
}

static void add_names(Text *out, const Strings *hosts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text_add(out, i ? " <code>" : "<code>");
        xml_add(out, hosts->items[i]);
        text_add(out, "</code>");
    }
}

void html_add_hosts(Text *out, const Strings *hosts)
{
    enum { MAX_EXPANDED = 4, NAMED_IN_SUMMARY = 2 };
    if (hosts->count > MAX_EXPANDED) {
        text_printf(out, "<details class=\"hosts\"><summary>%zu hosts ", hosts->count);
        add_names(out, hosts, NAMED_IN_SUMMARY);
        text_add(out, " &#8230;</summary>");
        add_host_list(out, hosts);
        text_add(out, "</details>");
    } else if (hosts->count) {
        text_add(out, "<div class=\"hosts\">");
        add_names(out, hosts, hosts->count);
        text_add(out, "</div>");
    }
}

size_t html_visible_count(size_t count, size_t wanted)
{
    return count <= wanted + 2 ? count : wanted;
}

void html_open_details(Text *out, size_t count, const char *plural)
{
    text_printf(out, "<details class=\"more\"><summary>%zu more %s</summary>\n", count, plural);
}

/* The style has this many colours, and a grey after them for all the other segments of a bar. */
enum { COLOURS = 7, VISIBLE_BARS = 6 };

typedef struct {
    Text *out;
    const Section *section;
    Arena scratch;
    Map numbers; /* of the labels, from 1 */
} Chart;

/* A label keeps its colour from bar to bar, unless another label of this bar already has that
 * colour. */
static size_t colour_of(Chart *chart, const char *label, bool *is_taken)
{
    size_t *number =
        map_get_or_add(&chart->scratch, &chart->numbers, text_key(label), sizeof *number);
    if (*number == 0)
        *number = chart->numbers.count;
    size_t colour = (*number - 1) % COLOURS;
    while (is_taken[colour])
        colour = (colour + 1) % COLOURS;
    is_taken[colour] = true;
    return colour;
}

static void add_segment(Chart *chart, Text *legend, Segment segment, size_t colour)
{
    const char *count = arena_printf(&chart->scratch, "%zu %s%s", segment.count,
                                     chart->section->chart_unit, str_plural(segment.count));
    text_printf(chart->out, "<i class=\"c%zu\" style=\"flex:%zu\" title=\"", colour, segment.count);
    xml_add(chart->out, arena_printf(&chart->scratch, "%s: %s", segment.label, count));
    text_add(chart->out, "\"></i>");
    text_printf(legend, "<li><i class=\"c%zu\"></i>", colour);
    html_add_words(legend, segment.label);
    text_add_char(legend, ' ');
    html_add_element(legend, "span", TONE_FAINT, arena_printf(&chart->scratch, "(%s)", count));
    text_add(legend, "</li>");
}

static void add_bar(Chart *chart, const Bar *bar)
{
    Text *out = chart->out, legend = {0};
    bool is_taken[COLOURS] = {0};
    size_t others = 0;
    text_add(out, "<figure><figcaption>");
    html_add_element(out, "span", TONE_STRONG, bar->title);
    text_add_char(out, ' ');
    html_add_element(out, "span", TONE_FAINT, bar->subtitle);
    text_printf(out, "</figcaption><div class=\"bar\" style=\"width:%zu%%\">",
                100 * bar->count / MAX(chart->section->chart.items[0].count, 1));
    text_add(&legend, "");
    FOR_EACH (const Segment, segment, bar->segments) {
        if (segment < bar->segments.items + MIN(bar->segments.count, COLOURS))
            add_segment(chart, &legend, *segment, colour_of(chart, segment->label, is_taken));
        else
            others += segment->count;
    }
    if (others)
        add_segment(chart, &legend, (Segment){"others", others}, COLOURS);
    text_printf(out, "</div><ul class=\"keys\">%s</ul></figure>\n", legend.data);
    text_free(&legend);
}

void html_add_chart(Text *out, const Section *section)
{
    Chart chart = {.out = out, .section = section};
    size_t count = section->chart.count, visible = html_visible_count(count, VISIBLE_BARS);
    for (size_t i = 0; i < count; i++) {
        if (i == visible)
            html_open_details(out, count - visible, "bars");
        add_bar(&chart, &section->chart.items[i]);
    }
    text_add(out, visible < count ? "</details>\n" : "");
    arena_free(&chart.scratch);
}

enum { VISIBLE_LANES = 25, MAX_LANES = 1000, MAX_LABELS = 8 };

/* Each tone also has a symbol and a pattern, for readers who cannot tell the colours apart. */
static const struct {
    const char *sign, *meaning;
} tone_legend[TONE_FAINT + 1] = {
    [TONE_PLAIN] = {"", "as it was"}, [TONE_STRONG] = {"&#8226;", "changed"},
    [TONE_BAD] = {"&#215;", "worse"}, [TONE_WARNING] = {"!", "warning"},
    [TONE_GOOD] = {"+", "better"},    [TONE_FAINT] = {"", "minor"},
};

static void add_legend(Text *out, const Timeline *timeline)
{
    static const Tone order[] = {TONE_BAD,    TONE_WARNING, TONE_GOOD,
                                 TONE_STRONG, TONE_FAINT,   TONE_PLAIN};
    bool is_used[COUNT_OF(tone_legend)] = {0};
    FOR_EACH (const Lane, lane, timeline->lanes)
        FOR_EACH (const Span, span, lane->spans)
            is_used[span->tone] = true;
    text_add(out, "<ul class=\"keys legend\">");
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (is_used[order[i]])
            text_printf(out, "<li><i class=\"%s\">%s</i>%s</li>", html_class_of(order[i]),
                        tone_legend[order[i]].sign, tone_legend[order[i]].meaning);
    text_add(out, "<li><i class=\"silent\"></i>no report</li></ul>\n");
}

static void add_position(Text *out, const Timeline *timeline, size_t first, size_t count)
{
    double tick = 100 / (double)timeline->ticks.count;
    text_printf(out, " style=\"left:%.4g%%;width:%.4g%%\"", tick * (double)first,
                tick * (double)count);
}

/* A label is placed at the start of its tick, and is left out if it has no room. */
static void add_axis(Text *out, const Timeline *timeline)
{
    size_t count = timeline->ticks.count, stride = (count + MAX_LABELS - 1) / MAX_LABELS;
    text_add(out, "<div class=\"axis\"><span></span><span class=\"track\">");
    for (size_t i = 0; i + stride <= count && stride; i += stride) {
        text_add(out, "<span");
        add_position(out, timeline, i, stride);
        text_add_char(out, '>');
        xml_add(out, timeline->ticks.items[i]);
        text_add(out, "</span>");
    }
    text_add(out, "</span></div>\n");
}

static const char *describe_span(Arena *scratch, const Timeline *timeline, const Span *span)
{
    const char *const *ticks = timeline->ticks.items;
    bool is_long = span->last > span->first;
    return arena_printf(scratch, "%s%s%s: %s", ticks[span->first], is_long ? " to " : "",
                        is_long ? ticks[span->last] : "",
                        str_or(span->note, tone_legend[span->tone].meaning));
}

static void add_span(Text *out, Arena *scratch, const Timeline *timeline, const Span *span)
{
    text_printf(out, "<i class=\"%s\"", html_class_of(span->tone));
    add_position(out, timeline, span->first, span->last - span->first + 1);
    text_add(out, " title=\"");
    xml_add(out, describe_span(scratch, timeline, span));
    text_printf(out, "\">%s", tone_legend[span->tone].sign);
    /* The note is also drawn where a few words of it fit. */
    if (span->note && (span->last - span->first + 1) * MAX_LABELS > timeline->ticks.count) {
        text_add(out, "<span>");
        xml_add(out, span->note);
        text_add(out, "</span>");
    }
    text_add(out, "</i>");
}

static void add_lane(Text *out, const Timeline *timeline, const Lane *lane)
{
    Arena scratch = {0};
    text_add(out, "<details class=\"lane\"><summary><span class=\"who\">");
    xml_add(out, lane->hosts.count == 1 ? lane->hosts.items[0]
                                        : arena_printf(&scratch, "%zu hosts", lane->hosts.count));
    text_add(out, "</span><span class=\"track\">");
    FOR_EACH (const Span, span, lane->spans)
        add_span(out, &scratch, timeline, span);
    text_add(out, "</span></summary><div>");
    FOR_EACH (const Span, span, lane->spans)
        html_add_element(out, "p", span->note ? TONE_PLAIN : TONE_FAINT,
                         describe_span(&scratch, timeline, span));
    add_host_list(out, &lane->hosts);
    text_add(out, "</div></details>\n");
    arena_free(&scratch);
}

void html_add_timeline(Text *out, const Timeline *timeline)
{
    size_t count = MIN(timeline->lanes.count, MAX_LANES),
           visible = html_visible_count(count, VISIBLE_LANES), hosts_left_out = 0;
    add_legend(out, timeline);
    text_add(out, "<div class=\"timeline\">\n");
    add_axis(out, timeline);
    for (size_t i = 0; i < count; i++) {
        if (i == visible)
            html_open_details(out, count - visible, "lanes");
        add_lane(out, timeline, &timeline->lanes.items[i]);
    }
    text_add(out, visible < count ? "</details></div>\n" : "</div>\n");
    for (size_t i = count; i < timeline->lanes.count; i++)
        hosts_left_out += timeline->lanes.items[i].hosts.count;
    if (hosts_left_out)
        text_printf(out,
                    "<p class=\"faint\">Only the first %d lanes are drawn, which leaves out %zu "
                    "host%s.</p>\n",
                    MAX_LANES, hosts_left_out, str_plural(hosts_left_out));
}
