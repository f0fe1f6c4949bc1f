/* The small elements that all parts of an HTML page share. */
#include "base/str.h"
#include "render/internal.h"

const char *html_class_of(Tone tone)
{
    static const char *const classes[] = {
        [TONE_PLAIN] = "plain",      [TONE_STRONG] = "strong", [TONE_BAD] = "bad",
        [TONE_WARNING] = "doubtful", [TONE_GOOD] = "good",     [TONE_FAINT] = "faint",
    };
    return classes[tone];
}

void html_add_element(Text *out, const char *tag, Tone tone, const char *untrusted)
{
    if (!untrusted)
        return;
    if (tone == TONE_PLAIN)
        text_printf(out, "<%s>", tag);
    else
        text_printf(out, "<%s class=\"%s\">", tag, html_class_of(tone));
    xml_add(out, untrusted);
    text_printf(out, "</%s>", tag);
}

void html_add_label(Text *out, Tone tone, const char *label)
{
    text_printf(out, "<span class=\"label %s\">", html_class_of(tone));
    xml_add(out, label);
    text_add(out, "</span> ");
}

void html_open_details(Text *out, const char *untrusted_summary)
{
    text_add(out, "<details>");
    html_add_element(out, "summary", TONE_PLAIN, untrusted_summary);
}

size_t html_visible_count(size_t count, size_t wanted)
{
    return count <= wanted + 2 ? count : wanted;
}

/* The names share one element, since an element for each of 10,000 hosts makes a page slow. */
static void add_columns(Text *out, const Strings *hosts)
{
    size_t longest = 1;
    FOR_EACH (const char *, host, *hosts)
        longest = MAX(longest, terminal_width_of(*host));
    text_printf(out, "<p class=\"names\" style=\"column-width:%zuch\">", longest + 1);
    FOR_EACH (const char *, host, *hosts) {
        text_add(out, host == hosts->items ? "" : "\n");
        xml_add(out, *host);
    }
    text_add(out, "</p>");
}

void html_add_hosts(HtmlWriter *writer, const Strings *hosts)
{
    enum { MAX_EXPANDED = 12 };
    Text *out = writer->out;
    if (hosts->count > MAX_EXPANDED) {
        html_open_details(out, arena_printf(writer->scratch, "The names of the %s",
                                            describe_count(writer->scratch, hosts->count, "host")));
        add_columns(out, hosts);
        text_add(out, "</details>");
        return;
    }
    FOR_EACH (const char *, host, *hosts) {
        html_add_element(out, "code", TONE_PLAIN, *host);
        text_add_char(out, ' ');
    }
}
