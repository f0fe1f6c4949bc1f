/* One problem of a fleet in words: what it is, since when, where, and its likely causes. */
#include "base/str.h"
#include "fleet/internal.h"
#include "os/clock.h"

enum { MAX_LINES = 8, MAX_CAUSES = 4, MAX_NAMED = 3 };

/* Says what one host has, as in "has 7 of 8, none at 0000:06:00.0". Its losses are adjacent, and
 * `*cursor` is left at the last of them. */
static const char *describe_host_losses(Arena *arena, const Problem *problem,
                                        const LostDevice **cursor, size_t limit)
{
    const LostDevice *end = problem->lost_devices.items + problem->lost_devices.count,
                     *first = *cursor;
    Strings slots = {0};
    for (const LostDevice *lost = first; lost < end && lost->host == first->host; lost++) {
        if (lost->address && lost->uuid)
            strings_add(arena, &slots,
                        arena_printf(arena, "%s (UUID %s)", lost->address, lost->uuid));
        else if (lost->address || lost->uuid)
            strings_add(arena, &slots,
                        lost->address ? lost->address : arena_printf(arena, "UUID %s", lost->uuid));
        *cursor = lost;
    }
    const LostDevice *last = *cursor;
    return arena_printf(arena, "has %zu of %zu%s%s", last->has, last->should_have,
                        !slots.count    ? ""
                        : last->address ? ", none at "
                                        : ", none with ",
                        strings_join(arena, &slots, limit));
}

static Strings describe_lost_devices(Arena *arena, const Problem *problem, size_t limit)
{
    Strings lines = {0};
    FOR_EACH (const LostDevice, lost, problem->lost_devices) {
        const char *losses = describe_host_losses(arena, problem, &lost, limit);
        strings_add(arena, &lines, arena_printf(arena, "%s %s", lost->host, losses));
    }
    return lines;
}

static Strings describe_places(Arena *arena, const Problem *problem)
{
    Strings lines = {0};
    FOR_EACH (const Onset, onset, problem->onsets)
        if (onset->place)
            strings_add(arena, &lines,
                        problem->hosts.count > 1
                            ? arena_printf(arena, "%s%s", onset->host, onset->place)
                            : str_skip_blanks(onset->place));
    return lines;
}

/* What only a few of a problem's hosts have does not explain it. */
static Strings describe_likely_causes(Arena *arena, const Problem *problem)
{
    Strings lines = {0};
    size_t hosts = problem->hosts.count;
    FOR_EACH (const SharedChange, shared, problem->context.all) {
        const HostChange *change = &shared->change;
        if (!quorum_reached(ONE_TWENTIETH, shared->hosts.count, hosts))
            break;
        const char *where =
            shared->hosts.count < hosts
                ? arena_printf(arena, " %s", name_hosts(arena, &shared->hosts, MAX_NAMED))
                : "";
        strings_add(arena, &lines,
                    problem->is_among_peers
                        ? arena_printf(arena, "likely cause%s: %s is %s, where its peers have %s",
                                       where, change->name, describe_setting(change->after),
                                       describe_setting(change->before))
                        : shared_change_describe(arena, shared, hosts));
    }
    return lines;
}

/* NULL unless the problem has a status, and its reports have times. */
static const char *describe_when(Arena *arena, const Problem *problem, int64_t now)
{
    Period began = problem_period(problem, false), ended = problem_period(problem, true);
    if (!began.dated)
        return NULL;
    const char *first = describe_time(arena, began.first, TO_DAY);
    if (problem->status == STATUS_OPEN)
        return arena_printf(arena, "for %s, since %s", describe_age(arena, began, now), first);
    if (problem->status == STATUS_RESOLVED && ended.dated)
        return arena_printf(arena, "from %s to %s", first,
                            describe_time(arena, ended.last, TO_DAY));
    return arena_printf(arena, "first seen %s UTC", describe_time(arena, began.first, TO_MINUTE));
}

static const char *describe_problem(Arena *arena, const Problem *problem, Wording wording)
{
    const Finding *finding = &problem->finding;
    size_t hosts = problem->hosts.count;
    if (wording.is_plain)
        return finding_words(arena, finding, wording);
    if (!problem->is_among_peers && finding->severity != SEVERITY_WARNING &&
        (finding->rule == RULE_EXTENSION_LOST || finding->rule == RULE_EXTENSION_GAINED))
        return arena_printf(arena, "%zu host%s %s %s", hosts, str_plural(hosts),
                            finding->rule == RULE_EXTENSION_LOST ? "lost" : "gained",
                            finding->item);
    /* A host may have a difference on one of its devices, or on all. */
    const char *message = finding_words(arena, finding, wording);
    bool has_count = finding->property || (finding->count > hosts && !problem->is_among_peers);
    bool may_count_twice = problem->is_flapping && problem->status == STATUS_RESOLVED;
    return has_count && !may_count_twice && finding->part->device
               ? arena_printf(arena, "%s (%zu device%s)", message, finding->count,
                              str_plural(finding->count))
               : message;
}

static Strings describe_details(Arena *arena, const Problem *problem, int64_t now, bool in_full)
{
    Strings details = {0}, places = describe_places(arena, problem),
            losses = describe_lost_devices(arena, problem, in_full ? SIZE_MAX : MAX_NAMED),
            causes = describe_likely_causes(arena, problem);
    const char *when = describe_when(arena, problem, now);
    add_limited_lines(arena, &details, &places, in_full ? SIZE_MAX : MAX_LINES);
    if (when)
        strings_add(arena, &details,
                    problem->is_flapping ? arena_printf(arena, "%s; it comes and goes", when)
                                         : when);
    FOR_EACH (const Attribution, attribution, problem->follows)
        strings_add(
            arena, &details,
            arena_printf(arena, "follows the %s: %s", factor_words[attribution->factor],
                         attribution_describe(arena, attribution, problem->finding.part->device)));
    add_limited_lines(arena, &details, &causes, in_full ? SIZE_MAX : MAX_CAUSES);
    add_limited_lines(arena, &details, &losses, in_full ? SIZE_MAX : MAX_LINES);
    return details;
}

static const char *describe_onset(Arena *arena, const Onset *onset)
{
    if (onset->began == NO_TIME)
        return "";
    if (onset->ended == NO_TIME)
        return arena_printf(arena, "since %s",
                            describe_time_for(arena, FOR_RECIPIENT, onset->began, TO_DAY));
    TimePrecision precision =
        onset->ended - onset->began < SECONDS_PER_DAY * 3 / 4 ? TO_MINUTE : TO_DAY;
    return arena_printf(arena, "from %s to %s",
                        describe_time_for(arena, FOR_RECIPIENT, onset->began, precision),
                        describe_time_for(arena, FOR_RECIPIENT, onset->ended, precision));
}

static void note_last_reports(Arena *arena, Entry *entry, const Fleet *fleet)
{
    FOR_EACH (const char *, name, entry->hosts)
        entry_note_host(arena, entry, *name, "");
    FOR_EACH (const HostResult, result, fleet->host_results)
        if (map_get(&entry->host_notes, text_key(result->host->name)))
            entry_note_last_report(arena, entry, result->host);
}

static void note_hosts(Arena *arena, Entry *entry, const Problem *problem)
{
    FOR_EACH (const Onset, onset, problem->onsets) {
        HostNote *note = entry_note_host(arena, entry, onset->host, describe_onset(arena, onset));
        if (onset->is_flapping && entry->health == HEALTH_OVER)
            note->health = HEALTH_FLAPPING;
        if (onset->place)
            entry_note_host(arena, entry, onset->host,
                            arena_printf(arena, "the card%s", onset->place));
    }
    FOR_EACH (const LostDevice, lost, problem->lost_devices) {
        const char *losses = describe_host_losses(arena, problem, &lost, SIZE_MAX);
        entry_note_host(arena, entry, lost->host, losses);
    }
}

static void add_likely_causes(Arena *arena, Entry *entry, const Problem *problem)
{
    FOR_EACH (const Attribution, attribution, problem->follows)
        entry_explain(arena, entry,
                      arena_printf(arena, "Follows the %s", factor_words[attribution->factor]),
                      attribution_describe(arena, attribution, problem->finding.part->device));
    FOR_EACH (const SharedChange, shared, problem->context.all)
        if (quorum_reached(ONE_TWENTIETH, shared->hosts.count, problem->hosts.count))
            entry_add_shared_change(arena, entry, shared, problem->is_among_peers);
}

static void blame_version(Arena *arena, Entry *entry, const Attribution *attribution,
                          bool needs_remedy)
{
    const VersionShares *spared = &attribution->spared;
    entry->suspect = arena_printf(arena, "%s %s", factor_words[attribution->factor],
                                  describe_versions(arena, &attribution->hit));
    if (needs_remedy)
        entry_explain(
            arena, entry, "What to do",
            arena_printf(
                arena, "Hold back %s, and see whether %s mends one of these hosts.", entry->suspect,
                spared->count && !str_equal(spared->items->version, attribution->hit.items->version)
                    ? spared->items->version
                    : "the version before"));
}

static void explain_plainly(Arena *arena, Entry *entry, const Fleet *fleet, const Problem *problem)
{
    bool is_new = problem->status == STATUS_NEW || fleet->reference == AGAINST_BASELINE;
    if (entry->health == HEALTH_PROBLEM && is_new)
        entry_set_health(entry, HEALTH_NEW_PROBLEM);
    if (problem->finding.count > problem->hosts.count && problem->finding.part->device &&
        !problem->is_flapping && !problem->lost_devices.count)
        entry_explain(arena, entry, "Extent",
                      describe_count(arena, problem->finding.count, "device"));
    if (problem->is_flapping)
        entry_explain(arena, entry, "Earlier", "It has come and gone before.");
    if (problem->follows.count && entry->health >= HEALTH_WARNING)
        blame_version(arena, entry, problem->follows.items, !problem->finding.cause.remedy);
    Period began = problem_period(problem, false);
    if (began.dated)
        entry->since = describe_time_for(arena, FOR_RECIPIENT, began.first, TO_DAY);
    if (problem->finding.rule == RULE_REPORT_STALE)
        note_last_reports(arena, entry, fleet);
    add_likely_causes(arena, entry, problem);
    note_hosts(arena, entry, problem);
}

Entry entry_of_problem(Arena *arena, const Fleet *fleet, const Problem *problem,
                       const Policy *policy, Audience audience)
{
    const Finding *finding = &problem->finding;
    bool is_over = problem->status == STATUS_RESOLVED && finding_is_negative(finding);
    Entry entry =
        (is_over ? entry_of_past_finding : entry_of_finding)(arena, finding, policy, audience);
    entry.message = describe_problem(arena, problem, entry.wording);
    entry.fails = problem_fails(problem, policy);
    entry.hosts = problem->hosts;
    if (problem->peers)
        entry.subject = entry.subject ? arena_printf(arena, "%s, %s", problem->peers, entry.subject)
                                      : problem->peers;
    if (audience == FOR_RECIPIENT) {
        explain_plainly(arena, &entry, fleet, problem);
        return entry;
    }
    Strings own_details = entry.details;
    entry.details = describe_details(arena, problem, fleet->now, entry.wording.in_full);
    strings_append(arena, &entry.details, &own_details);
    if (!status_may_fail(problem->status) && !finding->accepted_by) {
        entry.label = status_names[problem->status];
        entry.tone = problem->status == STATUS_OPEN ? TONE_WARNING : TONE_GOOD;
    }
    return entry;
}
