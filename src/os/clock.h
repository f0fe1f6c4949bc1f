/* The monotonic clock, and timestamps as UTC text, which sorts in time order. */
#ifndef CLREPORT_OS_CLOCK_H
#define CLREPORT_OS_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

enum { DATE_LENGTH = sizeof "2026-12-25" - 1 };
enum {
    SECONDS_PER_MINUTE = 60,
    SECONDS_PER_HOUR = 60 * SECONDS_PER_MINUTE,
    SECONDS_PER_DAY = 24 * SECONDS_PER_HOUR
};

/* The clock for deadlines and durations. It never steps back, and its origin is arbitrary. */
int64_t monotonic_ns(void);
int64_t monotonic_ms(void);

typedef struct {
    int32_t year, month, day; /* the last two count from 1 */
} CalendarDate;

CalendarDate calendar_date(int64_t seconds); /* in UTC; the year must have four digits */

/* Returns text such as "2026-12-25T11:30:00Z", or NULL if the year does not have four digits. */
const char *timestamp_format(Arena *arena, int64_t seconds);

/* Reads an RFC 3339 time, in any zone and with or without a fraction of a second. */
bool timestamp_parse(const char *text, int64_t *seconds);

/* Reads a date in the form "2026-12-25" as the start of that day in UTC, or only checks it. */
bool timestamp_parse_date(const char *text, int64_t *seconds);
bool timestamp_is_date(const char *text);

#endif
