#include "history/host_history.h"

#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "history/spells.h"

/* A diff's remarks on its two reports give way to note_incomplete and to the gaps. */
static bool is_news(const Diff *diff, const Finding *finding)
{
    return finding->rule != RULE_INPUT_INCOMPLETE && finding->rule != RULE_NOT_COMPARED &&
           !(finding->rule == RULE_DEVICE_ADDED && diff_may_hold_truncated(diff));
}

/* Without its address and its UUID, one host's loss is the same as another's. */
static void leave_device_unnamed(Arena *arena, Finding *finding)
{
    if (!finding->device ||
        (finding->rule != RULE_DEVICE_LOST && finding->rule != RULE_DEVICE_ADDED))
        return;
    const char *predicate = strstr(finding->message + strlen(finding->device), " is ");
    if (predicate)
        finding->message = arena_printf(arena, "a device%s", predicate);
}

static bool tells_of_failure(const Findings *findings, const Driver *driver)
{
    FOR_EACH (const Finding, finding, *findings)
        if (finding->rule == RULE_DRIVER_FAILED && str_equal(finding->item, driver->library))
            return true;
    return false;
}

static void note_incomplete(Arena *arena, Step *step, Policy *policy)
{
    Findings *findings = &step->findings;
    size_t first = findings->count;
    FOR_EACH (const Driver, driver, step->report->drivers)
        if (driver_aborted(driver) && !tells_of_failure(findings, driver))
            findings_add(arena, findings, RULE_INPUT_INCOMPLETE, "the report is incomplete: %s",
                         driver_describe(arena, driver))
                ->item = driver->library;
    findings_note_cut_dump(arena, findings, step->report, "the report");
    policy_apply(arena, policy, findings, first);
}

/* What a card runs is a property of the card, and so is a finding already. */
static void note_host_changes(Arena *arena, Step *step)
{
    FOR_EACH (const HostChange, change, step->host_changes)
        if (!str_starts(change->name, "card."))
            findings_add(arena, &step->findings, RULE_VALUE_CHANGED, "%s was %s, and is now %s",
                         change->name, describe_setting(change->before),
                         describe_setting(change->after))
                ->item = change->name;
}

static void take_over_gaps(Arena *arena, Gaps *gaps, const Gaps *of_diff)
{
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++) {
        const Gap *gap = &of_diff->of[kind];
        /* Whether the filter fits nothing is for all the reports together to say. */
        if (!gap->is_present || kind == GAP_FILTER_FITS_NOTHING)
            continue;
        gaps_add(arena, gaps, kind, NULL);
        for (size_t i = 0; i < gap->items.count; i++)
            gaps_add(arena, gaps, kind, gap->items.items[i]);
    }
}

/* Returns what is known after the step. */
static const Report *compare_with_known(Arena *arena, Arena *lasting, Step *step,
                                        const Report *known, Policy *policy, Gaps *gaps)
{
    Diff diff = diff_reports(arena, known, step->report, policy);
    LastKnown next = last_known_after(arena, lasting, &diff, policy);
    FOR_EACH (Finding, finding, diff.findings) {
        leave_device_unnamed(arena, finding);
        if (is_news(&diff, finding))
            *VECTOR_PUSH(arena, step->findings) = *finding;
    }
    step->host_changes = diff.host_changes;
    step->parts = next.parts;
    note_host_changes(arena, step);
    *gaps = diff.gaps;
    return next.report;
}

/* Whether any of the equal reports from this position on is asked about. */
static bool is_run_covered(const HistoryQuery *query, const Chronicle *host, size_t position)
{
    const Record *first = &host->records.items[position];
    for (const Record *record = first;
         record <= chronicle_last(host) && record->contents == first->contents; record++)
        if (query_covers_record(query, record))
            return true;
    return false;
}

/* Each step needs only the one before it, so two arenas take turns. */
static OpenFindings find_spells(Arena *arena, const Chronicle *host, const HistoryQuery *query,
                                Gaps *gaps)
{
    Tracker tracker = {.arena = arena, .policy = query->policy};
    Arena arenas[2] = {0};
    const Record *records = host->records.items;
    const Report *known = NULL;
    query->policy->host = host->name;
    for (size_t position = 0, steps = 0; position < host->records.count; position++) {
        if (position && records[position].contents == records[position - 1].contents)
            continue;
        Arena *own = &arenas[steps++ % COUNT_OF(arenas)];
        arena_reset(own);
        Step step = {.position = position, .report = host_unpack(own, records[position].contents)};
        Gaps found = {0};
        known = known ? compare_with_known(own, arena, &step, known, query->policy, &found)
                      : step.report;
        note_incomplete(own, &step, query->policy);
        if (query->policy->device_filter.count)
            policy_listings(own, query->policy, step.report, &found);
        tracker_take(&tracker, own, &step);
        if (is_run_covered(query, host, position))
            take_over_gaps(arena, gaps, &found);
    }
    for (size_t i = 0; i < COUNT_OF(arenas); i++)
        arena_free(&arenas[i]);
    return tracker.all;
}

/* The spells of one subject. */
typedef struct {
    size_t first_end;
    bool flaps;
} Recurrence;

static Recurrence *recurrence_of(Arena *arena, Map *index, const OpenFinding *open)
{
    const Finding *finding = open->finding;
    uint64_t key = hash_number(finding->rule, (uintptr_t)finding->property);
    const char *words[] = {finding->platform, finding->device, finding->item, open->place};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        key = hash_string(key, words[i]);
    return map_get_or_add(arena, index, key, sizeof(Recurrence));
}

static Map find_recurrences(Arena *arena, const OpenFindings *findings)
{
    Map index = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const OpenFinding *open = findings->items[i];
        Recurrence *recurrence = recurrence_of(arena, &index, open);
        if (recurrence->first_end == NEVER)
            recurrence->first_end = open->ended;
        else if (recurrence->first_end < open->began && finding_is_negative(open->finding))
            recurrence->flaps = true;
    }
    return index;
}

static Episode episode_of(Arena *arena, const Chronicle *host, const OpenFinding *open)
{
    Episode episode = {
        .host = host, .began = open->began, .ended = open->ended, .lasts = open->lasts};
    if (open->place)
        strings_add(arena, &episode.places, open->place);
    if (open->uuid)
        strings_add(arena, &episode.ids, open->uuid);
    return episode;
}

void trace_host(Arena *scratch, const Chronicle *host, const HistoryQuery *query, Events *events,
                Gaps *gaps)
{
    OpenFindings findings = find_spells(scratch, host, query, gaps);
    Map recurrences = find_recurrences(scratch, &findings);
    for (size_t i = 0; i < findings.count; i++) {
        const OpenFinding *open = findings.items[i];
        Episode episode = episode_of(scratch, host, open);
        const Record *end = episode_ended(&episode);
        if (query_covers_record(query, end ? end : episode_began(&episode))) {
            bool flaps = recurrence_of(scratch, &recurrences, open)->flaps;
            event_add_episode(events->arena, events_find(events, open->finding, flaps), &episode,
                              &open->circumstances);
        } else if (!end && open->lasts && finding_is_unaccepted_problem(open->finding)) {
            gaps_add(scratch, gaps, GAP_BEGAN_EARLIER, rule_names[open->finding->rule]);
        }
    }
}
