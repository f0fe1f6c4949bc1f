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

/* The days from 1970-01-01 to the first of a month in the Gregorian calendar. Month 13 is the next
 * January. */
static int32_t month_start(int32_t year, int32_t month)
{
    /* Years are counted from March, so that a leap day is the last day of its year. From March on,
     * the lengths of the months repeat every five months, or 153 days. */
    enum { MARCH = 3, DAYS_BEFORE_1970 = 719468 };
    if (month < MARCH) {
        year--;
        month += 12;
    }
    int32_t leap_days = year / 4 - year / 100 + year / 400;
    return year * 365 + leap_days + (153 * (month - MARCH) + 2) / 5 - DAYS_BEFORE_1970;
}

static int32_t second_of_day(int64_t seconds)
{
    return (int32_t)((seconds % SECONDS_PER_DAY + SECONDS_PER_DAY) % SECONDS_PER_DAY);
}

CalendarDate calendar_date(int64_t seconds)
{
    int32_t days = (int32_t)((seconds - second_of_day(seconds)) / SECONDS_PER_DAY);
    int32_t year = 1971 + days / 365, month = 12; /* the estimate is never too early */
    while (month_start(year, 1) > days)
        year--;
    while (month_start(year, month) > days)
        month--;
    return (CalendarDate){year, month, days - month_start(year, month) + 1};
}

const char *timestamp_format(Arena *arena, int64_t seconds)
{
    if (seconds < (int64_t)month_start(1000, 1) * SECONDS_PER_DAY ||
        seconds >= (int64_t)month_start(10000, 1) * SECONDS_PER_DAY)
        return NULL;
    CalendarDate date = calendar_date(seconds);
    int32_t of_day = second_of_day(seconds);
    return arena_printf(arena, "%d-%02d-%02dT%02d:%02d:%02dZ", date.year, date.month, date.day,
                        of_day / SECONDS_PER_HOUR, of_day % SECONDS_PER_HOUR / SECONDS_PER_MINUTE,
                        of_day % SECONDS_PER_MINUTE);
}

/* Scans a number with exactly as many digits as `max` has, and then the text `after`. */
static bool scan_field(const char **cursor, int32_t max, const char *after, int32_t *number)
{
    *number = 0;
    for (int32_t rest = max; rest; rest /= 10, ++*cursor) {
        if (!is_digit(**cursor))
            return false;
        *number = *number * 10 + (**cursor - '0');
    }
    return *number <= max && scan_literal(cursor, after);
}

static bool scan_date(const char **cursor, int64_t *days)
{
    /* One year is left out at each end, so that the year has four digits in every time zone. */
    enum { FIRST_YEAR = 1001, LAST_YEAR = 9998 };
    int32_t year, month, day;
    if (!scan_field(cursor, LAST_YEAR, "-", &year) || !scan_field(cursor, 12, "-", &month) ||
        !scan_field(cursor, 31, "", &day) || year < FIRST_YEAR || month == 0 || day == 0)
        return false;
    *days = month_start(year, month) + day - 1;
    return *days < month_start(year, month + 1);
}

static bool scan_hours_and_minutes(const char **cursor, int64_t *seconds)
{
    int32_t hours, minutes;
    if (!scan_field(cursor, 23, ":", &hours) || !scan_field(cursor, 59, "", &minutes))
        return false;
    *seconds = hours * SECONDS_PER_HOUR + minutes * SECONDS_PER_MINUTE;
    return true;
}

bool timestamp_parse(const char *text, int64_t *seconds)
{
    enum { LEAP_SECOND = 60 };
    int64_t days, of_day, offset = 0;
    int32_t of_minute;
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

bool timestamp_parse_date(const char *text, int64_t *seconds)
{
    int64_t days;
    if (!scan_date(&text, &days) || *text)
        return false;
    *seconds = days * SECONDS_PER_DAY;
    return true;
}

bool timestamp_is_date(const char *text)
{
    return timestamp_parse_date(text, &(int64_t){0});
}
