/* Plain C11, so that the tests can hold it against the fnmatch of Linux. */
#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <wctype.h>

#include "os/text.h"

const char *search_nocase(const char *text, const char *wanted)
{
    size_t length = strlen(wanted);
    while (strncasecmp(text, wanted, length) != 0)
        if (!*text++)
            return NULL;
    return text;
}

const char *search_bytes(const char *bytes, size_t size, const char *wanted)
{
    size_t length = strlen(wanted);
    for (size_t at = 0; at + length <= size; at++)
        if (memcmp(bytes + at, wanted, length) == 0)
            return bytes + at;
    return NULL;
}

typedef int (*Fold)(int);

static int as_it_is(int byte)
{
    return byte;
}

/* The byte that a pattern spells here, which a backslash may quote; 0 at the end. */
static int take_byte(const char **cursor, Fold fold)
{
    *cursor += **cursor == '\\';
    return **cursor ? fold((uint8_t) * (*cursor)++) : 0;
}

/* Takes a class such as [:digit:], if one starts here. */
static bool take_class(const char **cursor, uint8_t byte, bool *has_byte)
{
    char name[16] = "";
    size_t length =
        strncmp(*cursor, "[:", 2) == 0 ? strspn(*cursor + 2, "abcdefghijklmnopqrstuvwxy") : 0;
    if (length == 0 || length >= sizeof name || strncmp(*cursor + 2 + length, ":]", 2) != 0)
        return false;
    memcpy(name, *cursor + 2, length);
    *has_byte |= byte <= INT8_MAX && iswctype(byte, wctype(name));
    *cursor += length + 4;
    return true;
}

/* What follows the set that `set` is the inside of, or NULL if it has no end. */
static const char *read_set(const char *set, uint8_t byte, Fold fold, bool *fits)
{
    bool is_negated = *set == '!' || *set == '^', has_byte = false;
    const char *at = set + is_negated;
    do {
        if (take_class(&at, byte, &has_byte))
            continue;
        int first = take_byte(&at, fold), last = first;
        if (*at == '-' && at[1] != ']') {
            at++;
            last = take_byte(&at, fold);
        }
        has_byte |= first <= fold(byte) && fold(byte) <= last;
    } while (*at && *at != ']');
    *fits = has_byte != is_negated;
    return *at ? at + 1 : NULL;
}

/* What follows the pattern's first element, or NULL unless the byte fits that. */
static const char *fit_one(const char *pattern, uint8_t byte, Fold fold)
{
    bool fits;
    const char *rest = *pattern == '[' ? read_set(pattern + 1, byte, fold, &fits) : NULL;
    if (rest)
        return fits ? rest : NULL;
    if (*pattern == '?')
        return pattern + 1;
    return take_byte(&pattern, fold) == fold(byte) ? pattern : NULL;
}

/* After a mismatch, only the last star need take one byte more. */
static bool fits_folded(const char *pattern, const char *text, Fold fold)
{
    const char *after_star = NULL, *star_end = NULL;
    while (*text) {
        const char *rest;
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if ((rest = fit_one(pattern, (uint8_t)*text, fold))) {
            pattern = rest;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_end;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

bool pattern_fits(const char *pattern, const char *text)
{
    return fits_folded(pattern, text, as_it_is);
}

bool pattern_fits_nocase(const char *pattern, const char *text)
{
    return fits_folded(pattern, text, tolower);
}
