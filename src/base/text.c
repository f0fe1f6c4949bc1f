#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

char *text_reserve(Text *text, size_t size)
{
    size_t needed = text->length + size + 1;
    if (!text->data || needed > text->capacity) {
        text->capacity = MAX(needed, text->capacity * 2 + 64);
        text->data = memory_resize(text->data, text->capacity);
    }
    return text->data + text->length;
}

void text_grow(Text *text, size_t size)
{
    text->length += size;
    text->data[text->length] = '\0';
}

void text_add_bytes(Text *text, const void *bytes, size_t size)
{
    char *end = text_reserve(text, size);
    if (size)
        memcpy(end, bytes, size);
    text_grow(text, size);
}

void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(Text *text, char byte)
{
    text_add_bytes(text, &byte, 1);
}

void text_add_repeated(Text *text, char byte, size_t count)
{
    memset(text_reserve(text, count), byte, count);
    text_grow(text, count);
}

void text_add_uint(Text *text, uint64_t number)
{
    char digits[20];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    text_add_bytes(text, digits + start, sizeof digits - start);
}

void text_vprintf(Text *text, const char *pattern, va_list arguments)
{
    enum { USUAL_SIZE = 128 };
    va_list again;
    va_copy(again, arguments);
    int result = vsnprintf(text_reserve(text, USUAL_SIZE), USUAL_SIZE, pattern, arguments);
    size_t length = (size_t)MAX(result, 0);
    if (length >= USUAL_SIZE)
        vsnprintf(text_reserve(text, length), length + 1, pattern, again);
    va_end(again);
    text_grow(text, length);
}

void text_printf(Text *text, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    text_vprintf(text, pattern, arguments);
    va_end(arguments);
}

void text_truncate(Text *text, size_t length)
{
    text->length = length;
    if (text->data)
        text->data[length] = '\0';
}

void text_drop_front(Text *text, size_t size)
{
    if (size)
        memmove(text->data, text->data + size, text->length - size);
    text_truncate(text, text->length - size);
}

char *text_finish(Text *text, Arena *arena)
{
    char *copy = arena_substring(arena, text->data, text->length);
    text_free(text);
    return copy;
}

void text_free(Text *text)
{
    free(text->data);
    *text = (Text){0};
}
