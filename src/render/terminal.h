/* Text for people, in a terminal or a log. */
#ifndef CLREPORT_RENDER_TERMINAL_H
#define CLREPORT_RENDER_TERMINAL_H

#include <stdbool.h>

#include "base/text.h"

typedef enum { TONE_PLAIN, TONE_STRONG, TONE_BAD, TONE_WARNING, TONE_GOOD, TONE_FAINT } Tone;

typedef struct {
    Text *out;
    bool has_colour;
} Terminal;

/* Adds untrusted text, and pads it with spaces to `width` characters. */
void terminal_add(const Terminal *terminal, Tone tone, const char *untrusted, size_t width);
void terminal_line(const Terminal *terminal, size_t indent, Tone tone, const char *untrusted);

/* A label in a column of `width`, and its value after it. */
void terminal_field(const Terminal *terminal, size_t width, const char *label,
                    const char *untrusted);

size_t terminal_width_of(const char *untrusted);

#endif
