#include "history/history.h"

#include "history/host_history.h"
#include "history/moves.h"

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
    trace_host(scratch, host, &history->question, &history->events, &own);
    chronicle_note_gaps(scratch, host, &own);
    rhythm_note_gaps(scratch, history->rhythm, host, &own);
    gaps_add_host(arena, &history->gaps, &own, host->name);
    *VECTOR_PUSH(arena, history->hosts) = host;
    if (rhythm_misses(history->rhythm, host))
        *VECTOR_PUSH(arena, history->silent_hosts) = host;
    FOR_EACH (const Record, record, host->records) {
        if (question_covers_record(&history->question, record)) {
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

History history_of(Arena *arena, const Archive *archive, Question question, Gaps gaps)
{
    History history = {.question = question,
                       .rhythm = rhythm_of_archive(archive, question.now),
                       .events = {.arena = arena},
                       .gaps = gaps};
    Arena scratch = {0};
    for (size_t i = 0; i < archive->hosts.count; i++) {
        if (question_covers_host(&question, archive->hosts.items[i]))
            add_host(arena, &scratch, &history, archive->hosts.items[i]);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    find_moves(archive, history.rhythm, &question, &history.events, &history.gaps);
    if (!policy_fits_archive(question.policy, archive))
        gaps_add(arena, &history.gaps, GAP_FILTER_FITS_NOTHING, NULL);
    if (!question.with_info)
        leave_out_info(&history);
    events_sort(&history.events);
    return history;
}
