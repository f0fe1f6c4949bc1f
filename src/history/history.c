/* Follows each host through its reports. */
#include "history/internal.h"

static bool policy_fits_store(const Policy *policy, const ReportStore *store)
{
    Arena scratch = {0};
    bool fits = false;
    FOR_EACH (const Host *, host, store->hosts) {
        FOR_EACH (const Record, record, (*host)->records) {
            if (!fits &&
                (record == (*host)->records.items || record->contents != record[-1].contents))
                fits =
                    policy_filter_matches(policy, report_unpack(&scratch, record->contents, NULL));
            arena_reset(&scratch);
        }
    }
    arena_free(&scratch);
    return fits;
}

static void add_host(Arena *arena, Arena *scratch, History *history, const Host *host)
{
    Gaps own = {0};
    track_host(scratch, host, &history->query, &history->events, &own);
    note_timing_gaps(scratch, history->timing, host, &own);
    gaps_add_all(arena, history->gaps, &own, host->name);

    *VECTOR_PUSH(arena, history->hosts) = host;
    if (host_is_silent(history->timing, host))
        *VECTOR_PUSH(arena, history->silent_hosts) = host;
    FOR_EACH (const Record, record, host->records)
        if (query_covers_record(&history->query, record))
            period_add(&history->period, record);
}

/* A driver update is only info, but it is shown because it causes most other events. */
static bool is_shown_by_default(const Finding *finding)
{
    return finding->severity != SEVERITY_INFO ||
           finding->property == &property_table[DEVICE_driver_version];
}

const History *history_of(Arena *arena, const ReportStore *store, HistoryQuery query, Gaps *gaps)
{
    History *history = ARENA_NEW(arena, History);
    *history = (History){query, .timing = report_interval_of(store, query.now),
                         .events = {.arena = arena}, .gaps = gaps};
    Arena scratch = {0};
    FOR_EACH (const Host *, host, store->hosts) {
        if (query_covers_host(&query, *host))
            add_host(arena, &scratch, history, *host);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    find_moves(store, history->timing, &query, &history->events, gaps);
    if (!policy_fits_store(query.policy, store))
        gaps_add(arena, gaps, GAP_FILTER_FITS_NOTHING, NULL);

    size_t all = history->events.list.count;
    VECTOR_FILTER(Event *, event, history->events.list,
                  query.in_full || is_shown_by_default(&(*event)->finding));
    history->info_count = all - history->events.list.count;
    events_sort(&history->events);
    return history;
}
