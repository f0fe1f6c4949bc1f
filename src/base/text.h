/* Growable text, and UTF-8. */
#ifndef CLREPORT_BASE_TEXT_H
#define CLREPORT_BASE_TEXT_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

/* A growable byte buffer on the heap. A zeroed Text is empty; once anything was added, `data`
 * ends with a NUL. Release it with text_free or text_finish. */
typedef struct {
    char *data;
    size_t length, capacity;
} Text;

/* text_reserve makes room for `size` more bytes and returns their address. After writing them, call
 * text_grow to add them to the length. */
char *text_reserve(Text *text, size_t size);
void text_grow(Text *text, size_t size);

void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const void *bytes, size_t size);
void text_add_char(Text *text, char byte);
void text_add_repeated(Text *text, char byte, size_t count);
void text_add_uint(Text *text, uint64_t number);
const char *format_uint(Arena *arena, uint64_t number);
void text_printf(Text *text, const char *pattern, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *pattern, va_list arguments) PRINTF_LIKE(2, 0);

void text_truncate(Text *text, size_t length);
void text_drop_front(Text *text, size_t size);

/* Moves the contents into the arena and leaves the buffer empty. */
char *text_finish(Text *text, Arena *arena);
void text_free(Text *text);

/* UTF-8. These functions ensure that every string in a report is valid UTF-8 without a NUL. */

enum { REPLACEMENT_CHARACTER = 0xfffd };

/* Steps over one character of a C string; an invalid byte reads as U+FFFD. */
uint32_t utf8_next(const char **cursor);

void utf8_add(Text *text, uint32_t code_point);

/* The length of the longest valid prefix. */
size_t utf8_valid_length(const char *bytes, size_t size);

/* A copy up to the first NUL, with U+FFFD for each invalid byte. */
char *utf8_repair(Arena *arena, const char *bytes, size_t size);
char *utf8_repair_string(Arena *arena, const char *text);

/* Controls, line separators and direction overrides, which can disguise or split a line. */
bool utf8_is_invisible(uint32_t code_point);

/* CI runners interpret "##[name]" and "##vso[" as commands anywhere in a line of their log. */
bool utf8_starts_inline_command(const char *text);

/* Adds untrusted text on one line, escaping whatever a terminal or a CI runner would interpret. */
void utf8_add_visible(Text *text, const char *untrusted);

#endif
