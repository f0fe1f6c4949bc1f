#include "history/rhythm.h"

typedef VECTOR(int64_t) Intervals;

static int by_length(const void *left, const void *right)
{
    return ORDER_OF(*(const int64_t *)left, *(const int64_t *)right);
}

static void add_interval(Arena *arena, Intervals *intervals, int64_t seconds)
{
    if (seconds > 0)
        *VECTOR_PUSH(arena, *intervals) = seconds;
}

static int64_t median_of(Intervals *intervals)
{
    VECTOR_SORT(*intervals, by_length);
    return intervals->count ? intervals->items[intervals->count / 2] : 0;
}

static int64_t usual_interval(const Chronicle *host)
{
    Arena scratch = {0};
    Intervals intervals = {0};
    const Record *records = host->records.items;
    for (size_t i = 1; i < host->records.count; i++)
        add_interval(&scratch, &intervals, records[i].seconds - records[i - 1].seconds);
    int64_t median = median_of(&intervals);
    arena_free(&scratch);
    return median;
}

Rhythm rhythm_of_archive(const Archive *archive)
{
    Arena scratch = {0};
    Intervals intervals = {0};
    Rhythm rhythm = {.newest = INT64_MIN};
    for (size_t i = 0; i < archive->hosts.count; i++) {
        const Chronicle *host = archive->hosts.items[i];
        if (!host->is_dated)
            continue;
        add_interval(&scratch, &intervals, usual_interval(host));
        rhythm.newest = LARGER(rhythm.newest, chronicle_last(host)->seconds);
    }
    rhythm.interval = median_of(&intervals);
    arena_free(&scratch);
    return rhythm;
}

/* Half an interval is allowed on top, since the last round may still be under way. */
bool rhythm_misses(Rhythm rhythm, const Chronicle *host)
{
    if (!host->is_dated || !rhythm.interval)
        return false;
    int64_t own = usual_interval(host), interval = LARGER(own, rhythm.interval);
    /* Reports made by hand, minutes apart, promise no more. */
    interval = LARGER(interval, HOUR);
    return rhythm.newest - chronicle_last(host)->seconds > interval + interval / 2;
}
