/* UTF-8. Every string in a report is valid UTF-8 without NUL; these functions get it there. */
#ifndef CLREPORT_BASE_UTF8_H
#define CLREPORT_BASE_UTF8_H

#include <stdbool.h>

#include "base/text.h"

enum { REPLACEMENT_CHARACTER = 0xfffd };

/* Decodes one character and returns its length, or 0 for an invalid sequence. */
size_t utf8_decode(const char *bytes, size_t size, uint32_t *code_point);

/* Steps over one character of a C string; an invalid byte reads as U+FFFD. */
uint32_t utf8_next(const char **cursor);

void utf8_add(Text *text, uint32_t code_point);

/* How many bytes at the start are valid. */
size_t utf8_valid_length(const char *bytes, size_t size);

/* A copy up to the first NUL, with U+FFFD for each invalid byte. */
char *utf8_repair(Arena *arena, const char *bytes, size_t size);
char *utf8_repair_string(Arena *arena, const char *text);

/* Controls, line separators and direction overrides: what can disguise or break up a line. */
bool utf8_is_invisible(uint32_t code_point);

/* CI runners obey "##[name]" and "##vso[" anywhere in a line of their log. */
bool utf8_starts_inline_command(const char *text);

/* Adds untrusted text so that a terminal or a CI log shows it on one line and obeys none of it. */
void utf8_add_visible(Text *text, const char *untrusted);

#endif
