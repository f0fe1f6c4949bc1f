/* Clocks and timestamps. */
#ifndef CLREPORT_OS_CLOCK_H
#define CLREPORT_OS_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

/* Clocks, and times as UTC text, "2026-12-25T11:30:00Z", which sorts in time order. */

enum { DATE_LENGTH = sizeof "2026-12-25" - 1 };
enum {
    SECONDS_PER_MINUTE = 60,
    SECONDS_PER_HOUR = 60 * SECONDS_PER_MINUTE,
    SECONDS_PER_DAY = 24 * SECONDS_PER_HOUR
}; /* in seconds */

/* NULL if the year would not have four digits. */
const char *timestamp_format(Arena *arena, int64_t seconds);

/* Reads an RFC 3339 time, in any zone and with or without a fraction of a second. */
bool timestamp_parse(const char *text, int64_t *seconds);

/* For deadlines and durations: it never steps back, and its zero means nothing. */
int64_t monotonic_ns(void);
int64_t monotonic_ms(void);

/* Whether the text is a real day, written as "2026-12-25". */
bool timestamp_is_date(const char *text);

/* The system's calendar, in UTC. */

typedef struct {
    uint32_t year, month, day; /* as people count them */
} Date;

/* Both fail beyond the years that the system knows. `days` counts from 1970-01-01. */
bool calendar_date(int64_t days, Date *date);
bool calendar_days(Date date, int64_t *days); /* fails, too, if there is no such day */

#endif
