/* C strings: tests, scanning, and suggestions for mistyped names. */
#include <string.h>
#include <strings.h>

#include "base/str.h"

int str_compare(const char *left, const char *right)
{
    return left && right ? strcmp(left, right) : (left != NULL) - (right != NULL);
}

/* Advances each cursor past its number. Comparing the digits as text avoids overflow. */
static int compare_numbers(const char **left, const char **right)
{
    const char *a = *left + strspn(*left, "0"), *b = *right + strspn(*right, "0");
    size_t a_length = strspn(a, DIGITS), b_length = strspn(b, DIGITS);
    *left = a + a_length;
    *right = b + b_length;
    return a_length == b_length ? memcmp(a, b, a_length) : ORDER_OF(a_length, b_length);
}

int str_compare_natural(const char *left, const char *right)
{
    int order = 0;
    for (const char *a = left, *b = right; !order && (*a || *b);)
        order =
            is_digit(*a) && is_digit(*b) ? compare_numbers(&a, &b) : (uint8_t)*a++ - (uint8_t)*b++;
    return order ? order : strcmp(left, right);
}

bool str_equal_nocase(const char *left, const char *right)
{
    return left && right && strcasecmp(left, right) == 0;
}

bool str_starts_nocase(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

bool str_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool str_is_word(const char *text)
{
    const char *end = text;
    while (is_word_char(*end))
        end++;
    return end > text && !*end;
}

const char *str_or(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

const char *str_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

const char *str_skip_blanks(const char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

const char *str_basename(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *str_folder(Arena *arena, const char *path)
{
    return arena_printf(arena, "%.*s.", (int)(str_basename(path) - path), path);
}

const char *str_find_last(const char *bytes, char wanted, size_t size)
{
    while (size--)
        if (bytes[size] == wanted)
            return bytes + size;
    return NULL;
}

const char *str_find_or_end(const char *text, char wanted)
{
    return text + strcspn(text, (const char[]){wanted, '\0'});
}

const char *str_next_line(const char *text)
{
    const char *end = str_find_or_end(text, '\n');
    return *end ? end + 1 : end;
}

int str_index(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (str_equal_nocase(name, names[i]))
            return (int)i;
    return -1;
}

const char *str_before(Arena *arena, const char *text, const char *mark)
{
    const char *end = strstr(text, mark);
    return end ? arena_substring(arena, text, (size_t)(end - text)) : text;
}

char *str_trim(Arena *arena, const char *text, size_t length)
{
    for (; length && is_blank(*text); length--)
        text++;
    while (length && is_blank(text[length - 1]))
        length--;
    return arena_substring(arena, text, length);
}

Strings str_split(Arena *arena, const char *text, const char *separators)
{
    Strings pieces = {0};
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        const char *piece = str_trim(arena, text, length);
        if (*piece)
            strings_add(arena, &pieces, piece);
        text += length;
    }
    return pieces;
}

static uint32_t digit_value(char c)
{
    if (is_digit(c))
        return (uint32_t)(c - '0');
    return is_letter(c) ? (uint32_t)(to_lower(c) - 'a' + 10) : UINT32_MAX;
}

bool scan_digits(const char **cursor, uint32_t base, uint64_t *number)
{
    const char *at = *cursor;
    uint64_t total = 0;
    for (uint32_t digit; (digit = digit_value(*at)) < base; at++)
        if (__builtin_mul_overflow(total, base, &total) ||
            __builtin_add_overflow(total, digit, &total))
            return false;
    if (at == *cursor)
        return false;
    *cursor = at;
    *number = total;
    return true;
}

bool scan_uint(const char **cursor, uint64_t *number)
{
    const char *at = *cursor;
    bool is_hex = at[0] == '0' && to_lower(at[1]) == 'x' && digit_value(at[2]) < 16;
    at += is_hex ? 2 : 0;
    if (!scan_digits(&at, is_hex ? 16 : 10, number))
        return false;
    *cursor = at;
    return true;
}

bool str_to_uint(const char *text, uint64_t *number)
{
    return scan_uint(&text, number) && !*text;
}

enum { MAX_NAME_LENGTH = 96 };

/* The Damerau-Levenshtein distance, in which swapping two adjacent characters is one edit. */
static size_t edit_distance(const char *from, const char *to)
{
    size_t rows = strnlen(from, MAX_NAME_LENGTH), columns = strnlen(to, MAX_NAME_LENGTH);
    size_t costs[3][MAX_NAME_LENGTH + 1] = {{0}};
    for (size_t j = 0; j <= columns; j++)
        costs[0][j] = j;
    for (size_t i = 1; i <= rows; i++) {
        size_t *row = costs[i % 3];
        const size_t *above = costs[(i + 2) % 3], *two_above = costs[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= columns; j++) {
            size_t replace = above[j - 1] + (to_lower(from[i - 1]) != to_lower(to[j - 1]));
            size_t insert = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(replace, insert);
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return costs[rows % 3][columns];
}

void suggestion_add(Suggestion *suggestion, const char *candidate)
{
    if (!candidate)
        return;
    size_t distance = edit_distance(suggestion->typed, candidate);
    /* People often type only the start of a long name, such as "global_mem", so a missing end costs
     * less than other edits. */
    if (strlen(suggestion->typed) >= 4 && str_starts(candidate, suggestion->typed))
        distance = (distance + 3) / 4;
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = candidate;
        suggestion->distance = distance;
    }
}

const char *suggestion_if_close(const Suggestion *suggestion)
{
    size_t allowed = strlen(suggestion->typed) < 6 ? 1 : 2;
    return suggestion->distance <= allowed ? suggestion->nearest : NULL;
}

const char *suggest_among(Arena *arena, const char *typed, const char *const *names, size_t count)
{
    Suggestion suggestion = {.typed = typed};
    for (size_t i = 0; i < count; i++)
        suggestion_add(&suggestion, names[i]);
    const char *close = suggestion_if_close(&suggestion);
    if (close)
        return arena_printf(arena, "; did you mean '%s'?", close);
    Strings all = {.items = (const char **)names, .count = count};
    return arena_printf(arena, "; expected one of %s", strings_join(arena, &all, count));
}
