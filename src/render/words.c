/* Times and counts in words. */
#include "base/str.h"
#include "model/display.h"
#include "os/clock.h"
#include "render/internal.h"

const char *describe_time(Arena *arena, int64_t seconds, TimePrecision precision)
{
    char *text =
        arena_printf(arena, "%.*s", (int)precision, str_or(timestamp_format(arena, seconds), ""));
    if (strlen(text) > TO_DAY)
        text[TO_DAY] = ' ';
    return text;
}

static const char *month_name(CalendarDate date)
{
    static const char *const names[] = {"January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December"};
    return names[date.month - 1];
}

const char *describe_time_for(Arena *arena, Audience audience, int64_t seconds,
                              TimePrecision precision)
{
    const char *digits = describe_time(arena, seconds, precision);
    if (audience != FOR_RECIPIENT || !*digits)
        return digits;
    CalendarDate date = calendar_date(seconds);
    const char *day = arena_printf(arena, "%d %s %d", date.day, month_name(date), date.year);
    return precision == TO_DAY ? day : arena_printf(arena, "%s,%s UTC", day, digits + TO_DAY);
}

const char *describe_short_day(Arena *arena, int64_t seconds)
{
    CalendarDate date = calendar_date(seconds);
    return arena_printf(arena, "%d %.3s", date.day, month_name(date));
}

static const char *describe_period_plainly(Arena *arena, Period period)
{
    const char *from = describe_time_for(arena, FOR_RECIPIENT, period.first, TO_DAY),
               *to = describe_time_for(arena, FOR_RECIPIENT, period.last, TO_DAY),
               *start = describe_time(arena, period.first, TO_MINUTE) + TO_DAY,
               *end = describe_time(arena, period.last, TO_MINUTE) + TO_DAY;
    if (!str_equal(from, to))
        return arena_printf(arena, "from %s to %s", from, to);
    return str_equal(start, end)
               ? arena_printf(arena, "on %s at%s UTC", to, end)
               : arena_printf(arena, "on %s, between%s and%s UTC", to, start, end);
}

const char *describe_period(Arena *arena, Audience audience, Period period)
{
    if (!period.dated)
        return "at unknown times";
    const char *from = describe_time(arena, period.first, TO_MINUTE),
               *to = describe_time(arena, period.last, TO_MINUTE);
    const char *rest =
        period.undated ? arena_printf(arena, ", and %zu at an unknown time", period.undated) : "";
    if (audience == FOR_RECIPIENT && *from && *to)
        return arena_printf(arena, "%s%s", describe_period_plainly(arena, period), rest);
    return str_equal(from, to) ? arena_printf(arena, "at %s UTC%s", to, rest)
                               : arena_printf(arena, "from %s to %s UTC%s", from, to, rest);
}

const char *describe_report_times(Arena *arena, Period period)
{
    bool is_one = period.dated + period.undated == 1;
    if (!period.dated)
        return is_one ? "The report does not say when it was taken."
                      : "The reports do not say when they were taken.";
    return arena_printf(arena, "The %s taken %s.", is_one ? "report was" : "reports were",
                        describe_period(arena, FOR_RECIPIENT, period));
}

const char *describe_age(Arena *arena, Period period, int64_t now)
{
    int64_t longest = MAX(now - period.first, 0), shortest = MAX(now - period.last, 0);
    bool is_in_days = shortest >= SECONDS_PER_DAY || longest >= 2 * (int64_t)SECONDS_PER_DAY;
    int64_t unit = is_in_days ? SECONDS_PER_DAY : SECONDS_PER_HOUR;
    int64_t most = MAX(longest / unit, 1), least = MAX(shortest / unit, 1);
    const char *name = is_in_days ? "day" : "hour";
    return least < most
               ? arena_printf(arena, "%" PRId64 " to %" PRId64 " %ss", least, most, name)
               : arena_printf(arena, "%" PRId64 " %s%s", most, name, str_plural((size_t)most));
}

const char *describe_number(Arena *arena, size_t number)
{
    const char *digits = format_uint(arena, number);
    Text words = {0};
    for (size_t left = strlen(digits); left; left--) {
        text_add(&words, words.length && left % 3 == 0 ? "," : "");
        text_add_char(&words, *digits++);
    }
    return text_finish(&words, arena);
}

const char *describe_count(Arena *arena, size_t count, const char *noun)
{
    return arena_printf(arena, "%s %s%s", describe_number(arena, count), noun, str_plural(count));
}

const char *capitalise(Arena *arena, const char *words)
{
    return *words ? arena_printf(arena, "%c%s", to_upper(*words), words + 1) : words;
}

const char *describe_property(const Property *property, Audience audience)
{
    return audience == FOR_RECIPIENT ? display_property(property) : property->key;
}
