/* Follows the findings of one host from report to report: when each began, on which part, and when
 * it was undone. */
#include "base/hash.h"
#include "base/str.h"
#include "doctor/doctor.h"
#include "history/internal.h"

/* One finding on one part, or on the host as a whole. */
typedef struct {
    const Finding *finding;
    HostChanges context;
    const char *place, *uuid;
    size_t began, ended; /* as in an Episode */
    bool is_lasting;

    /* While it is open: */
    const Answers *subject;     /* its part, in what is last known; NULL for the host as a whole */
    const Value *original;      /* the property's value before it began */
    const Value *last_compared; /* the last value that was compared with the original */
    bool is_superseded;
} TrackedFinding;
typedef VECTOR(TrackedFinding *) TrackedFindings;

typedef struct {
    Arena *arena;
    Policy *policy;
    TrackedFindings all; /* in the order in which they began */
    TrackedFindings open;
} Tracker;

/* The step from what was last known to one more report. */
typedef struct {
    Tracker *tracker;
    Arena *arena; /* of this step */
    size_t position;
    const Report *report;
    Findings findings;
    HostChanges host_changes;
    KnownParts parts;

    Map parts_by_answers; /* by each part's `before` */
    Map open;             /* the latest open finding of each subject */
    Map just_ended;       /* for each subject, the earliest finding that this report ends */
    Map contexts;         /* by platform */
} Transition;

static Key subject_key(const Answers *subject, const Finding *finding)
{
    return (Key){
        {(uintptr_t)subject, (uintptr_t)finding->property, finding->property ? 0 : finding->rule},
        {finding->item}};
}

/* Whether a diff from the `original` value to the one in `now` would make this finding. */
static bool would_find(const Transition *step, const Finding *finding, const Value *original,
                       const Answers *now)
{
    PropertyId id = property_container(finding->property);
    /* If the query itself came or went, there are no two values to compare. */
    if (finding->property->type != TYPE_PROBE && id != DEEP_user_kernels &&
        (!original || !now->of[id]))
        return !original != !now->of[id];

    Answers then = *now;
    then.of[id] = original;
    Findings findings = compare_answers(step->arena, &then, now, step->tracker->policy);
    FOR_EACH (const Finding, found, findings)
        if (found->rule == finding->rule &&
            (!finding->item || !found->item || str_equal(found->item, finding->item)))
            return true;
    return false;
}

static bool is_hidden_by_noise(const Policy *policy, const TrackedFinding *tracked,
                               const Answers *now)
{
    const Property *property = tracked->finding->property;
    if (property->judgement != JUDGE_MEASURED)
        return false;
    Answers then = *now;
    AnswerPair sides = {&then, now};
    then.of[property_id(property)] = tracked->original;
    return is_too_noisy(policy, sides, property) &&
           !is_within_tolerance(policy, sides, property, tracked->original,
                                now->of[property_id(property)]);
}

static bool is_property_restored(const Transition *step, TrackedFinding *tracked,
                                 const KnownPart *known)
{
    const Finding *finding = tracked->finding;
    const Policy *policy = step->tracker->policy;
    const Part *part = known->part;
    const Property *property = &property_table[property_container(finding->property)];
    /* The latest report may leave out just the file in question. */
    const Answers *now = property->type == TYPE_BUILDS ? known->answers : part->after;
    const Value *value = now->of[property_id(property)];
    if (value == tracked->last_compared || is_uninformative(now, property) ||
        is_hidden_by_noise(policy, tracked, part->after))
        return false;
    tracked->last_compared = value;
    if (value && tracked->original && rule_severity(finding->rule) == SEVERITY_INFO)
        return value->hash == tracked->original->hash;
    if (would_find(step, finding, tracked->original, now))
        return false;

    /* The original value becomes the reference again. Otherwise a value that fluctuates around the
     * edge of its tolerance would be reported only once. */
    if (is_within_tolerance(policy, (AnswerPair){part->before, part->after}, property,
                            tracked->original, value))
        known->answers->of[property_id(property)] = tracked->original;
    return true;
}

/* A finding on an absent part stays open. A finding on a part but without a property is a lost
 * device, so the part's return undoes it. */
static bool is_undone(const Transition *step, TrackedFinding *tracked, const KnownPart *known)
{
    const Finding *finding = tracked->finding;
    const Report *report = step->report;
    if (known)
        return known->part->after &&
               (!finding->property || is_property_restored(step, tracked, known));
    if (finding->rule == RULE_DRIVERS_CLASH)
        return (report->together.was_tried || report->source != SOURCE_LIVE) &&
               !drivers_clash(report);
    return !findings_find(&step->findings, finding->rule, finding->item);
}

/* Ends the finding if this report undoes it. Returns whether it is still open. */
static bool advance_finding(Transition *step, TrackedFinding *tracked)
{
    const KnownPart *known = map_get(&step->parts_by_answers, pointer_key(tracked->subject));
    if (tracked->is_superseded || (tracked->subject && !known))
        return false;
    tracked->subject = known ? known->answers : NULL;
    Key key = subject_key(tracked->subject, tracked->finding);
    if (!is_undone(step, tracked, known)) {
        map_put(step->arena, &step->open, key, tracked);
        return true;
    }
    tracked->ended = step->position;
    if (!map_get(&step->just_ended, key))
        map_put(step->arena, &step->just_ended, key, tracked);
    return false;
}

/* A recovery is reported as the end of the loss, and by itself only if it goes beyond that. */
static bool is_only_recovery(const Transition *step, const Finding *finding, const KnownPart *known)
{
    const TrackedFinding *ended = map_get(&step->just_ended, subject_key(known->answers, finding));
    return ended && finding->property && finding_is_negative(ended->finding) &&
           !would_find(step, finding, ended->original, known->part->after);
}

static HostChanges find_context(const Transition *step, const char *platform)
{
    Arena *arena = step->tracker->arena;
    HostChanges changes = {0};
    FOR_EACH (const KnownPart, known, step->parts) {
        const Part *part = known->part;
        if (part->kind != PART_DEVICE || !part->after ||
            (platform && !str_equal(platform, part->platform)))
            continue;
        HostChange update = {property_table[DEVICE_driver_version].key,
                             answers_text(part->before, DEVICE_driver_version),
                             .after = answers_text(part->after, DEVICE_driver_version)};
        if (update.before && update.after)
            host_changes_add(arena, &changes, update);
    }
    FOR_EACH (const HostChange, change, step->host_changes)
        *VECTOR_PUSH(arena, changes) = host_change_copy(arena, change);
    return changes;
}

/* What else changed with this report, and may have caused the finding. */
static HostChanges context_of(Transition *step, const Finding *finding)
{
    Key key = text_key(finding->part->platform);
    if (rule_severity(finding->rule) == SEVERITY_INFO)
        return (HostChanges){0};
    HostChanges *context = map_get(&step->contexts, key);
    if (!context) {
        context = map_get_or_add(step->arena, &step->contexts, key, sizeof *context);
        *context = find_context(step, finding->part->platform);
    }
    return *context;
}

/* `shared` is what one finding has in common on all its parts. The first call fills it. */
static TrackedFinding *begin_finding(Transition *step, TrackedFinding *shared,
                                     const Finding *finding, const char *place, const char *uuid)
{
    Arena *arena = step->tracker->arena;
    if (!shared->finding) {
        Finding copy = finding_copy(arena, finding);
        *shared = (TrackedFinding){arena_copy(arena, &copy, sizeof copy), context_of(step, finding),
                                   .began = step->position};
    }
    TrackedFinding *tracked = arena_copy(arena, shared, sizeof *shared);
    tracked->place = arena_string(arena, place);
    tracked->uuid = arena_string(arena, uuid);
    return *VECTOR_PUSH(arena, step->tracker->all) = tracked;
}

static void keep_open(Transition *step, TrackedFinding *tracked, const Answers *subject)
{
    tracked->is_lasting = true;
    tracked->subject = subject;
    *VECTOR_PUSH(step->tracker->arena, step->tracker->open) = tracked;
    map_put(step->arena, &step->open, subject_key(subject, tracked->finding), tracked);
}

/* Among equal devices without a location, each diff may pick a different one as lost. */
static TrackedFinding *find_same_loss(const Transition *step, const Part *part)
{
    FOR_EACH (TrackedFinding *const, each, step->tracker->all) {
        const Finding *earlier = (*each)->finding;
        if ((*each)->ended == step->position && !(*each)->place &&
            earlier->rule == RULE_DEVICE_LOST && str_equal(earlier->part->device, part->device) &&
            str_equal(earlier->part->platform, part->platform))
            return *each;
    }
    return NULL;
}

static void track_on_part(Transition *step, TrackedFinding *shared, const Finding *finding,
                          const KnownPart *known)
{
    const Property *property = finding->property;
    const Part *part = known->part;
    const Value *original = property ? part->before->of[property_container(property)] : NULL;
    TrackedFinding *last = map_get(&step->open, subject_key(known->answers, finding));
    bool is_repeat = last && last->finding->rule == finding->rule && last->original == original;
    if (is_repeat || is_only_recovery(step, finding, known))
        return;
    /* A version that goes up every night would otherwise leave ever more findings open. */
    if (last && !finding_is_negative(last->finding))
        last->is_superseded = true;

    TrackedFinding *tracked = property || part_location(part) ? NULL : find_same_loss(step, part);
    if (!tracked)
        tracked =
            begin_finding(step, shared, finding, part_location(part), property ? NULL : part->uuid);
    tracked->ended = NEVER;
    tracked->original = original;
    tracked->last_compared = property ? part->after->of[property_container(property)] : NULL;
    keep_open(step, tracked, known->answers);
}

static int by_part_order(const void *left, const void *right)
{
    return ORDER_OF(*(const KnownPart *const *)left, *(const KnownPart *const *)right);
}

static void track_finding(Transition *step, const Finding *finding)
{
    TrackedFinding shared = {0};
    Rule rule = finding->rule;
    if (rule == RULE_DRIVER_FAILED || rule == RULE_DRIVERS_CLASH || rule == RULE_INPUT_INCOMPLETE) {
        if (!map_get(&step->open, subject_key(NULL, finding)))
            keep_open(step, begin_finding(step, &shared, finding, NULL, NULL), NULL);
        return;
    }

    /* A changed property and a lost device stay open. Any other finding is a single change. */
    VECTOR(const KnownPart *) lasting = {0};
    FOR_EACH (const Part *const, part, finding->parts) {
        const KnownPart *known = map_get(&step->parts_by_answers, pointer_key((*part)->before));
        if (known && known->part->after == (*part)->after &&
            (finding->property || rule == RULE_DEVICE_LOST))
            *VECTOR_PUSH(step->arena, lasting) = known;
    }
    VECTOR_SORT(lasting, by_part_order);
    FOR_EACH (const KnownPart *, known, lasting)
        track_on_part(step, &shared, finding, *known);

    const Strings *places = &finding->places;
    for (size_t i = 0; lasting.count == 0 && i < MAX(places->count, 1); i++)
        begin_finding(step, &shared, finding, places->count ? places->items[i] : NULL,
                      rule == RULE_DEVICE_ADDED ? finding->part->uuid : NULL);
}

/* Adds the findings for an aborted driver or a truncated dump. With the gaps, they replace the
 * diff's findings about incomplete reports. */
static void add_incomplete_findings(Transition *step)
{
    Findings *findings = &step->findings;
    size_t first = findings->count;
    FOR_EACH (const Driver, driver, step->report->drivers)
        if (driver_aborted(driver) && !findings_find(findings, RULE_DRIVER_FAILED, driver->library))
            findings_add_aborted_driver(step->arena, findings, driver, NULL);
    findings_add_cut_dump(step->arena, findings, step->report, NULL);
    policy_apply(step->arena, step->tracker->policy, findings, first);
}

/* Returns what is known after the step. */
static const Report *compare_with_known(Transition *step, const Report *known, Gaps *gaps)
{
    Arena *arena = step->arena;
    Diff diff = diff_reports(arena, known, step->report, step->tracker->policy);
    LastKnown next = last_known_after(arena, step->tracker->arena, &diff, step->tracker->policy);
    step->findings = diff.findings;
    VECTOR_FILTER(const Finding, finding, step->findings,
                  finding->rule != RULE_INPUT_INCOMPLETE && finding->rule != RULE_NOT_COMPARED &&
                      !(finding->rule == RULE_DEVICE_ADDED && may_be_truncated(&diff)));
    FOR_EACH (Finding, finding, step->findings)
        finding_forget_location(finding);

    /* A card's firmware is one of its properties, and so is a finding already. */
    FOR_EACH (const HostChange, change, diff.host_changes) {
        if (change->is_of_card)
            continue;
        Finding *finding = findings_add(arena, &step->findings, RULE_VALUE_CHANGED,
                                        MESSAGE_HOST_CHANGED, &whole_host);
        finding->item = change->name;
        finding->details[0] = describe_setting(change->before);
        finding->details[1] = describe_setting(change->after);
    }
    step->host_changes = diff.host_changes;
    step->parts = next.parts;
    FOR_EACH (const KnownPart, part, step->parts)
        map_put(arena, &step->parts_by_answers, pointer_key(part->part->before), part);

    /* The device filter has to match only one report, which history_of checks. */
    *gaps = diff.gaps;
    gaps->of[GAP_FILTER_FITS_NOTHING].is_present = false;
    return next.report;
}

/* Whether the query covers any of the consecutive equal reports that start at this position. */
static bool is_run_covered(const HistoryQuery *query, const Host *host, size_t position)
{
    const Record *first = &host->records.items[position];
    for (const Record *record = first;
         record <= host_latest(host) && record->contents == first->contents; record++)
        if (query_covers_record(query, record))
            return true;
    return false;
}

/* Each step needs only the one before it, so two arenas are used alternately. */
static TrackedFindings track_reports(Arena *arena, const Host *host, const HistoryQuery *query,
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
        Transition step = {&tracker, own, position,
                           .report = report_unpack(own, records[position].contents, NULL)};
        Gaps found = {0};
        known = known ? compare_with_known(&step, known, &found) : step.report;
        add_incomplete_findings(&step);
        if (query->policy->device_filter.count)
            policy_listings(own, query->policy, step.report, &found);

        VECTOR_FILTER(TrackedFinding *, tracked, tracker.open, advance_finding(&step, *tracked));
        FOR_EACH (const Finding, finding, step.findings)
            track_finding(&step, finding);
        if (is_run_covered(query, host, position))
            gaps_add_all(arena, gaps, &found, NULL);
    }
    for (size_t i = 0; i < COUNT_OF(arenas); i++)
        arena_free(&arenas[i]);
    return tracker.all;
}

/* All the times that one part had one finding. */
typedef struct {
    size_t first_end;
    bool is_flapping;
} Recurrence;

static Recurrence *recurrence_of(Arena *arena, Map *index, const TrackedFinding *tracked)
{
    const Finding *finding = tracked->finding;
    Key key = {{finding->rule, (uintptr_t)finding->property, hash_string(0, finding->item)},
               {finding->part->platform, finding->part->device, tracked->place}};
    return map_get_or_add(arena, index, key, sizeof(Recurrence));
}

static Map find_recurrences(Arena *arena, const TrackedFindings *all)
{
    Map index = {0};
    FOR_EACH (TrackedFinding *const, tracked, *all) {
        Recurrence *recurrence = recurrence_of(arena, &index, *tracked);
        if (recurrence->first_end == NEVER)
            recurrence->first_end = (*tracked)->ended;
        else if (recurrence->first_end < (*tracked)->began &&
                 finding_is_negative((*tracked)->finding))
            recurrence->is_flapping = true;
    }
    return index;
}

void track_host(Arena *scratch, const Host *host, const HistoryQuery *query, Events *events,
                Gaps *gaps)
{
    TrackedFindings all = track_reports(scratch, host, query, gaps);
    Map recurrences = find_recurrences(scratch, &all);
    for (size_t i = 0; i < all.count; i++) {
        TrackedFinding *tracked = all.items[i];
        Episode episode = {host,
                           tracked->began,
                           tracked->ended,
                           tracked->is_lasting,
                           .places = {&tracked->place, .count = tracked->place != NULL},
                           .ids = {&tracked->uuid, .count = tracked->uuid != NULL}};
        const Record *end = episode_ended(&episode);
        if (query_covers_record(query, end ? end : episode_began(&episode)))
            events_add(events, tracked->finding,
                       recurrence_of(scratch, &recurrences, tracked)->is_flapping, &episode,
                       &tracked->context);
        else if (!end && tracked->is_lasting && finding_is_unaccepted_problem(tracked->finding))
            gaps_add(scratch, gaps, GAP_BEGAN_EARLIER, rule_names[tracked->finding->rule]);
    }
}
