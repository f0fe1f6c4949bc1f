/* Follows each host through its reports. */
#include "history/internal.h"

static bool policy_fits_archive(const Policy *policy, const Archive *archive)
{
    Arena scratch = {0};
    bool fits = false;
    for (size_t i = 0; !fits && i < archive->hosts.count; i++) {
        const Records *records = &archive->hosts.items[i]->records;
        FOR_EACH (const Record, record, *records) {
            if (!fits && (record == records->items || record->contents != record[-1].contents))
                fits = policy_fits_report(policy, host_unpack(&scratch, record->contents));
            arena_reset(&scratch);
        }
    }
    arena_free(&scratch);
    return fits;
}

static void add_host(Arena *arena, Arena *scratch, History *history, const Chronicle *host)
{
    Gaps own = {0};
    trace_host(scratch, host, &history->query, &history->events, &own);
    chronicle_note_gaps(scratch, host, &own);
    note_interval_gaps(scratch, history->timing, host, &own);
    gaps_add_host(arena, &history->gaps, &own, host->name);
    *VECTOR_PUSH(arena, history->hosts) = host;
    if (host_is_silent(history->timing, host))
        *VECTOR_PUSH(arena, history->silent_hosts) = host;
    FOR_EACH (const Record, record, host->records) {
        if (query_covers_record(&history->query, record)) {
            history->report_count++;
            dates_add(&history->dates, record);
        }
    }
}

/* A driver's update is only info to a diff, but it is what most other events follow. */
static void leave_out_info(History *history)
{
    Events *events = &history->events;
    size_t kept = 0;
    for (size_t i = 0; i < events->list.count; i++) {
        const Finding *finding = &events->list.items[i]->finding;
        if (finding->severity != SEVERITY_INFO || finding_is_driver_update(finding))
            events->list.items[kept++] = events->list.items[i];
    }
    history->info_count = events->list.count - kept;
    events->list.count = kept;
}

History history_of(Arena *arena, const Archive *archive, HistoryQuery query, Gaps gaps)
{
    History history = {.query = query,
                       .timing = report_interval_of(archive, query.now),
                       .events = {.arena = arena},
                       .gaps = gaps};
    Arena scratch = {0};
    for (size_t i = 0; i < archive->hosts.count; i++) {
        if (query_covers_host(&query, archive->hosts.items[i]))
            add_host(arena, &scratch, &history, archive->hosts.items[i]);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    find_moves(archive, history.timing, &query, &history.events, &history.gaps);
    if (!policy_fits_archive(query.policy, archive))
        gaps_add(arena, &history.gaps, GAP_FILTER_FITS_NOTHING, NULL);
    if (!query.with_info)
        leave_out_info(&history);
    events_sort(&history.events);
    return history;
}
