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
} Turn;

typedef VECTOR(const Part *) PartList;

static uint64_t subject_key(const Answers *bearer, const Finding *finding)
{
    uint64_t what = finding->property ? (uintptr_t)finding->property : finding->rule;
    return hash_string(hash_number((uintptr_t)bearer, what), finding->item);
}

/* Whether a diff would make this finding if the property had gone from `origin` to what it is. */
static bool would_find(const Turn *turn, const Finding *finding, const Value *origin,
                       const Answers *now)
{
    PropertyId id = property_holder(finding->property);
    /* Where a query itself came or went, there are no two values to compare. */
    if (finding->property->type != TYPE_PROBE && id != DEEP_user_kernels &&
        (!origin || !now->of[id]))
        return !origin != !now->of[id];
    Answers then = *now;
    then.of[id] = origin;
    Findings findings = compare_answers(turn->scratch, &then, now, NULL, turn->tracker->policy);
    FOR_EACH (const Finding, found, findings)
        if (found->rule == finding->rule &&
            (!finding->item || !found->item || str_equal(found->item, finding->item)))
            return true;
    return false;
}

static bool is_lost_in_noise(const Turn *turn, const Spell *spell, const Part *part)
{
    const Property *property = spell->finding->property;
    const Policy *policy = turn->tracker->policy;
    if (property->judgement != JUDGE_MEASURED)
        return false;
    Answers then = *part->after;
    AnswerPair sides = {&then, part->after};
    then.of[property_id(property)] = spell->origin;
    return is_too_noisy(policy, sides, property) &&
           !is_within_tolerance(policy, sides, property, spell->origin,
                                part->after->of[property_id(property)]);
}

static bool is_property_restored(const Turn *turn, Spell *spell, const Part *part)
{
    const Finding *finding = spell->finding;
    const Property *property = &property_table[property_holder(finding->property)];
    /* The latest report may leave out just the file in question. */
    const Answers *now = property->type == TYPE_BUILDS ? part->known : part->after;
    const Value *value = now->of[property_id(property)];
    if (value == spell->judged || is_silent_on(now, property) ||
        is_lost_in_noise(turn, spell, part))
        return false;
    spell->judged = value;
    if (value && spell->origin && rule_severity(finding->rule) == SEVERITY_INFO)
        return value->hash == spell->origin->hash;
    if (would_find(turn, finding, spell->origin, now))
        return false;
    /* Otherwise a value that wavers about the edge of its tolerance would be told only once. */
    if (is_within_tolerance(turn->tracker->policy, (AnswerPair){part->before, part->after},
                            property, spell->origin, value))
        part->known->of[property_id(property)] = spell->origin;
    return true;
}

static bool is_host_restored(const Turn *turn, const Finding *finding)
{
    const Report *report = turn->step->report;
    if (finding->rule == RULE_DRIVERS_CLASH)
        return (report->together.was_tried || report->source != SOURCE_LIVE) &&
               !find_clash(turn->scratch, &(Findings){0}, report);
    FOR_EACH (const Finding, found, turn->step->findings)
        if (found->rule == finding->rule && str_equal(found->item, finding->item))
            return false;
    return true;
}

/* What a report does not show has not been undone. Without a property, the spell is a loss. */
static bool is_undone(const Turn *turn, Spell *spell, const Part *part)
{
    if (!part)
        return is_host_restored(turn, spell->finding);
    return part->after && (!spell->finding->property || is_property_restored(turn, spell, part));
}

static void end_spells(Turn *turn)
{
    Spells *followed = &turn->tracker->followed;
    size_t kept = 0;
    for (size_t i = 0; i < followed->count; i++) {
        Spell *spell = followed->items[i];
        const Part *part = map_get(&turn->parts, hash_number(0, (uintptr_t)spell->bearer));
        if (spell->is_superseded || (spell->bearer && !part))
            continue;
        spell->bearer = part ? part->known : NULL;
        uint64_t key = subject_key(spell->bearer, spell->finding);
        if (!is_undone(turn, spell, part)) {
            followed->items[kept++] = spell;
            map_put(turn->scratch, &turn->open, key, spell);
            continue;
        }
        spell->ended = turn->step->position;
        if (!map_get(&turn->just_ended, key))
            map_put(turn->scratch, &turn->just_ended, key, spell);
    }
    followed->count = kept;
}

/* The end of a setback is told with the setback, unless it overshoots. */
static bool is_mere_return(const Turn *turn, const Finding *finding, const Part *part)
{
    const Spell *ended = map_get(&turn->just_ended, subject_key(part->known, finding));
    return ended && finding->property && finding_is_setback(ended->finding) &&
           !would_find(turn, finding, ended->origin, part->after);
}

static HostChanges find_circumstances(const Turn *turn, const char *platform)
{
    Arena *arena = turn->tracker->arena;
    HostChanges changes = {0};
    FOR_EACH (const Part, part, turn->step->parts) {
        if (part->scope != SCOPE_DEVICE || !part->after ||
            (platform && !str_equal(platform, part->platform)))
            continue;
        HostChange update = {property_table[DEVICE_driver_version].key,
                             answers_text(part->before, DEVICE_driver_version),
                             answers_text(part->after, DEVICE_driver_version)};
        if (update.before && update.after)
            host_changes_add(arena, &changes, update);
    }
    FOR_EACH (const HostChange, change, turn->step->host_changes)
        *VECTOR_PUSH(arena, changes) =
            (HostChange){arena_string(arena, change->name), arena_string(arena, change->before),
                         arena_string(arena, change->after)};
    return changes;
}

static HostChanges circumstances_of(Turn *turn, const Finding *finding)
{
    if (rule_severity(finding->rule) == SEVERITY_INFO)
        return (HostChanges){0};
    uint64_t key = hash_string(0, finding->platform);
    HostChanges *changes = map_get(&turn->circumstances, key);
    if (!changes) {
        changes = map_obtain(turn->scratch, &turn->circumstances, key, sizeof *changes);
        *changes = find_circumstances(turn, finding->platform);
    }
    return *changes;
}

/* `news` is what the spells of one finding share, and is filled for the first of them. */
static Spell *begin(Turn *turn, Spell *news, const Finding *finding, const char *place,
                    const char *uuid)
{
    Arena *arena = turn->tracker->arena;
    if (!news->finding) {
        Finding copy = finding_copy(arena, finding);
        *news = (Spell){.finding = arena_copy(arena, &copy, sizeof copy),
                        .circumstances = circumstances_of(turn, finding),
                        .began = turn->step->position};
    }
    Spell *spell = arena_copy(arena, news, sizeof *news);
    spell->place = arena_string(arena, place);
    spell->uuid = arena_string(arena, uuid);
    *VECTOR_PUSH(arena, turn->tracker->all) = spell;
    return spell;
}

static void follow(Turn *turn, Spell *spell, const Answers *bearer)
{
    spell->lasts = true;
    spell->bearer = bearer;
    *VECTOR_PUSH(turn->tracker->arena, turn->tracker->followed) = spell;
    map_put(turn->scratch, &turn->open, subject_key(bearer, spell->finding), spell);
}

/* Of equal devices that have no place, the diff may now miss another than before. */
static Spell *find_lost_twin(const Turn *turn, const Finding *finding, const Part *part)
{
    const Spells *all = &turn->tracker->all;
    for (size_t i = 0; !part->place && finding->rule == RULE_DEVICE_LOST && i < all->count; i++) {
        Spell *spell = all->items[i];
        if (spell->ended == turn->step->position && !spell->place &&
            spell->finding->rule == RULE_DEVICE_LOST &&
            str_equal(spell->finding->device, finding->device) &&
            str_equal(spell->finding->platform, finding->platform))
            return spell;
    }
    return NULL;
}

static void take_for_part(Turn *turn, Spell *news, const Finding *finding, const Part *part)
{
    const Property *property = finding->property;
    const Value *origin = property ? part->before->of[property_holder(property)] : NULL;
    Spell *open = map_get(&turn->open, subject_key(part->known, finding));
    bool is_repeat = open && open->finding->rule == finding->rule && open->origin == origin;
    if (is_repeat || is_mere_return(turn, finding, part))
        return;
    /* A version that goes up every night would leave ever more to follow. */
    if (open && !finding_is_setback(open->finding))
        open->is_superseded = true;
    Spell *spell = find_lost_twin(turn, finding, part);
    if (!spell)
        spell = begin(turn, news, finding, part->place, property ? NULL : part->uuid);
    spell->ended = NEVER;
    spell->origin = origin;
    spell->judged = property ? part->after->of[property_holder(property)] : NULL;
    follow(turn, spell, part->known);
}

static Scope scope_of(const Finding *finding)
{
    if (!finding->property)
        return finding->device ? SCOPE_DEVICE : SCOPE_CARD;
    const Property *holder = &property_table[property_holder(finding->property)];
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

static void index_part(Turn *turn, const Part *part)
{
    uint64_t key =
        part->place ? place_key(part->place) : name_key(part->scope, part->platform, part->device);
    PartList *filed = map_obtain(turn->scratch, &turn->parts_by_name, key, sizeof *filed);
    *VECTOR_PUSH(turn->scratch, *filed) = part;
}

static int by_position(const void *left, const void *right)
{
    return ORDER_OF(*(const Part *const *)left, *(const Part *const *)right);
}

/* The parts at one of the finding's places, and those of its name that have no place. */
static PartList find_candidates(Arena *arena, const Turn *turn, const Finding *finding)
{
    PartList found = {0};
    Map seen = {0};
    for (size_t i = 0; i <= finding->places.count; i++) {
        uint64_t key = i < finding->places.count
                           ? place_key(finding->places.items[i])
                           : name_key(scope_of(finding), finding->platform, finding->device);
        const PartList *filed = map_get(&turn->parts_by_name, key);
        if (filed && map_mark(arena, &seen, key))
            FOR_EACH (const Part *, part, *filed)
                *VECTOR_PUSH(arena, found) = *part;
    }
    VECTOR_SORT(found, by_position);
    return found;
}

/* One finding stands for all the devices of a name that have it. The part is a candidate. */
static bool is_about(const Turn *turn, const Finding *finding, const Part *part)
{
    const Property *property = finding->property;
    if (part->scope != scope_of(finding) || !property != !part->after)
        return false;
    if (part->scope != SCOPE_CARD &&
        !(str_equal(part->platform, finding->platform) && str_equal(part->device, finding->device)))
        return false;
    if (part->place || !property)
        return true;
    const Value *before = part->before->of[property_holder(property)],
                *after = part->after->of[property_holder(property)];
    bool is_other_number = property->type == TYPE_NUMBER && property->scope != SCOPE_KERNEL &&
                           after && finding->after &&
                           !numbers_are_close(after->number, finding->after->number,
                                              LARGER(property_closeness(property), 1));
    return before != after && !is_other_number && would_find(turn, finding, before, part->after);
}

static bool is_state_of_host(Rule rule)
{
    return rule == RULE_DRIVER_FAILED || rule == RULE_DRIVERS_CLASH ||
           rule == RULE_INPUT_INCOMPLETE;
}

static void take_finding(Turn *turn, const Finding *finding)
{
    Spell news = {0};
    if (is_state_of_host(finding->rule)) {
        if (!map_get(&turn->open, subject_key(NULL, finding)))
            follow(turn, begin(turn, &news, finding, NULL, NULL), NULL);
        return;
    }
    bool has_bearer = false;
    Arena scratch = {0};
    PartList candidates = finding->property || finding->rule == RULE_DEVICE_LOST
                              ? find_candidates(&scratch, turn, finding)
                              : (PartList){0};
    FOR_EACH (const Part *, part, candidates) {
        if (is_about(turn, finding, *part)) {
            take_for_part(turn, &news, finding, *part);
            has_bearer = true;
        }
    }
    arena_free(&scratch);
    const Strings *places = &finding->places;
    for (size_t i = 0; !has_bearer && i < LARGER(places->count, 1); i++)
        begin(turn, &news, finding, places->count ? places->items[i] : NULL,
              finding->rule == RULE_DEVICE_ADDED ? finding->uuid : NULL);
}

void tracker_take(Tracker *tracker, Arena *scratch, const Step *step)
{
    Turn turn = {.tracker = tracker, .scratch = scratch, .step = step};
    FOR_EACH (Part, part, step->parts) {
        map_put(scratch, &turn.parts, hash_number(0, (uintptr_t)part->before), part);
        index_part(&turn, part);
    }
    end_spells(&turn);
    FOR_EACH (const Finding, finding, step->findings)
        take_finding(&turn, finding);
}
