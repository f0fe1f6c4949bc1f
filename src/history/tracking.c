/* Follows the findings of one host from report to report: when each began, on which part, and when
 * it was undone. */
#include "base/str.h"
#include "doctor/doctor.h"
#include "history/internal.h"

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
    Diff diff;
    KnownParts parts;

    Map parts_by_answers; /* by each part's `before` */
    Map open;             /* the latest open finding of each subject */
    Map just_ended;       /* for each subject, the earliest finding that this report ends */
    Map contexts;         /* by platform */
    Tally models;         /* the known devices, by name; counted when the first is lost */
} Transition;

static Key subject_key(const Answers *subject, const Finding *finding)
{
    return (Key){
        {(uintptr_t)subject, (uintptr_t)finding->property, finding->property ? 0 : finding->rule},
        {finding->item}};
}

static Key loss_key(const Answers *subject)
{
    return subject_key(subject, &(Finding){.rule = RULE_DEVICE_LOST});
}

/* Whether a diff from the `original` value to the one in `now` would make this finding. */
static bool would_find(const Transition *step, const Finding *finding, const Value *original,
                       const Answers *now)
{
    PropertyId id = property_container(finding->property);
    if (finding->message == MESSAGE_NEW_UNREADABLE)
        return answers_state(now, finding->property) == STATE_ERROR;
    /* If the query itself came or went, there are no two values to compare. */
    if (finding->property->type != TYPE_PROBE && id != DEEP_user_kernels &&
        (!original || !now->of[id]))
        return !original != !now->of[id];

    Answers then = *now;
    then.of[id] = original;
    Findings findings =
        compare_answers(step->arena, finding->part->platform, &then, now, step->tracker->policy);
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
    Part part = {.platform = tracked->finding->part->platform, .before = &then, .after = now};
    then.of[property_id(property)] = tracked->original;
    return is_too_noisy(policy, &part, property) &&
           !is_within_tolerance(policy, &part, property, tracked->original,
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
    if (is_within_tolerance(policy, part, property, tracked->original, value))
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

static void note_loss(TrackedFinding *tracked, const Map *losses)
{
    const TrackedFinding *loss = map_get(losses, loss_key(tracked->subject));
    tracked->lost_at = loss && tracked->finding->property ? loss->began : NEVER;
}

/* Ends the findings that this report undoes. */
static void advance_findings(Transition *step)
{
    TrackedFindings earlier = step->tracker->open;
    VECTOR_CLONE(step->arena, earlier);
    VECTOR_FILTER(TrackedFinding *, tracked, step->tracker->open, advance_finding(step, *tracked));
    FOR_EACH (TrackedFinding *const, tracked, earlier)
        if ((*tracked)->ended != NEVER)
            note_loss(*tracked, &step->just_ended);
}

/* A recovery is reported as the end of the loss, and by itself only if it goes beyond that. */
static bool is_only_recovery(const Transition *step, const Finding *finding, const KnownPart *known)
{
    const TrackedFinding *ended = map_get(&step->just_ended, subject_key(known->answers, finding));
    return ended && finding->property && finding_is_negative(ended->finding) &&
           !would_find(step, finding, ended->original, known->part->after);
}

/* What else changed with this report, and may have caused the finding. */
static HostChanges context_of(Transition *step, const Finding *finding)
{
    Arena *arena = step->tracker->arena;
    Key key = text_key(finding->part->platform);
    if (rule_severity(finding->rule) == SEVERITY_INFO)
        return (HostChanges){0};
    HostChanges *context = map_get(&step->contexts, key);
    if (!context) {
        context = map_get_or_add(step->arena, &step->contexts, key, sizeof *context);
        HostChanges found = diff_context(step->arena, &step->diff, finding->part->platform);
        FOR_EACH (const HostChange, change, found)
            *VECTOR_PUSH(arena, *context) = host_change_copy(arena, change);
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

static size_t count_of_model(Transition *step, const Part *part)
{
    if (step->models.votes.count == 0)
        FOR_EACH (const Platform, platform, step->diff.before->platforms)
            FOR_EACH (const Device, device, platform->devices)
                tally_add(step->arena, &step->models,
                          (Key){.texts = {platform_name(platform), device_name(device)}}, 1);
    return tally_of(&step->models, (Key){.texts = {part->platform, part->device}});
}

static bool is_same_change(const Finding *a, const Finding *b)
{
    bool has_same_result =
        a->after && b->after && a->property->type == TYPE_NUMBER
            ? numbers_are_close(a->after->number, b->after->number, property_closeness(a->property))
            : (a->after ? a->after->core_hash : 0) == (b->after ? b->after->core_hash : 0);
    return a->rule == b->rule && a->property == b->property && str_equal(a->item, b->item) &&
           str_equal(a->part->device, b->part->device) &&
           str_equal(a->part->platform, b->part->platform) && has_same_result;
}

/* A device that returns, or its replacement, shows what happened to its host in the meantime, such
 * as a new driver. That is no new change, so it joins the finding of the host's other devices. */
static const TrackedFinding *find_missed_change(const Transition *step, const Finding *finding,
                                                const KnownPart *known)
{
    const TrackedFinding *loss = map_get(&step->just_ended, loss_key(known->answers));
    if (!loss || !finding->property)
        return NULL;
    FOR_EACH (TrackedFinding *const, other, step->tracker->open)
        if ((*other)->began >= loss->began && (*other)->began < step->position &&
            is_same_change(finding, (*other)->finding))
            return *other;
    return NULL;
}

/* An acceptance's count is of the devices that have the finding at once, whenever each got it. */
static void apply_accepted_count(const Tracker *tracker, TrackedFinding *tracked)
{
    const Finding *finding = tracked->finding;
    const Acceptance *acceptance = finding->accepted_by;
    size_t used = 0;
    if (!acceptance || acceptance->count == 0)
        return;
    FOR_EACH (TrackedFinding *const, other, tracker->open)
        used += (*other)->finding->accepted_by == acceptance &&
                (*other)->subject != tracked->subject &&
                (*other)->finding->property == finding->property &&
                str_equal((*other)->finding->item, finding->item);
    if (used < acceptance->count)
        return;
    Finding *refused = arena_copy(tracker->arena, finding, sizeof *finding);
    refused->accepted_by = NULL;
    refused->refusal = (Refusal){.acceptance = acceptance};
    tracked->finding = refused;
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

    const TrackedFinding *missed = find_missed_change(step, finding, known);
    TrackedFinding joined = {0};
    if (missed) {
        joined = (TrackedFinding){missed->finding, missed->context, .began = missed->began};
        shared = &joined;
    }
    TrackedFinding *tracked = property || part_location(part) ? NULL : find_same_loss(step, part);
    if (!tracked)
        tracked =
            begin_finding(step, shared, finding, part_location(part), property ? NULL : part->uuid);
    tracked->ended = NEVER;
    tracked->original = original;
    tracked->of_model = property ? 0 : count_of_model(step, part);
    tracked->last_compared = property ? part->after->of[property_container(property)] : NULL;
    keep_open(step, tracked, known->answers);
    apply_accepted_count(step->tracker, tracked);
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
    const Diff *diff = &step->diff;
    step->diff = diff_reports(arena, known, step->report, step->tracker->policy);
    LastKnown next = last_known_after(arena, step->tracker->arena, diff, step->tracker->policy);
    step->findings = diff->findings;
    *gaps = diff->gaps;
    /* Probes often run only now and then, which is no change of the host. */
    FOR_EACH (const Finding, finding, step->findings)
        for (size_t i = 0; finding->rule == RULE_NOT_COMPARED && i < finding->names.count; i++)
            gaps_add(arena, gaps, GAP_NOT_REPEATED, finding->names.items[i]);
    /* find_moves tells a replaced card from one that came from another host. */
    VECTOR_FILTER(const Finding, finding, step->findings,
                  finding->rule != RULE_INPUT_INCOMPLETE && finding->rule != RULE_NOT_COMPARED &&
                      finding->rule != RULE_CARD_REPLACED &&
                      !(finding->rule == RULE_DEVICE_ADDED && may_be_truncated(diff)));
    FOR_EACH (Finding, finding, step->findings)
        finding_forget_location(finding);

    /* A card's firmware is one of its properties, and so is a finding already. */
    FOR_EACH (const HostChange, change, diff->host_changes) {
        if (change->is_of_card)
            continue;
        Finding *finding = findings_add(arena, &step->findings, RULE_VALUE_CHANGED,
                                        MESSAGE_HOST_CHANGED, &whole_host);
        finding->item = change->name;
        finding->details[0] = describe_setting(change->before);
        finding->details[1] = describe_setting(change->after);
    }
    step->parts = next.parts;
    FOR_EACH (const KnownPart, part, step->parts)
        map_put(arena, &step->parts_by_answers, pointer_key(part->part->before), part);

    /* The device filter has to match only one report, which the caller checks. */
    gaps_remove(gaps, GAP_FILTER_FITS_NOTHING);
    return next.report;
}

static bool is_unchanged(const Record *record, const Record *previous)
{
    return record->contents == previous->contents && str_equal(record->name, previous->name);
}

/* Whether any of the consecutive equal reports that start with this one is from `since` on. */
static bool is_run_since(const Host *host, const Record *first, int64_t since)
{
    for (const Record *record = first; record <= host_latest(host) && is_unchanged(record, first);
         record++)
        if (is_since(record, since))
            return true;
    return false;
}

/* Each step needs only the one before it, so two arenas are used alternately. */
TrackedFindings track_findings(Arena *arena, const Host *host, Policy *policy, int64_t since,
                               Gaps *gaps)
{
    Tracker tracker = {.arena = arena, .policy = policy};
    Arena arenas[2] = {0};
    const Report *known = NULL;
    policy->host = host_latest(host)->name;
    for (size_t position = 0, steps = 0; position < host->records.count; position++) {
        const Record *record = &host->records.items[position];
        if (position && is_unchanged(record, record - 1))
            continue;
        Arena *own = &arenas[steps++ % COUNT_OF(arenas)];
        arena_reset(own);
        Transition step = {&tracker, own, position, .report = record_unpack(own, record)};
        Gaps found = {0};
        known = known ? compare_with_known(&step, known, &found) : step.report;
        add_incomplete_findings(&step);
        if (policy->device_filter.count)
            policy_listings(own, policy, step.report, &found);

        advance_findings(&step);
        FOR_EACH (const Finding, finding, step.findings)
            track_finding(&step, finding);
        FOR_EACH (TrackedFinding *const, tracked, tracker.open)
            note_loss(*tracked, &step.open);
        if (is_run_since(host, record, since))
            gaps_add_all(arena, gaps, &found, NULL);
    }
    for (size_t i = 0; i < COUNT_OF(arenas); i++)
        arena_free(&arenas[i]);
    return tracker.all;
}
