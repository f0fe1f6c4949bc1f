#include "os/clock.h"

#include <string.h>
#include <time.h>

#include "base/str.h"

int64_t monotonic_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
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

/* A number of exactly `width` digits and at most `most`, after one of the `separators`. */
static bool scan_field(const char **cursor, const char *separators, int width, int most, int *field)
{
    if (*separators && (!**cursor || !strchr(separators, *(*cursor)++)))
        return false;
    for (*field = 0; width--; ++*cursor) {
        if (!is_digit(**cursor))
            return false;
        *field = *field * 10 + (**cursor - '0');
    }
    return *field <= most;
}

static bool scan_date(const char **cursor, int64_t *seconds)
{
    int year, month, day;
    if (!scan_field(cursor, "", 4, 9998, &year) || !scan_field(cursor, "-", 2, 12, &month) ||
        !scan_field(cursor, "-", 2, 31, &day))
        return false;
    struct tm parts = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *seconds = timegm(&parts);
    /* timegm carries 30 February over into March. */
    return year > 1000 && parts.tm_mon == month - 1 && parts.tm_mday == day;
}

static bool scan_zone(const char **cursor, int *offset)
{
    int sign = **cursor == '-' ? -1 : 1, hours = 0, minutes = 0;
    bool valid = scan_literal(cursor, "Z") || (scan_field(cursor, "+-", 2, 23, &hours) &&
                                               scan_field(cursor, ":", 2, 59, &minutes));
    *offset = sign * (hours * 60 + minutes) * 60;
    return valid;
}

bool timestamp_parse(const char *text, int64_t *seconds)
{
    int hour, minute, second, offset;
    if (!scan_date(&text, seconds) || !scan_field(&text, "T ", 2, 23, &hour) ||
        !scan_field(&text, ":", 2, 59, &minute) || !scan_field(&text, ":", 2, 60, &second))
        return false;
    if (scan_literal(&text, "."))
        text += strspn(text, DIGITS);
    if (!scan_zone(&text, &offset) || *text)
        return false;
    *seconds += (hour * 60 + minute) * 60 + second - offset;
    return true;
}

bool timestamp_is_date(const char *text)
{
    int64_t ignored;
    return scan_date(&text, &ignored) && !*text;
}
