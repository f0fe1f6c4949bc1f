/* Growable text, and UTF-8. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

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

enum { MAX_DIGITS = 20 };

/* Writes the digits before `end`, and returns where they start. This is far faster than printf. */
static char *write_digits(char *end, uint64_t number)
{
    do {
        *--end = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    return end;
}

void text_add_uint(Text *text, uint64_t number)
{
    char digits[MAX_DIGITS], *end = digits + MAX_DIGITS, *start = write_digits(end, number);
    text_add_bytes(text, start, (size_t)(end - start));
}

const char *format_uint(Arena *arena, uint64_t number)
{
    size_t length = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        length++;
    char *end = (char *)arena_alloc_raw(arena, length + 1) + length;
    *end = '\0';
    return write_digits(end, number);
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

/* Decodes one character and returns its length, or 0 for an invalid sequence. */
static size_t utf8_decode(const char *bytes, size_t size, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t value = (uint8_t)bytes[0];
    size_t length = value < 0x80 ? 1 : value < 0xc0 ? 0 : value < 0xe0 ? 2 : value < 0xf0 ? 3 : 4;
    if (length == 0 || length > size || value > 0xf4)
        return 0;
    if (length > 1)
        value &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | ((uint8_t)bytes[i] & 0x3fU);
    }
    if (value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *code_point = value;
    return length;
}

uint32_t utf8_next(const char **cursor)
{
    uint32_t code_point = REPLACEMENT_CHARACTER;
    /* The string's NUL is no continuation byte, so decoding stops there. */
    size_t length = utf8_decode(*cursor, SIZE_MAX, &code_point);
    *cursor += MAX(length, 1);
    return code_point;
}

void utf8_add(Text *text, uint32_t code_point)
{
    static const uint32_t lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    uint32_t following = code_point < 0x80      ? 0
                         : code_point < 0x800   ? 1
                         : code_point < 0x10000 ? 2
                                                : 3;
    text_add_char(text, (char)(lead[following] | code_point >> 6 * following));
    while (following--)
        text_add_char(text, (char)(0x80 | (code_point >> 6 * following & 0x3f)));
}

static bool starts_with_ascii_run(const char *bytes, size_t size)
{
    uint64_t words[4];
    if (size < sizeof words)
        return false;
    memcpy(words, bytes, sizeof words);
    return !((words[0] | words[1] | words[2] | words[3]) & UINT64_C(0x8080808080808080));
}

size_t utf8_valid_length(const char *bytes, size_t size)
{
    size_t at = 0, step = 1;
    for (uint32_t ignored; at < size && step; at += step)
        step = starts_with_ascii_run(bytes + at, size - at)
                   ? sizeof(uint64_t[4])
                   : utf8_decode(bytes + at, size - at, &ignored);
    return at;
}

char *utf8_repair(Arena *arena, const char *bytes, size_t size)
{
    Text repaired = {0};
    size = size ? strnlen(bytes, size) : 0;
    for (size_t at = 0; at < size; at++) {
        size_t valid = utf8_valid_length(bytes + at, size - at);
        text_add_bytes(&repaired, bytes + at, valid);
        at += valid;
        if (at < size)
            utf8_add(&repaired, REPLACEMENT_CHARACTER);
    }
    return text_finish(&repaired, arena);
}

char *utf8_repair_string(Arena *arena, const char *text)
{
    return utf8_repair(arena, text, strlen(text));
}

bool utf8_is_invisible(uint32_t c)
{
    return c < 0x20 || (c >= 0x7f && c <= 0x9f) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2066 && c <= 0x2069) || c == 0xfffe || c == 0xffff;
}

static bool at_start_of_line(const Text *text)
{
    size_t end = text->length;
    while (end && text->data[end - 1] == ' ')
        end--;
    return end == 0 || text->data[end - 1] == '\n';
}

bool utf8_starts_inline_command(const char *text)
{
    return *text == '#' &&
           (!strncmp(text, "##[", strlen("##[")) || !strncmp(text, "##vso[", strlen("##vso[")));
}

/* CI runners also interpret "::name::" at the start of a line. */
static bool starts_runner_command(const Text *text, const char *rest)
{
    return utf8_starts_inline_command(rest) ||
           (*rest == ':' && rest[1] == ':' && at_start_of_line(text));
}

void utf8_add_visible(Text *text, const char *untrusted)
{
    while (*untrusted) {
        bool is_command = starts_runner_command(text, untrusted);
        uint32_t c = utf8_next(&untrusted);
        if (c == '\n')
            text_add(text, "\\n");
        else if (is_command || utf8_is_invisible(c))
            text_printf(text, c < 0x100 ? "\\x%02x" : "\\u%04x", c);
        else
            utf8_add(text, c);
    }
}
