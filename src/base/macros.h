/* The few macros that every folder uses. */
#ifndef CLREPORT_BASE_MACROS_H
#define CLREPORT_BASE_MACROS_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, for comparison functions. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

/* configure names the dialect, since MinGW would check for Microsoft's. */
#define PRINTF_LIKE(pattern, first) __attribute__((format(PRINTF_DIALECT, pattern, first)))

#endif
