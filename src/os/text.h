/* The text functions that C11 lacks. */
#ifndef CLREPORT_OS_TEXT_H
#define CLREPORT_OS_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* The searches in text that C11 lacks. Each result points into the text, or is NULL. */

const char *search_nocase(const char *text, const char *wanted);
const char *search_bytes(const char *bytes, size_t size, const char *wanted);

/* Whether the whole text fits a shell pattern, with its *, ? and [...]. */
bool pattern_fits(const char *pattern, const char *text);
bool pattern_fits_nocase(const char *pattern, const char *text);

#endif
