/* Text searches and wildcard patterns, the same on every system. */
#include <string.h>
#include <strings.h>

#include "base/str.h"
#include "os/text.h"

const char *search_nocase(const char *text, const char *wanted)
{
    size_t length = strlen(wanted);
    if (length == 0)
        return text;
    for (char first = to_lower(*wanted); *text; text++)
        if (to_lower(*text) == first && strncasecmp(text, wanted, length) == 0)
            return text;
    return NULL;
}

const char *search_bytes(const char *bytes, size_t size, const char *wanted)
{
    size_t length = strlen(wanted);
    if (length == 0)
        return bytes;
    for (size_t at = 0; at + length <= size; at++)
        if (bytes[at] == *wanted && memcmp(bytes + at, wanted, length) == 0)
            return bytes + at;
    return NULL;
}

/* The pattern ends at the separator, or with its string. After a mismatch, only the latest '*' has
 * to take one more byte, so no recursion is needed. */
static bool matches(const char *pattern, char separator, const char *text, bool ignore_case)
{
    const char *after_star = NULL, *star_end = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if (*pattern != separator &&
                   (*pattern == '?' || *pattern == *text ||
                    (ignore_case && to_lower(*pattern) == to_lower(*text)))) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_end;
        } else {
            return false;
        }
    }
    pattern += strspn(pattern, "*");
    return !*pattern || *pattern == separator;
}

bool pattern_matches(const char *pattern, const char *text)
{
    return matches(pattern, '\0', text, false);
}

bool pattern_matches_nocase(const char *pattern, const char *text)
{
    return matches(pattern, '\0', text, true);
}

bool any_pattern_matches(const char *patterns, const char *text)
{
    for (const char *at = str_or(patterns, ""); *at; at = str_skip_blanks(str_find_or_end(at, ' ')))
        if (matches(at, ' ', text, false))
            return true;
    return false;
}
