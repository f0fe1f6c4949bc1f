#include "history/spells.h"

#include "base/hash.h"
#include "base/str.h"
#include "diff/compare_answers.h"
#include "diff/compare_speed.h"
#include "doctor/failures.h"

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
        const Part *part = map_get(&transition->parts, hash_number(0, (uintptr_t)open->subject));
        if (open->is_superseded || (open->subject && !part))
            continue;
        open->subject = part ? part->known : NULL;
        uint64_t key = subject_key(open->subject, open->finding);
        if (!is_undone(transition, open, part)) {
            followed->items[kept++] = open;
            map_put(transition->scratch, &transition->open, key, open);
            continue;
        }
        open->ended = transition->step->position;
        if (!map_get(&transition->just_ended, key))
            map_put(transition->scratch, &transition->just_ended, key, open);
    }
    followed->count = kept;
}

/* The end of a setback is told with the setback, unless it overshoots. */
static bool is_mere_return(const Transition *transition, const Finding *finding, const Part *part)
{
    const OpenFinding *ended = map_get(&transition->just_ended, subject_key(part->known, finding));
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
    uint64_t key = hash_string(0, finding->platform);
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
    map_put(transition->scratch, &transition->open, subject_key(subject, open->finding), open);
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
    OpenFinding *last = map_get(&transition->open, subject_key(part->known, finding));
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
    PartList *filed =
        map_get_or_add(transition->scratch, &transition->parts_by_name, key, sizeof *filed);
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
        const PartList *filed = map_get(&transition->parts_by_name, key);
        if (filed && map_mark(arena, &seen, key))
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
        if (!map_get(&transition->open, subject_key(NULL, finding)))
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

void tracker_take(Tracker *tracker, Arena *scratch, const Step *step)
{
    Transition transition = {.tracker = tracker, .scratch = scratch, .step = step};
    FOR_EACH (Part, part, step->parts) {
        map_put(scratch, &transition.parts, hash_number(0, (uintptr_t)part->before), part);
        index_part(&transition, part);
    }
    end_spells(&transition);
    FOR_EACH (const Finding, finding, step->findings)
        take_finding(&transition, finding);
}
