/* The macros and the limits that every folder uses. */
#ifndef CLREPORT_BASE_MACROS_H
#define CLREPORT_BASE_MACROS_H

#include <inttypes.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, for comparison functions. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

#define IS_POWER_OF_TWO(number) (__builtin_popcountll(number) == 1)

/* configure sets PRINTF_DIALECT, because MinGW would otherwise check for Microsoft's formats. */
#define PRINTF_LIKE(pattern, first) __attribute__((format(PRINTF_DIALECT, pattern, first)))

/* Limits on input. Each is far above real use, and is listed in clreport(1). */
enum {
    MAX_INPUT_MIB = 64,
    MAX_INPUT_BYTES = MAX_INPUT_MIB << 20,
    MAX_NESTING = 64,
    /* A report takes 22 to 28 bytes for a value, so it reaches MAX_INPUT_BYTES first. */
    MAX_DOCUMENT_VALUES = 4000000,
    MAX_DEVICES = 4096,
    MAX_PLATFORMS = 4096,
    MAX_DRIVERS = 4096,
    MAX_CARDS = 4096,
    MAX_ANSWER_BYTES = 1 << 20,
};

#endif
