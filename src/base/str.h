/* Functions on C strings. Letters, digits and blanks are those of ASCII, whatever the locale. */
#ifndef CLREPORT_BASE_STR_H
#define CLREPORT_BASE_STR_H

#include <string.h>

#include "base/vector.h"

#define BLANKS " \t\r\n\v\f"
#define DIGITS "0123456789"

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_alphanumeric(char c)
{
    return is_digit(c) || is_letter(c);
}

static inline bool is_word_char(char c)
{
    return is_alphanumeric(c) || c == '_';
}

static inline bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline char to_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

/* NULL equals only NULL, and sorts first. */
static inline bool str_equal(const char *left, const char *right)
{
    return left == right || (left && right && *left == *right && strcmp(left, right) == 0);
}

int str_compare(const char *left, const char *right);

/* Numbers sort as numbers, so "night9" comes before "night10". */
int str_compare_natural(const char *left, const char *right);

bool str_equal_nocase(const char *left, const char *right);
static inline bool str_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool str_starts_nocase(const char *text, const char *prefix);
bool str_ends(const char *text, const char *suffix);
bool str_is_word(const char *text); /* letters, digits and '_', at least one */
const char *str_or(const char *text, const char *fallback);
const char *str_plural(uint64_t count); /* "" or "s" */
const char *str_skip_blanks(const char *text);
const char *str_basename(const char *path);
const char *str_folder(Arena *arena, const char *path);     /* "a/." of "a/b", and "." of "b" */
const char *str_find_or_end(const char *text, char wanted); /* like strchrnul */
const char *str_next_line(const char *text); /* after the next newline, or else the end */
const char *str_find_last(const char *bytes, char wanted, size_t size); /* or NULL */

/* The position of `name` in `names`, in any letter case, or -1. */
int str_index(const char *name, const char *const *names, size_t count);

/* The text up to the first `mark`, or else all of it. */
const char *str_before(Arena *arena, const char *text, const char *mark);

char *str_trim(Arena *arena, const char *text, size_t length);

/* The trimmed, non-empty pieces between any of the separator characters. */
Strings str_split(Arena *arena, const char *text, const char *separators);

/* Each scanner advances *cursor past a match, or returns false and leaves the cursor alone. */
static inline bool scan_literal(const char **cursor, const char *literal)
{
    if (!str_starts(*cursor, literal))
        return false;
    *cursor += strlen(literal);
    return true;
}

bool scan_digits(const char **cursor, uint32_t base, uint64_t *number);
bool scan_uint(const char **cursor, uint64_t *number); /* decimal, or hex after "0x" */

/* The whole text must be the number. */
bool str_to_uint(const char *text, uint64_t *number);

/* Finds the valid name that is nearest to a mistyped one. Set `typed`, add each candidate, and then
 * read the result. The candidates are borrowed. */
typedef struct {
    const char *typed;
    const char *nearest;
    size_t distance;
} Suggestion;

void suggestion_add(Suggestion *suggestion, const char *candidate);

/* The nearest candidate if it is close enough to be a typo, else NULL. */
const char *suggestion_if_close(const Suggestion *suggestion);

/* "; did you mean 'x'?" when one of the names is close, else "; expected one of x, y". */
const char *suggest_among(Arena *arena, const char *typed, const char *const *names, size_t count);

#endif
