/* Error messages. A function that fails sets the place and the cause and returns false. The caller
 * that opened the file adds its name. */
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

/* Both evaluate to false, for use in `return FAIL(...)`. */
#define FAIL_AT(error, place, ...) (error_set(error, place, __VA_ARGS__), false)
#define FAIL(error, ...) FAIL_AT(error, (Place){0}, __VA_ARGS__)

Place place_of_offset(const char *text, size_t offset);

#endif
