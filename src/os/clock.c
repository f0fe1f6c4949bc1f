#define _GNU_SOURCE 1
#include "os/clock.h"

#include <string.h>
#include <time.h>

#include "base/str.h"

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
    time_t moment = (time_t)seconds;
    struct tm parts;
    char text[32];
    if (!gmtime_r(&moment, &parts) || strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts) !=
                                          sizeof "2026-12-25T11:30:00Z" - 1)
        return NULL;
    return arena_string(arena, text);
}

/* strptime forgives missing zeros and stray blanks, so the text must be what strftime gives back.
 */
static bool scan_exactly(const char **cursor, const char *format, struct tm *parts)
{
    char canonical[32];
    return strptime(*cursor, format, parts) &&
           strftime(canonical, sizeof canonical, format, parts) && scan_literal(cursor, canonical);
}

static bool scan_date(const char **cursor, int64_t *seconds)
{
    /* With a year to spare at each end, any zone leaves four digits. */
    enum { FIRST_YEAR = 1001, LAST_YEAR = 9998 };
    struct tm parts = {0};
    if (!scan_exactly(cursor, "%Y-%m-%d", &parts))
        return false;
    int year = parts.tm_year + 1900, day = parts.tm_mday;
    *seconds = timegm(&parts);
    /* timegm carries 30 February over into March. */
    return year >= FIRST_YEAR && year <= LAST_YEAR && parts.tm_mday == day;
}

static bool scan_time_of_day(const char **cursor, const char *format, int64_t *seconds)
{
    struct tm parts = {0};
    bool is_valid = scan_exactly(cursor, format, &parts) && parts.tm_sec <= 60;
    *seconds = (parts.tm_hour * 60 + parts.tm_min) * 60 + parts.tm_sec;
    return is_valid;
}

bool timestamp_parse(const char *text, int64_t *seconds)
{
    int64_t time_of_day, offset = 0;
    if (!scan_date(&text, seconds) || !(scan_literal(&text, "T") || scan_literal(&text, " ")) ||
        !scan_time_of_day(&text, "%H:%M:%S", &time_of_day))
        return false;
    if (scan_literal(&text, "."))
        text += strspn(text, DIGITS);
    bool is_west = *text == '-';
    if (!scan_literal(&text, "Z") &&
        !scan_time_of_day(&text, is_west ? "-%H:%M" : "+%H:%M", &offset))
        return false;
    *seconds += time_of_day + (is_west ? offset : -offset);
    return !*text;
}

bool timestamp_is_date(const char *text)
{
    int64_t ignored;
    return scan_date(&text, &ignored) && !*text;
}
