#include "render/html_words.h"

#include <string.h>

#include "render/escape.h"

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

/* One name a line in a single text, since an element for each of 10,000 hosts makes a page slow. */
void html_add_host_list(Text *out, const Strings *hosts)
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
    enum { MAX_UNFOLDED = 4, NAMED_ON_A_FOLD = 2 };
    if (hosts->count > MAX_UNFOLDED) {
        text_printf(out, "<details class=\"hosts\"><summary>%zu hosts ", hosts->count);
        add_names(out, hosts, NAMED_ON_A_FOLD);
        text_add(out, " &#8230;</summary>");
        html_add_host_list(out, hosts);
        text_add(out, "</details>");
    } else if (hosts->count) {
        text_add(out, "<div class=\"hosts\">");
        add_names(out, hosts, hosts->count);
        text_add(out, "</div>");
    }
}

size_t html_count_in_view(size_t count, size_t wanted)
{
    return count <= wanted + 2 ? count : wanted;
}

void html_open_fold(Text *out, size_t count, const char *plural)
{
    text_printf(out, "<details class=\"more\"><summary>%zu more %s</summary>\n", count, plural);
}
