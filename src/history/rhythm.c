#include "history/rhythm.h"

#include "os/clock.h"

typedef VECTOR(int64_t) Seconds;

static int ascending(const void *left, const void *right)
{
    return ORDER_OF(*(const int64_t *)left, *(const int64_t *)right);
}

static void add_interval(Arena *arena, Seconds *intervals, int64_t seconds)
{
    if (seconds > 0)
        *VECTOR_PUSH(arena, *intervals) = seconds;
}

static int64_t median_of(Seconds *all)
{
    VECTOR_SORT(*all, ascending);
    return all->count ? all->items[(all->count - 1) / 2] : 0;
}

static int64_t usual_interval(const Chronicle *host)
{
    Arena scratch = {0};
    Seconds intervals = {0};
    const Record *records = host->records.items;
    for (size_t i = 1; i < host->records.count; i++)
        add_interval(&scratch, &intervals, records[i].seconds - records[i - 1].seconds);
    int64_t median = median_of(&intervals);
    arena_free(&scratch);
    return median;
}

ReportInterval report_interval_of(const Archive *archive, int64_t now)
{
    Arena scratch = {0};
    Seconds intervals = {0}, ends = {0};
    for (size_t i = 0; i < archive->hosts.count; i++) {
        const Chronicle *host = archive->hosts.items[i];
        if (!host->is_dated)
            continue;
        add_interval(&scratch, &intervals, usual_interval(host));
        *VECTOR_PUSH(&scratch, ends) = chronicle_last(host)->seconds;
    }
    ReportInterval timing = {.interval = median_of(&intervals),
                             .median = median_of(&ends),
                             .newest = INT64_MIN,
                             .now = now};
    FOR_EACH (const int64_t, end, ends)
        if (!is_misdated(*end, timing.median, now))
            timing.newest = *end;
    arena_free(&scratch);
    return timing;
}

/* Reports made by hand, minutes apart, promise no more. */
static int64_t expected_interval(ReportInterval timing, int64_t own)
{
    int64_t interval = MAX(own, timing.interval);
    return MAX(interval, SECONDS_PER_HOUR);
}

/* Half an interval is allowed on top, since the last round may still be under way. */
bool host_is_silent(ReportInterval timing, const Chronicle *host)
{
    return host->is_dated && timing.interval &&
           timing.newest - chronicle_last(host)->seconds >
               expected_interval(timing, usual_interval(host)) * 3 / 2;
}

/* A weekend without reports is no silence, and one or two long waits are no rhythm. */
void note_interval_gaps(Arena *arena, ReportInterval timing, const Chronicle *host, Gaps *gaps)
{
    int64_t patience =
        expected_interval(timing, host->records.count > 3 ? usual_interval(host) : 0) * 7 / 2;
    FOR_EACH (const Record, record, host->records) {
        if (!host->is_dated)
            break;
        if (is_misdated(record->seconds, timing.median, timing.now))
            gaps_add(arena, gaps, GAP_REPORT_MISDATED, record->file);
        else if (record > host->records.items && record->seconds - record[-1].seconds > patience)
            gaps_add(arena, gaps, GAP_REPORTS_MISSED,
                     arena_printf(arena, "%.*s to %.*s", DATE_LENGTH,
                                  record_time(arena, record - 1), DATE_LENGTH,
                                  record_time(arena, record)));
    }
}
