/* Clocks and timestamps. */
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "base/str.h"
#include "os/clock.h"

int64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t monotonic_ms(void)
{
    return monotonic_ns() / 1000000;
}

const char *timestamp_format(Arena *arena, int64_t seconds)
{
    int32_t of_day = (int32_t)((seconds % SECONDS_PER_DAY + SECONDS_PER_DAY) % SECONDS_PER_DAY);
    Date date;
    if (!calendar_date((seconds - of_day) / SECONDS_PER_DAY, &date) || date.year < 1000 ||
        date.year > 9999)
        return NULL;
    return arena_printf(
        arena, "%" PRIu32 "-%02" PRIu32 "-%02" PRIu32 "T%02" PRId32 ":%02" PRId32 ":%02" PRId32 "Z",
        date.year, date.month, date.day, of_day / SECONDS_PER_HOUR,
        of_day % SECONDS_PER_HOUR / SECONDS_PER_MINUTE, of_day % SECONDS_PER_MINUTE);
}

/* A number of exactly as many digits as its highest value has, and the text that follows it. */
static bool scan_field(const char **cursor, uint32_t highest, const char *after, uint32_t *number)
{
    *number = 0;
    for (uint32_t rest = highest; rest; rest /= 10, ++*cursor) {
        if (!is_digit(**cursor))
            return false;
        *number = *number * 10 + (uint32_t)(**cursor - '0');
    }
    return *number <= highest && scan_literal(cursor, after);
}

static bool scan_date(const char **cursor, int64_t *days)
{
    /* With a year to spare at each end, any zone leaves four digits. */
    enum { FIRST_YEAR = 1001, LAST_YEAR = 9998 };
    Date date;
    return scan_field(cursor, LAST_YEAR, "-", &date.year) && date.year >= FIRST_YEAR &&
           scan_field(cursor, 12, "-", &date.month) && scan_field(cursor, 31, "", &date.day) &&
           calendar_days(date, days);
}

static bool scan_hours_and_minutes(const char **cursor, int64_t *seconds)
{
    uint32_t hours, minutes;
    if (!scan_field(cursor, 23, ":", &hours) || !scan_field(cursor, 59, "", &minutes))
        return false;
    *seconds = hours * SECONDS_PER_HOUR + minutes * SECONDS_PER_MINUTE;
    return true;
}

bool timestamp_parse(const char *text, int64_t *seconds)
{
    enum { LEAP_SECOND = 60 };
    int64_t days, of_day, offset = 0;
    uint32_t of_minute;
    if (!scan_date(&text, &days) || !(scan_literal(&text, "T") || scan_literal(&text, " ")) ||
        !scan_hours_and_minutes(&text, &of_day) || !scan_literal(&text, ":") ||
        !scan_field(&text, LEAP_SECOND, "", &of_minute))
        return false;
    if (scan_literal(&text, "."))
        text += strspn(text, DIGITS);
    bool is_west = *text == '-';
    if (!scan_literal(&text, "Z") &&
        !(scan_literal(&text, is_west ? "-" : "+") && scan_hours_and_minutes(&text, &offset)))
        return false;
    *seconds = days * SECONDS_PER_DAY + of_day + of_minute + (is_west ? offset : -offset);
    return !*text;
}

bool timestamp_is_date(const char *text)
{
    int64_t ignored;
    return scan_date(&text, &ignored) && !*text;
}
