#include "render/terminal.h"

#include "base/utf8.h"
#include "render/escape.h"

static size_t count_characters(const char *text)
{
    size_t count = 0;
    for (; *text; count++)
        utf8_next(&text);
    return count;
}

size_t terminal_width_of(const char *untrusted)
{
    Text visible = visible_text(untrusted, SIZE_MAX);
    size_t width = count_characters(visible.data);
    text_free(&visible);
    return width;
}

void terminal_add(const Terminal *terminal, Tone tone, const char *untrusted, size_t width)
{
    static const char *const codes[] = {
        [TONE_STRONG] = "1", [TONE_BAD] = "1;31", [TONE_WARNING] = "1;33",
        [TONE_GOOD] = "32",  [TONE_FAINT] = "2",
    };
    bool is_coloured = terminal->has_colour && tone != TONE_PLAIN;
    if (is_coloured)
        text_printf(terminal->out, "\033[%sm", codes[tone]);
    utf8_add_visible(terminal->out, untrusted);
    if (is_coloured)
        text_add(terminal->out, "\033[0m");
    size_t used = width ? terminal_width_of(untrusted) : 0;
    text_add_repeated(terminal->out, ' ', width > used ? width - used : 0);
}

void terminal_line(const Terminal *terminal, size_t indent, Tone tone, const char *untrusted)
{
    text_add_repeated(terminal->out, ' ', indent);
    terminal_add(terminal, tone, untrusted, 0);
    text_add_char(terminal->out, '\n');
}

void terminal_field(const Terminal *terminal, size_t width, const char *label,
                    const char *untrusted)
{
    text_add(terminal->out, "  ");
    terminal_add(terminal, TONE_FAINT, label, width);
    terminal_line(terminal, 1, TONE_PLAIN, untrusted);
}
