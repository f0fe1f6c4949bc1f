/* Errors with a place and a cause. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

void error_set(Error *error, Place place, const char *pattern, ...)
{
    /* A temporary buffer is needed because the old cause may be one of the arguments. */
    char cause[sizeof error->cause] = "";
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(cause, sizeof cause, pattern, arguments);
    va_end(arguments);
    memcpy(error->cause, cause, sizeof cause);
    error->place = place;
}

Place place_of_offset(const char *text, size_t offset)
{
    Place place = {1, 1};
    for (size_t i = 0; i < offset; i++) {
        place.line += text[i] == '\n';
        place.column = text[i] == '\n' ? 1 : place.column + 1;
    }
    return place;
}
