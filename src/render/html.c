/* One page that needs nothing else: no script, and nothing to fetch. */
#include "base/hash.h"
#include "base/map.h"
#include "base/str.h"
#include "render/escape.h"
#include "render/renderer.h"

enum { ROWS_OPEN = 25, MOST_BARS = 40, COLOURS = 8 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n";

static const char style[] =
    "<style>\n"
    ":root{color-scheme:light dark}\n"
    "body{font:15px/1.45 system-ui,sans-serif;max-width:76rem;margin:2rem auto;padding:0 1rem}\n"
    "h1{font-size:1.5rem;margin-bottom:0}h2{font-size:1.15rem;margin-top:2rem}\n"
    "h2 small,th,.faint,summary{color:#777;font-weight:400}summary{cursor:pointer}\n"
    "table{border-collapse:collapse;width:100%}\n"
    "th,td{text-align:left;vertical-align:top;padding:.3rem .9rem .3rem 0;border-bottom:1px solid "
    "#8883}\n"
    "td{overflow-wrap:anywhere;min-width:6.5rem}\n"
    ".bad{color:#d1242f;font-weight:600}.doubtful{color:#b07500;font-weight:600}.good{color:#"
    "1a8a3f}\n"
    "figure{margin:0 0 1.1rem}figcaption{font-weight:600;overflow-wrap:anywhere}\n"
    ".bar{display:flex;gap:2px;height:1.3rem;margin:.2rem 0;min-width:6rem}.bar i{min-width:3px}\n"
    ".key{margin-right:1.2rem}.key "
    "i{display:inline-block;width:.7rem;height:.7rem;margin-right:.3rem}\n"
    ".c0{background:#3b75c4}.c1{background:#e69f00}.c2{background:#009e73}.c3{background:#cc79a7}\n"
    ".c4{background:#56b4e9}.c5{background:#d55e00}.c6{background:#8a6fd1}.c7{background:#999}\n"
    "</style>\n</head>\n<body>\n";

static const char *class_of(Tone tone)
{
    static const char *const classes[] = {
        [TONE_PLAIN] = "",
        [TONE_STRONG] = "",
        [TONE_BAD] = " class=\"bad\"",
        [TONE_DOUBTFUL] = " class=\"doubtful\"",
        [TONE_GOOD] = " class=\"good\"",
        [TONE_FAINT] = " class=\"faint\"",
    };
    return classes[tone];
}

static void write_full_list(Text *out, const char *few, const Strings *list)
{
    text_add(out, "<details><summary>");
    xml_add(out, few);
    text_add(out, "</summary>");
    for (size_t i = 0; i < list->count; i++) {
        text_add(out, i ? ", " : "");
        xml_add(out, list->items[i]);
    }
    text_add(out, "</details>");
}

static void write_table(Text *out, const Section *section)
{
    text_add(out, "<table>\n");
    FOR_EACH (const Entry, entry, section->entries) {
        text_printf(out, "<tr><td%s>%s</td><td>", class_of(entry->tone), entry->label);
        xml_add(out, entry->message);
        write_full_list(out, "hosts", &entry->hosts);
        text_add(out, "</td></tr>\n");
    }
    FOR_EACH (const Row, row, section->rows) {
        text_add(out, "<tr>");
        FOR_EACH (const Phrase, cell, row->cells) {
            text_printf(out, "<td%s>", class_of(cell->tone));
            xml_add(out, cell->text);
            text_add(out, "</td>");
        }
        text_add(out, "</tr>\n");
    }
    text_add(out, "</table>\n");
}

/* A label keeps its colour from bar to bar. */
static size_t colour_of(Arena *arena, Map *colours, const char *label)
{
    size_t *number = map_obtain(arena, colours, hash_string(0, label), sizeof *number);
    if (*number == 0)
        *number = colours->count;
    return (*number - 1) % COLOURS;
}

static void write_bar(Text *out, Arena *arena, Map *colours, const Section *section, const Bar *bar)
{
    text_add(out, "<figure><figcaption>");
    xml_add(out, bar->title);
    text_add(out, " <span class=\"faint\">");
    xml_add(out, bar->subtitle);
    text_printf(out, "</span></figcaption><div class=\"bar\" style=\"width:%zu%%\">",
                100 * bar->count / section->chart.items[0].count);
    FOR_EACH (const Segment, segment, bar->segments)
        text_printf(out, "<i class=\"c%zu\" style=\"flex:%zu\"></i>",
                    colour_of(arena, colours, segment->label), segment->count);
    text_add(out, "</div>");
    for (size_t i = 0; i < SMALLER(bar->segments.count, COLOURS); i++) {
        const Segment *segment = &bar->segments.items[i];
        text_printf(out, "<span class=\"key\"><i class=\"c%zu\"></i>",
                    colour_of(arena, colours, segment->label));
        xml_add(out, segment->label);
        text_printf(out, " <span class=\"faint\">%zu %s%s</span></span> ", segment->count,
                    section->chart_unit, str_plural(segment->count));
    }
    text_add(out, "</figure>\n");
}

static void write_chart(Text *out, const Section *section)
{
    Arena scratch = {0};
    Map colours = {0};
    for (size_t i = 0; i < SMALLER(section->chart.count, MOST_BARS); i++)
        write_bar(out, &scratch, &colours, section, &section->chart.items[i]);
    arena_free(&scratch);
}

static void write_page(const Terminal *terminal, const Page *page)
{
    Text *out = terminal->out;
    text_printf(out, "%s<title>clreport %s</title>\n%s", head, page->command, style);
    text_printf(out, "<h1>clreport %s: <span%s>%s</span></h1>\n<p>", page->command,
                class_of(verdict_tone(page->verdict)), verdict_word(page->verdict));
    xml_add(out, page->conclusion);
    text_add(out, "</p>\n");
    FOR_EACH (const Section, section, page->sections) {

        text_printf(out, "<h2>%s</h2>\n", section->heading);
        write_chart(out, section);
        write_table(out, section);
    }
    text_add(out, "</body>\n</html>\n");
}

const Renderer html_renderer = {.page = write_page};
