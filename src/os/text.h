/* Text searches and wildcard patterns, which C11 lacks. Letter case is that of ASCII. */
#ifndef CLREPORT_OS_TEXT_H
#define CLREPORT_OS_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* These work like strcasestr and memmem. */
const char *search_nocase(const char *text, const char *wanted);
const char *search_bytes(const char *bytes, size_t size, const char *wanted);

/* Whether the whole text matches a pattern, in which '*' stands for any bytes and '?' for one byte.
 * No other character is special. */
bool pattern_matches(const char *pattern, const char *text);
bool pattern_matches_nocase(const char *pattern, const char *text);

/* The same for a list of patterns that are separated by spaces. The list may be NULL. */
bool any_pattern_matches(const char *patterns, const char *text);

#endif
