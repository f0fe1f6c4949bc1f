/* Why something failed. The function that fails gives place and cause and returns false; the
 * caller that opened the file knows its name. */
#ifndef CLREPORT_BASE_ERROR_H
#define CLREPORT_BASE_ERROR_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/macros.h"

typedef struct {
    uint32_t line, column; /* from 1; 0 when there is none */
} Place;

typedef struct {
    Place place;
    char cause[512];
} Error;

void error_set(Error *error, Place place, const char *pattern, ...) PRINTF_LIKE(3, 4);

/* Both yield false, for `return FAIL(...)`. */
#define FAIL_AT(error, place, ...) (error_set(error, place, __VA_ARGS__), false)
#define FAIL(error, ...) FAIL_AT(error, (Place){0}, __VA_ARGS__)

Place place_of_offset(const char *text, size_t offset);

#endif
