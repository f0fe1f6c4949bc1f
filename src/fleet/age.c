#include "fleet/age.h"

#include "base/str.h"
#include "os/clock.h"

static int earliest_first(const void *left, const void *right)
{
    return str_compare(*(const char *const *)left, *(const char *const *)right);
}

Period period_of(const HostStore *store)
{
    Arena scratch = {0};
    Strings times = {0};
    for (size_t i = 0; i < store->hosts.count; i++)
        if (store->hosts.items[i]->collected_at)
            strings_add(&scratch, &times, store->hosts.items[i]->collected_at);
    VECTOR_SORT(times, earliest_first);
    Period period = {.undated = store->hosts.count - times.count};
    if (times.count) {
        period.oldest = times.items[0];
        period.median = times.items[(times.count - 1) / 2];
        period.newest = times.items[times.count - 1];
    }
    arena_free(&scratch);
    return period;
}

static const char *to_the_minute(Arena *arena, const char *time)
{
    return arena_printf(arena, "%.*s %.5s", DATE_LENGTH, time, time + DATE_LENGTH + 1);
}

const char *period_describe(Arena *arena, Period period)
{
    if (!period.newest)
        return "at unknown times";
    const char *from = to_the_minute(arena, period.oldest),
               *to = to_the_minute(arena, period.newest);
    const char *rest =
        period.undated ? arena_printf(arena, ", and %zu at an unknown time", period.undated) : "";
    return str_equal(from, to) ? arena_printf(arena, "at %s UTC%s", to, rest)
                               : arena_printf(arena, "from %s to %s UTC%s", from, to, rest);
}

static const char *describe_limit(Arena *arena, uint32_t seconds)
{
    return seconds % SECONDS_PER_DAY == 0 ? arena_printf(arena, "%ud", seconds / SECONDS_PER_DAY)
           : seconds % SECONDS_PER_HOUR == 0
               ? arena_printf(arena, "%uh", seconds / SECONDS_PER_HOUR)
               : arena_printf(arena, "%um", seconds / SECONDS_PER_MINUTE);
}

void judge_age(Arena *arena, const Report *report, AgeLimit limit, Period fleet, Findings *findings,
               Gaps *gaps)
{
    enum { USUAL_LAG = 2 * SECONDS_PER_DAY, USUAL_CLOCK_ERROR = SECONDS_PER_HOUR };
    int64_t taken, newest, median;
    bool is_dated = report->collected_at && timestamp_parse(report->collected_at, &taken);
    if (limit.max_age_seconds == 0) {
        if (is_dated && timestamp_parse(fleet.newest, &newest) &&
            timestamp_parse(fleet.median, &median) &&
            (is_misdated(newest, median, limit.now) ? median : MIN(newest, limit.now)) - taken >
                USUAL_LAG)
            gaps_add(arena, gaps, GAP_REPORT_OLD,
                     arena_substring(arena, report->collected_at, DATE_LENGTH));
    } else if (!is_dated || taken - limit.now > USUAL_CLOCK_ERROR) {
        gaps_add(arena, gaps, GAP_AGE_UNKNOWN, NULL);
    } else if (limit.now - taken > limit.max_age_seconds) {
        Finding *stale = findings_add(
            arena, findings, RULE_REPORT_STALE, "the latest report is from %.*s, and older than %s",
            DATE_LENGTH, report->collected_at, describe_limit(arena, limit.max_age_seconds));
        stale->remedy =
            "See whether the host is up, and whether its reports are still collected and gathered.";
    }
}

void judge_clock(Arena *arena, const Host *host, int64_t now, Period fleet, Gaps *gaps)
{
    int64_t taken, median;
    if (!host->collected_at || !timestamp_parse(host->collected_at, &taken) ||
        !timestamp_parse(fleet.median, &median) || !is_misdated(taken, median, now))
        return;
    gaps_add(arena, gaps, GAP_REPORT_MISDATED,
             arena_substring(arena, host->collected_at, DATE_LENGTH));
    if (succession_superseded(&host->succession))
        gaps_add(arena, gaps, GAP_LATEST_UNKNOWN,
                 arena_printf(arena, "%s, whose %s is from the future", host->name,
                              host->succession.chosen.file));
}
