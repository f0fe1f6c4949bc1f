/* A growable byte buffer on the heap. A zeroed Text is empty; once anything was added, `data`
 * ends with a NUL. Release it with text_free or text_finish. */
#ifndef CLREPORT_BASE_TEXT_H
#define CLREPORT_BASE_TEXT_H

#include <stdint.h>

#include "base/arena.h"

typedef struct {
    char *data;
    size_t length, capacity;
} Text;

/* Makes room for `size` more bytes and returns where they go; text_grow then accepts them. */
char *text_reserve(Text *text, size_t size);
void text_grow(Text *text, size_t size);

void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const void *bytes, size_t size);
void text_add_char(Text *text, char byte);
void text_add_repeated(Text *text, char byte, size_t count);
void text_add_uint(Text *text, uint64_t number);
void text_printf(Text *text, const char *pattern, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *pattern, va_list arguments) PRINTF_LIKE(2, 0);

void text_truncate(Text *text, size_t length);
void text_drop_front(Text *text, size_t size);

/* Moves the contents into the arena and leaves the buffer empty. */
char *text_finish(Text *text, Arena *arena);
void text_free(Text *text);

#endif
