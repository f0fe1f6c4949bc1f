#include "render/html_chart.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/str.h"
#include "render/escape.h"
#include "render/html_words.h"

/* The style has this many colours, and a grey after them for all the other segments of a bar. */
enum { COLOURS = 7, BARS_IN_VIEW = 6 };

typedef struct {
    Text *out;
    const Section *section;
    Arena scratch;
    Map numbers; /* of the labels, from 1 */
} Chart;

/* A label keeps its colour from bar to bar, unless another label of this bar has that. */
static size_t colour_of(Chart *chart, const char *label, bool *is_taken)
{
    size_t *number =
        map_get_or_add(&chart->scratch, &chart->numbers, hash_string(0, label), sizeof *number);
    if (*number == 0)
        *number = chart->numbers.count;
    size_t colour = (*number - 1) % COLOURS;
    while (is_taken[colour])
        colour = (colour + 1) % COLOURS;
    is_taken[colour] = true;
    return colour;
}

static const char *describe_count(Chart *chart, size_t count)
{
    return arena_printf(&chart->scratch, "%zu %s%s", count, chart->section->chart_unit,
                        str_plural(count));
}

static void add_segment(Chart *chart, Text *keys, Segment segment, size_t colour)
{
    const char *count = describe_count(chart, segment.count);
    text_printf(chart->out, "<i class=\"c%zu\" style=\"flex:%zu\" title=\"", colour, segment.count);
    xml_add(chart->out, arena_printf(&chart->scratch, "%s: %s", segment.label, count));
    text_add(chart->out, "\"></i>");
    text_printf(keys, "<li><i class=\"c%zu\"></i>", colour);
    html_add_words(keys, segment.label);
    text_add_char(keys, ' ');
    html_add_element(keys, "span", TONE_FAINT, arena_printf(&chart->scratch, "(%s)", count));
    text_add(keys, "</li>");
}

static void add_bar(Chart *chart, const Bar *bar)
{
    Text *out = chart->out, keys = {0};
    bool is_taken[COLOURS] = {0};
    size_t others = 0;
    text_add(out, "<figure><figcaption>");
    html_add_element(out, "span", TONE_STRONG, bar->title);
    text_add_char(out, ' ');
    html_add_element(out, "span", TONE_FAINT, bar->subtitle);
    text_printf(out, "</figcaption><div class=\"bar\" style=\"width:%zu%%\">",
                100 * bar->count / MAX(chart->section->chart.items[0].count, 1));
    text_add(&keys, "");
    FOR_EACH (const Segment, segment, bar->segments) {
        if (segment < bar->segments.items + MIN(bar->segments.count, COLOURS))
            add_segment(chart, &keys, *segment, colour_of(chart, segment->label, is_taken));
        else
            others += segment->count;
    }
    if (others)
        add_segment(chart, &keys, (Segment){"others", others}, COLOURS);
    text_printf(out, "</div><ul class=\"keys\">%s</ul></figure>\n", keys.data);
    text_free(&keys);
}

void html_add_chart(Text *out, const Section *section)
{
    Chart chart = {.out = out, .section = section};
    size_t count = section->chart.count, in_view = html_count_in_view(count, BARS_IN_VIEW);
    for (size_t i = 0; i < count; i++) {
        if (i == in_view)
            html_open_fold(out, count - in_view, "bars");
        add_bar(&chart, &section->chart.items[i]);
    }
    text_add(out, in_view < count ? "</details>\n" : "");
    arena_free(&chart.scratch);
}
