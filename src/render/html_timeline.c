#include "render/html_timeline.h"

#include "base/str.h"
#include "render/escape.h"
#include "render/html_words.h"

enum { LANES_IN_VIEW = 25, MAX_LANES = 1000, MAX_LABELS = 8 };

/* Each tone also has a sign, and in the style a pattern, for those who cannot tell the colours. */
static const struct {
    const char *sign, *meaning;
} keys[TONE_FAINT + 1] = {
    [TONE_PLAIN] = {"", "as it was"}, [TONE_STRONG] = {"&#8226;", "changed"},
    [TONE_BAD] = {"&#215;", "worse"}, [TONE_WARNING] = {"!", "warning"},
    [TONE_GOOD] = {"+", "better"},    [TONE_FAINT] = {"", "minor"},
};

static void add_legend(Text *out, const Timeline *timeline)
{
    static const Tone order[] = {TONE_BAD,    TONE_WARNING, TONE_GOOD,
                                 TONE_STRONG, TONE_FAINT,   TONE_PLAIN};
    bool is_used[COUNT_OF(keys)] = {0};
    FOR_EACH (const Lane, lane, timeline->lanes)
        FOR_EACH (const Stretch, stretch, lane->stretches)
            is_used[stretch->tone] = true;
    text_add(out, "<ul class=\"keys legend\">");
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (is_used[order[i]])
            text_printf(out, "<li><i class=\"%s\">%s</i>%s</li>", html_class_of(order[i]),
                        keys[order[i]].sign, keys[order[i]].meaning);
    text_add(out, "<li><i class=\"silent\"></i>no report</li></ul>\n");
}

static void add_place(Text *out, const Timeline *timeline, size_t first, size_t count)
{
    double tick = 100 / (double)timeline->ticks.count;
    text_printf(out, " style=\"left:%.4g%%;width:%.4g%%\"", tick * (double)first,
                tick * (double)count);
}

/* A label stands at the start of its tick, and there is none where it would have no room. */
static void add_axis(Text *out, const Timeline *timeline)
{
    size_t count = timeline->ticks.count, stride = (count + MAX_LABELS - 1) / MAX_LABELS;
    text_add(out, "<div class=\"axis\"><span></span><span class=\"track\">");
    for (size_t i = 0; i + stride <= count && stride; i += stride) {
        text_add(out, "<span");
        add_place(out, timeline, i, stride);
        text_add_char(out, '>');
        xml_add(out, timeline->ticks.items[i]);
        text_add(out, "</span>");
    }
    text_add(out, "</span></div>\n");
}

static const char *describe_stretch(Arena *scratch, const Timeline *timeline,
                                    const Stretch *stretch)
{
    const char *const *ticks = timeline->ticks.items;
    bool is_long = stretch->last > stretch->first;
    return arena_printf(scratch, "%s%s%s: %s", ticks[stretch->first], is_long ? " to " : "",
                        is_long ? ticks[stretch->last] : "",
                        str_or(stretch->note, keys[stretch->tone].meaning));
}

static void add_stretch(Text *out, Arena *scratch, const Timeline *timeline, const Stretch *stretch)
{
    text_printf(out, "<i class=\"%s\"", html_class_of(stretch->tone));
    add_place(out, timeline, stretch->first, stretch->last - stretch->first + 1);
    text_add(out, " title=\"");
    xml_add(out, describe_stretch(scratch, timeline, stretch));
    text_printf(out, "\">%s", keys[stretch->tone].sign);
    /* The note is also drawn where a few words of it fit. */
    if (stretch->note &&
        (stretch->last - stretch->first + 1) * MAX_LABELS > timeline->ticks.count) {
        text_add(out, "<span>");
        xml_add(out, stretch->note);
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
    FOR_EACH (const Stretch, stretch, lane->stretches)
        add_stretch(out, &scratch, timeline, stretch);
    text_add(out, "</span></summary><div>");
    FOR_EACH (const Stretch, stretch, lane->stretches)
        html_add_element(out, "p", stretch->note ? TONE_PLAIN : TONE_FAINT,
                         describe_stretch(&scratch, timeline, stretch));
    html_add_host_list(out, &lane->hosts);
    text_add(out, "</div></details>\n");
    arena_free(&scratch);
}

void html_add_timeline(Text *out, const Timeline *timeline)
{
    size_t count = MIN(timeline->lanes.count, MAX_LANES),
           in_view = html_count_in_view(count, LANES_IN_VIEW), hosts_left_out = 0;
    add_legend(out, timeline);
    text_add(out, "<div class=\"timeline\">\n");
    add_axis(out, timeline);
    for (size_t i = 0; i < count; i++) {
        if (i == in_view)
            html_open_fold(out, count - in_view, "lanes");
        add_lane(out, timeline, &timeline->lanes.items[i]);
    }
    text_add(out, in_view < count ? "</details></div>\n" : "</div>\n");
    for (size_t i = count; i < timeline->lanes.count; i++)
        hosts_left_out += timeline->lanes.items[i].hosts.count;
    if (hosts_left_out)
        text_printf(out,
                    "<p class=\"faint\">Only the first %d lanes are drawn, which leaves out %zu "
                    "host%s.</p>\n",
                    MAX_LANES, hosts_left_out, str_plural(hosts_left_out));
}
