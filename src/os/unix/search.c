#define _GNU_SOURCE 1
#include "os/search.h"

#include <fnmatch.h>
#include <string.h>

const char *search_nocase(const char *text, const char *wanted)
{
    return strcasestr(text, wanted);
}

const char *search_bytes(const char *bytes, size_t size, const char *wanted)
{
    return memmem(bytes, size, wanted, strlen(wanted));
}

bool pattern_fits(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, 0) == 0;
}

bool pattern_fits_nocase(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}
