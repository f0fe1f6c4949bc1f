/* Follows the findings of one host from report to report. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "doctor/doctor.h"
#include "history/internal.h"

/* Follows the findings of one host from report to report: when each began, on which device, and
 * when it was undone. */

/* One finding on one platform, device or card, or on the host as a whole. */
typedef struct {
    const Finding *finding;
    HostChanges circumstances;
    const char *place, *uuid;
    size_t began, ended; /* as in an Episode */
    bool lasts;
    /* While it is followed: */
    const Answers *subject; /* in what is last known; NULL for the host as a whole */
    const Value *origin;    /* the property's value before it began */
    const Value *judged;    /* the last value that was held against that */
    bool is_superseded;
} OpenFinding;
typedef VECTOR(OpenFinding *) OpenFindings;

/* Start it zeroed but for the arena, which owns the spells, and the policy. */
typedef struct {
    Arena *arena;
    const Policy *policy;
    OpenFindings all; /* in the order in which they began */
    OpenFindings followed;
} Tracker;

/* What one report brought. */
typedef struct {
    size_t position;
    const Report *report;
    Findings findings; /* against what was last known */
    HostChanges host_changes;
    Parts parts;
} Step;

/* The work on one report. */
typedef struct {
    Tracker *tracker;
    Arena *scratch;
    const Step *step;
    Map parts;         /* by their answers as they were known */
    Map open;          /* the latest spell of each subject */
    Map just_ended;    /* the earliest of each that this report ends */
    Map parts_by_name; /* PartLists, by place_key or name_key */
    Map circumstances; /* by platform */
} Transition;

typedef VECTOR(const Part *) PartList;

static uint64_t subject_key(const Answers *subject, const Finding *finding)
{
    uint64_t what = finding->property ? (uintptr_t)finding->property : finding->rule;
    return hash_string(hash_number((uintptr_t)subject, what), finding->item);
}

/* Whether a diff would make this finding if the property had gone from `origin` to what it is. */
static bool would_find(const Transition *transition, const Finding *finding, const Value *origin,
                       const Answers *now)
{
    PropertyId id = property_container(finding->property);
    /* Where a query itself came or went, there are no two values to compare. */
    if (finding->property->type != TYPE_PROBE && id != DEEP_user_kernels &&
        (!origin || !now->of[id]))
        return !origin != !now->of[id];
    Answers then = *now;
    then.of[id] = origin;
    Findings findings =
        compare_answers(transition->scratch, &then, now, NULL, transition->tracker->policy);
    FOR_EACH (const Finding, found, findings)
        if (found->rule == finding->rule &&
            (!finding->item || !found->item || str_equal(found->item, finding->item)))
            return true;
    return false;
}

static bool is_lost_in_noise(const Transition *transition, const OpenFinding *open,
                             const Part *part)
{
    const Property *property = open->finding->property;
    const Policy *policy = transition->tracker->policy;
    if (property->judgement != JUDGE_MEASURED)
        return false;
    Answers then = *part->after;
    AnswerPair sides = {&then, part->after};
    then.of[property_id(property)] = open->origin;
    return is_too_noisy(policy, sides, property) &&
           !is_within_tolerance(policy, sides, property, open->origin,
                                part->after->of[property_id(property)]);
}

static bool is_property_restored(const Transition *transition, OpenFinding *open, const Part *part)
{
    const Finding *finding = open->finding;
    const Property *property = &property_table[property_container(finding->property)];
    /* The latest report may leave out just the file in question. */
    const Answers *now = property->type == TYPE_BUILDS ? part->known : part->after;
    const Value *value = now->of[property_id(property)];
    if (value == open->judged || is_silent_on(now, property) ||
        is_lost_in_noise(transition, open, part))
        return false;
    open->judged = value;
    if (value && open->origin && rule_severity(finding->rule) == SEVERITY_INFO)
        return value->hash == open->origin->hash;
    if (would_find(transition, finding, open->origin, now))
        return false;
    /* Otherwise a value that wavers about the edge of its tolerance would be told only once. */
    if (is_within_tolerance(transition->tracker->policy, (AnswerPair){part->before, part->after},
                            property, open->origin, value))
        part->known->of[property_id(property)] = open->origin;
    return true;
}

static bool is_host_restored(const Transition *transition, const Finding *finding)
{
    const Report *report = transition->step->report;
    if (finding->rule == RULE_DRIVERS_CLASH)
        return (report->together.was_tried || report->source != SOURCE_LIVE) &&
               !find_clash(transition->scratch, &(Findings){0}, report);
    FOR_EACH (const Finding, found, transition->step->findings)
        if (found->rule == finding->rule && str_equal(found->item, finding->item))
            return false;
    return true;
}

/* What a report does not show has not been undone. Without a property, the spell is a loss. */
static bool is_undone(const Transition *transition, OpenFinding *open, const Part *part)
{
    if (!part)
        return is_host_restored(transition, open->finding);
    return part->after &&
           (!open->finding->property || is_property_restored(transition, open, part));
}

static void end_spells(Transition *transition)
{
    OpenFindings *followed = &transition->tracker->followed;
    size_t kept = 0;
    for (size_t i = 0; i < followed->count; i++) {
        OpenFinding *open = followed->items[i];
        const Part *part = map_get(&transition->parts, pointer_key(open->subject));
        if (open->is_superseded || (open->subject && !part))
            continue;
        open->subject = part ? part->known : NULL;
        uint64_t key = subject_key(open->subject, open->finding);
        if (!is_undone(transition, open, part)) {
            followed->items[kept++] = open;
            map_put(transition->scratch, &transition->open, number_key(key), open);
            continue;
        }
        open->ended = transition->step->position;
        if (!map_get(&transition->just_ended, number_key(key)))
            map_put(transition->scratch, &transition->just_ended, number_key(key), open);
    }
    followed->count = kept;
}

/* The end of a setback is told with the setback, unless it overshoots. */
static bool is_mere_return(const Transition *transition, const Finding *finding, const Part *part)
{
    const OpenFinding *ended =
        map_get(&transition->just_ended, number_key(subject_key(part->known, finding)));
    return ended && finding->property && finding_is_negative(ended->finding) &&
           !would_find(transition, finding, ended->origin, part->after);
}

static HostChanges find_circumstances(const Transition *transition, const char *platform)
{
    Arena *arena = transition->tracker->arena;
    HostChanges changes = {0};
    FOR_EACH (const Part, part, transition->step->parts) {
        if (part->scope != SCOPE_DEVICE || !part->after ||
            (platform && !str_equal(platform, part->platform)))
            continue;
        HostChange update = {property_table[DEVICE_driver_version].key,
                             answers_text(part->before, DEVICE_driver_version),
                             answers_text(part->after, DEVICE_driver_version)};
        if (update.before && update.after)
            host_changes_add(arena, &changes, update);
    }
    FOR_EACH (const HostChange, change, transition->step->host_changes)
        *VECTOR_PUSH(arena, changes) =
            (HostChange){arena_string(arena, change->name), arena_string(arena, change->before),
                         arena_string(arena, change->after)};
    return changes;
}

static HostChanges circumstances_of(Transition *transition, const Finding *finding)
{
    if (rule_severity(finding->rule) == SEVERITY_INFO)
        return (HostChanges){0};
    Key key = text_key(finding->platform);
    HostChanges *changes = map_get(&transition->circumstances, key);
    if (!changes) {
        changes =
            map_get_or_add(transition->scratch, &transition->circumstances, key, sizeof *changes);
        *changes = find_circumstances(transition, finding->platform);
    }
    return *changes;
}

/* `news` is what the spells of one finding share, and is filled for the first of them. */
static OpenFinding *begin(Transition *transition, OpenFinding *news, const Finding *finding,
                          const char *place, const char *uuid)
{
    Arena *arena = transition->tracker->arena;
    if (!news->finding) {
        Finding copy = finding_copy(arena, finding);
        *news = (OpenFinding){.finding = arena_copy(arena, &copy, sizeof copy),
                              .circumstances = circumstances_of(transition, finding),
                              .began = transition->step->position};
    }
    OpenFinding *open = arena_copy(arena, news, sizeof *news);
    open->place = arena_string(arena, place);
    open->uuid = arena_string(arena, uuid);
    *VECTOR_PUSH(arena, transition->tracker->all) = open;
    return open;
}

static void follow(Transition *transition, OpenFinding *open, const Answers *subject)
{
    open->lasts = true;
    open->subject = subject;
    *VECTOR_PUSH(transition->tracker->arena, transition->tracker->followed) = open;
    map_put(transition->scratch, &transition->open, number_key(subject_key(subject, open->finding)),
            open);
}

/* Of equal devices that have no place, the diff may now miss another than before. */
static OpenFinding *find_lost_twin(const Transition *transition, const Finding *finding,
                                   const Part *part)
{
    const OpenFindings *all = &transition->tracker->all;
    for (size_t i = 0; !part->place && finding->rule == RULE_DEVICE_LOST && i < all->count; i++) {
        OpenFinding *open = all->items[i];
        if (open->ended == transition->step->position && !open->place &&
            open->finding->rule == RULE_DEVICE_LOST &&
            str_equal(open->finding->device, finding->device) &&
            str_equal(open->finding->platform, finding->platform))
            return open;
    }
    return NULL;
}

static void take_for_part(Transition *transition, OpenFinding *news, const Finding *finding,
                          const Part *part)
{
    const Property *property = finding->property;
    const Value *origin = property ? part->before->of[property_container(property)] : NULL;
    OpenFinding *last = map_get(&transition->open, number_key(subject_key(part->known, finding)));
    bool is_repeat = last && last->finding->rule == finding->rule && last->origin == origin;
    if (is_repeat || is_mere_return(transition, finding, part))
        return;
    /* A version that goes up every night would leave ever more to follow. */
    if (last && !finding_is_negative(last->finding))
        last->is_superseded = true;
    OpenFinding *open = find_lost_twin(transition, finding, part);
    if (!open)
        open = begin(transition, news, finding, part->place, property ? NULL : part->uuid);
    open->ended = NEVER;
    open->origin = origin;
    open->judged = property ? part->after->of[property_container(property)] : NULL;
    follow(transition, open, part->known);
}

static Scope scope_of(const Finding *finding)
{
    if (!finding->property)
        return finding->device ? SCOPE_DEVICE : SCOPE_CARD;
    const Property *holder = &property_table[property_container(finding->property)];
    return property_is_of_device(holder) ? SCOPE_DEVICE : holder->scope;
}

static uint64_t place_key(const char *place)
{
    return hash_string(UINT64_MAX, place);
}

static uint64_t name_key(Scope scope, const char *platform, const char *device)
{
    return scope == SCOPE_CARD ? hash_number(0, scope)
                               : hash_string(hash_string(scope, platform), device);
}

static void index_part(Transition *transition, const Part *part)
{
    uint64_t key =
        part->place ? place_key(part->place) : name_key(part->scope, part->platform, part->device);
    PartList *filed = map_get_or_add(transition->scratch, &transition->parts_by_name,
                                     number_key(key), sizeof *filed);
    *VECTOR_PUSH(transition->scratch, *filed) = part;
}

static int by_position(const void *left, const void *right)
{
    return ORDER_OF(*(const Part *const *)left, *(const Part *const *)right);
}

/* The parts at one of the finding's places, and those of its name that have no place. */
static PartList find_candidates(Arena *arena, const Transition *transition, const Finding *finding)
{
    PartList found = {0};
    Map seen = {0};
    for (size_t i = 0; i <= finding->places.count; i++) {
        uint64_t key = i < finding->places.count
                           ? place_key(finding->places.items[i])
                           : name_key(scope_of(finding), finding->platform, finding->device);
        const PartList *filed = map_get(&transition->parts_by_name, number_key(key));
        if (filed && map_mark(arena, &seen, number_key(key)))
            FOR_EACH (const Part *, part, *filed)
                *VECTOR_PUSH(arena, found) = *part;
    }
    VECTOR_SORT(found, by_position);
    return found;
}

/* One finding stands for all the devices of a name that have it. The part is a candidate. */
static bool is_about(const Transition *transition, const Finding *finding, const Part *part)
{
    const Property *property = finding->property;
    if (part->scope != scope_of(finding) || !property != !part->after)
        return false;
    if (part->scope != SCOPE_CARD &&
        !(str_equal(part->platform, finding->platform) && str_equal(part->device, finding->device)))
        return false;
    if (part->place || !property)
        return true;
    const Value *before = part->before->of[property_container(property)],
                *after = part->after->of[property_container(property)];
    bool is_other_number = property->type == TYPE_NUMBER && property->scope != SCOPE_KERNEL &&
                           after && finding->after &&
                           !numbers_are_close(after->number, finding->after->number,
                                              MAX(property_closeness(property), 1));
    return before != after && !is_other_number &&
           would_find(transition, finding, before, part->after);
}

static bool is_state_of_host(Rule rule)
{
    return rule == RULE_DRIVER_FAILED || rule == RULE_DRIVERS_CLASH ||
           rule == RULE_INPUT_INCOMPLETE;
}

static void take_finding(Transition *transition, const Finding *finding)
{
    OpenFinding news = {0};
    if (is_state_of_host(finding->rule)) {
        if (!map_get(&transition->open, number_key(subject_key(NULL, finding))))
            follow(transition, begin(transition, &news, finding, NULL, NULL), NULL);
        return;
    }
    bool has_subject = false;
    Arena scratch = {0};
    PartList candidates = finding->property || finding->rule == RULE_DEVICE_LOST
                              ? find_candidates(&scratch, transition, finding)
                              : (PartList){0};
    FOR_EACH (const Part *, part, candidates) {
        if (is_about(transition, finding, *part)) {
            take_for_part(transition, &news, finding, *part);
            has_subject = true;
        }
    }
    arena_free(&scratch);
    const Strings *places = &finding->places;
    for (size_t i = 0; !has_subject && i < MAX(places->count, 1); i++)
        begin(transition, &news, finding, places->count ? places->items[i] : NULL,
              finding->rule == RULE_DEVICE_ADDED ? finding->uuid : NULL);
}

static void tracker_take(Tracker *tracker, Arena *scratch, const Step *step)
{
    Transition transition = {.tracker = tracker, .scratch = scratch, .step = step};
    FOR_EACH (Part, part, step->parts) {
        map_put(scratch, &transition.parts, pointer_key(part->before), part);
        index_part(&transition, part);
    }
    end_spells(&transition);
    FOR_EACH (const Finding, finding, step->findings)
        take_finding(&transition, finding);
}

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
    return map_get_or_add(arena, index, number_key(key), sizeof(Recurrence));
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
