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

static void add_episodes(Arena *arena, History *history, const Episodes *episodes, Gaps *gaps)
{
    FOR_EACH (const Episode, episode, *episodes) {
        const Finding *finding = episode->finding;
        EventStatus status = episode_status(episode, history->query.policy);
        if (episode_is_since(episode, history->query.since)) {
            events_add(&history->events, episode, status);
        } else if (episode->ended == NEVER && status != EVENT_OTHER) {
            events_add(&history->earlier_events, episode, EVENT_OPEN);
            gaps_add(arena, gaps, GAP_BEGAN_EARLIER, rule_names[finding->rule]);
        }
        /* A database must also get a problem that a policy has since made info. */
        if (history->query.wants_rows &&
            (history->query.in_full || finding_is_notable(finding) || finding_is_negative(finding)))
            events_add(&history->host_events, episode, status);
    }
}

static void add_host(Arena *arena, Arena *scratch, History *history, const Host *host)
{
    const HistoryQuery *query = &history->query;
    Gaps own = {0};
    Episodes episodes = track_host(scratch, host, query->policy, query->since, &own);
    add_episodes(scratch, history, &episodes, &own);
    note_order_gaps(scratch, host, &own);
    note_timing_gaps(scratch, history->timing, host, &own);
    gaps_add_all(arena, history->gaps, &own, host->name);

    *VECTOR_PUSH(arena, history->hosts) = host;
    renames_add(arena, &history->renames, host);
    if (host_is_retired(query->policy, host))
        strings_add(arena, &history->retired_hosts, host->name);
    else if (host_is_silent(history->timing, host))
        *VECTOR_PUSH(arena, history->silent_hosts) = host;
    FOR_EACH (const Record, record, host->records)
        if (is_since(record, query->since))
            period_add(&history->period, record);
}

const History *history_of(Arena *arena, const ReportStore *store, HistoryQuery query, Gaps *gaps)
{
    History *history = ARENA_NEW(arena, History);
    *history = (History){query,
                         .timing = report_interval_of(&store->hosts, query.now),
                         .events = {.arena = arena},
                         .earlier_events = {.arena = arena},
                         .host_events = {arena, .keeps_hosts_apart = true},
                         .gaps = gaps};
    Arena scratch = {0};
    FOR_EACH (const Host *, host, store->hosts) {
        if (query_covers_host(&query, *host))
            add_host(arena, &scratch, history, *host);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    Episodes moves = find_moves(arena, &store->hosts, history->timing, &query, gaps);
    add_episodes(arena, history, &moves, gaps);
    Hosts in_service = hosts_in_service(arena, query.policy, &history->hosts);
    gaps_add_name_clashes(arena, gaps, &in_service);
    if (!policy_fits_store(query.policy, store))
        gaps_add(arena, gaps, GAP_FILTER_FITS_NOTHING, NULL);

    events_sort(&history->events);
    events_sort(&history->earlier_events);
    history->all_events = history->events.list;
    VECTOR_CLONE(arena, history->all_events);
    VECTOR_FILTER(Event *, event, history->events.list,
                  query.in_full || finding_is_notable(&(*event)->finding));
    return history;
}
