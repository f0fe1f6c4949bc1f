/* Compares the answers of one part, by the rules of the property table. */
#include <inttypes.h>

#include "base/str.h"
#include "diff/internal.h"
#include "doctor/doctor.h"
#include "model/display.h"
#include "model/extension.h"

typedef enum { MOVED_DOWN, MOVED_UP, MOVED_ASIDE } Movement;

Finding *comparison_add(Comparison *comparison, const Property *property, Rule rule,
                        const char *message)
{
    Finding *finding = findings_add(comparison->arena, &comparison->findings, rule, "%s", message);
    const char *gate = property->since ? NULL : property->extensions[0];
    finding->property = property;
    finding->now = comparison->after->of[property_id(property)];
    if (finding->severity == SEVERITY_REGRESSION &&
        ((property->scope == SCOPE_PLATFORM && rule == RULE_VERSION_REDUCED) ||
         (gate && extension_is_experimental(comparison->before, gate))))
        finding->severity = SEVERITY_WARNING;
    return finding;
}

const char *comparison_words(const Comparison *comparison, const char *over_time,
                             const char *among_peers)
{
    return comparison->is_with_peers ? among_peers : over_time;
}

/* "fell from A to B", or its like among peers. */
static const char *comparison_movement(const Comparison *comparison, Movement movement,
                                       const char *from, const char *to)
{
    static const char *const verbs[] = {
        [MOVED_DOWN] = "fell", [MOVED_UP] = "rose", [MOVED_ASIDE] = "changed"};
    static const char *const relations[] = {
        [MOVED_DOWN] = "less than", [MOVED_UP] = "more than", [MOVED_ASIDE] = "unlike"};
    return comparison->is_with_peers
               ? arena_printf(comparison->arena, "is %s, %s its peers' %s", to, relations[movement],
                              from)
               : arena_printf(comparison->arena, "%s from %s to %s", verbs[movement], from, to);
}

Rule comparison_judge_numbers(const Comparison *comparison, const Property *property,
                              uint64_t before, uint64_t after)
{
    /* An alignment of 0 means "does not apply", not "anything goes". */
    if ((property->judgement == JUDGE_ALIGNMENT && (before == 0 || after == 0)) ||
        (is_wrapped(comparison->before, property) && is_wrapped(comparison->after, property)))
        return RULE_VALUE_CHANGED;
    if (is_tolerated(&comparison->policy->tolerances,
                     (AnswerPair){comparison->before, comparison->after}, property, before, after))
        return RULE_WITHIN_TOLERANCE;
    bool is_worse = number_rank(property, after) < number_rank(property, before);
    return rule_for(property, is_worse ? DIRECTION_WORSE : DIRECTION_BETTER);
}

const char *comparison_number_movement(const Comparison *comparison, const Property *property,
                                       uint64_t before, uint64_t after)
{
    return comparison_movement(comparison, after < before ? MOVED_DOWN : MOVED_UP,
                               display_number(comparison->arena, property, before),
                               display_number(comparison->arena, property, after));
}

/* A finding about a property as a whole, which carries both values. */
static Finding *add_change(Comparison *comparison, const Property *property, Rule rule,
                           const char *what)
{
    Finding *finding = comparison_add(
        comparison, property, rule, arena_printf(comparison->arena, "%s %s", property->key, what));
    finding->before = comparison->before->of[property_id(property)];
    finding->after = comparison->after->of[property_id(property)];
    return finding;
}

static const char *show(const Comparison *comparison, const Property *property, const Value *value)
{
    const char *shown = display_value(comparison->arena, property, value, MEMBERS_SHOWN);
    bool is_free_text = property->type == TYPE_TEXT && !property->vocabulary && !value->is_error;
    return is_free_text ? arena_printf(comparison->arena, "\"%s\"", shown) : shown;
}

static void add_transition(Comparison *comparison, const Property *property, Rule rule,
                           const Value *before, const Value *after)
{
    Movement step = rule == RULE_VERSION_RAISED    ? MOVED_UP
                    : rule == RULE_VERSION_REDUCED ? MOVED_DOWN
                                                   : MOVED_ASIDE;
    add_change(comparison, property, rule,
               comparison_movement(comparison, step, show(comparison, property, before),
                                   show(comparison, property, after)));
}

/* What to multiply a side's number by, so that both sides count the same thing. */
static uint64_t scale_of(const Property *property, const Answers *side, const Answers *other)
{
    return property->is_paired_on_rdna && counts_units_in_pairs(side) &&
                   answers_text(other, DEVICE_name) && !counts_units_in_pairs(other)
               ? 2
               : 1;
}

static void compare_number(Comparison *comparison, const Property *property, uint64_t before,
                           uint64_t after)
{
    Arena *arena = comparison->arena;
    const char *from = display_number(arena, property, before),
               *to = display_number(arena, property, after);
    const char *remark = "";
    uint64_t scale_before = scale_of(property, comparison->before, comparison->after),
             scale_after = scale_of(property, comparison->after, comparison->before);
    if (scale_before != scale_after) {
        remark = scale_after > 1 ? comparison_words(comparison, "; the new driver counts pairs",
                                                    "; its driver counts pairs")
                                 : comparison_words(comparison, "; the old driver counts pairs",
                                                    "; their driver counts pairs");
    } else if (str_equal(from, to)) {
        from = arena_printf(arena, "%" PRIu64, before);
        to = arena_printf(arena, "%" PRIu64 " %s", after, unit_name(property->unit));
    } else if (after / 10 < before && after > before / 1000 && !property->in_hex) {
        remark = arena_printf(arena, " (%+.1f%%)",
                              ((double)after - (double)before) / (double)before * 100);
    }
    Movement step = property->in_hex || scale_before != scale_after ? MOVED_ASIDE
                    : after < before                                ? MOVED_DOWN
                                                                    : MOVED_UP;
    before *= scale_before;
    after *= scale_after;
    Rule rule = before == after ? RULE_VALUE_CHANGED
                                : comparison_judge_numbers(comparison, property, before, after);
    Finding *finding = add_change(
        comparison, property, rule,
        arena_printf(arena, "%s%s", comparison_movement(comparison, step, from, to), remark));
    /* A direction lets a vector width that falls to 0 go with the extension that was lost. */
    if (finding->direction == DIRECTION_NEITHER)
        finding->direction = after < before ? DIRECTION_WORSE : DIRECTION_BETTER;
}

/* A list is judged by the worst change in any position. A missing number is 0. */
static void compare_number_lists(Comparison *comparison, const Property *property,
                                 const Value *before, const Value *after)
{
    Rule worst = RULE_WITHIN_TOLERANCE;
    for (size_t i = 0; i < MAX(before->count, after->count); i++) {
        uint64_t from = i < before->count ? before->items[i].number : 0,
                 to = i < after->count ? after->items[i].number : 0;
        Rule rule = from == to ? worst : comparison_judge_numbers(comparison, property, from, to);
        if (worst == RULE_WITHIN_TOLERANCE ||
            severity_exceeds(rule_severity(rule), rule_severity(worst)))
            worst = rule;
    }
    add_transition(comparison, property, worst, before, after);
}

static void compare_booleans(Comparison *comparison, const Property *property, const Value *before,
                             const Value *after)
{
    bool is_worse = value_rank(property, after) < value_rank(property, before);
    add_change(comparison, property,
               rule_for(property, is_worse ? DIRECTION_WORSE : DIRECTION_BETTER),
               after->number
                   ? comparison_words(comparison, "is now true", "is true, unlike its peers'")
                   : comparison_words(comparison, "is now false", "is false, unlike its peers'"));
}

/* An OpenCL 3.0 driver names the newest C whose every feature it has, and lists the others. */
static bool is_still_listed(const Comparison *comparison, const Property *property,
                            uint64_t version)
{
    const Value *list = property->listed_in
                            ? answers_value(comparison->after, property_id(property->listed_in))
                            : NULL;
    return list && value_find_item(list, &(Item){.name = property->listed_as, .number = version});
}

static void compare_ranked(Comparison *comparison, const Property *property, const Value *before,
                           const Value *after)
{
    uint64_t from = value_rank(property, before), to = value_rank(property, after);
    Direction direction = from == to  ? DIRECTION_NEITHER
                          : to < from ? DIRECTION_WORSE
                                      : DIRECTION_BETTER;
    if (direction == DIRECTION_WORSE && is_still_listed(comparison, property, from))
        direction = DIRECTION_NEITHER;
    add_transition(comparison, property, rule_for(property, direction), before, after);
}

/* A first failure loses nothing that worked, but the device offers what does not work. */
static void add_first_failure(Comparison *comparison, const Property *property,
                              const Value *outcome)
{
    add_change(comparison, property, RULE_PROBE_FAILED,
               arena_printf(comparison->arena, "%s %s",
                            comparison_words(comparison, "did not run before, and now",
                                             "did not run on its peers, and here"),
                            show(comparison, property, outcome)))
        ->severity = SEVERITY_WARNING;
}

/* Whatever made a probe be skipped is a finding of its own. */
static void compare_probes(Comparison *comparison, const Property *property, const Value *before,
                           const Value *after)
{
    if (after->number == PROBE_SKIPPED)
        return;
    Rule rule = before->number == PROBE_SKIPPED ? RULE_VALUE_CHANGED
                : after->number == PROBE_FAILED ? RULE_PROBE_FAILED
                                                : RULE_PROBE_PASSED;
    add_change(
        comparison, property, rule,
        arena_printf(comparison->arena, "%s %s %s",
                     before->number == PROBE_SKIPPED ? "was skipped"
                                                     : probe_status_names[before->number],
                     comparison_words(comparison, "before, and now", "on its peers, and here"),
                     show(comparison, property, after)));
}

static void compare_unranked(Comparison *comparison, const Property *property, const Value *before,
                             const Value *after)
{
    Rule rule = rule_for(property, DIRECTION_WORSE);
    if (property->selecting_bits)
        rule = before->number & ~after->number & property->selecting_bits ? RULE_FEATURE_LOST
                                                                          : RULE_VALUE_CHANGED;
    add_transition(comparison, property, rule, before, after);
}

static void compare_values(Comparison *comparison, const Property *property, const Value *before,
                           const Value *after)
{
    if (property->type == TYPE_NUMBER)
        compare_number(comparison, property, before->number, after->number);
    else if (property->judgement == JUDGE_INFO || property->judgement == JUDGE_FIXED)
        compare_unranked(comparison, property, before, after);
    else if (property->type == TYPE_NUMBERS)
        compare_number_lists(comparison, property, before, after);
    else if (property->type == TYPE_BOOL)
        compare_booleans(comparison, property, before, after);
    else if (property->type == TYPE_TEXT || property->type == TYPE_VERSION)
        compare_ranked(comparison, property, before, after);
    else if (property->type == TYPE_PROBE)
        compare_probes(comparison, property, before, after);
    else
        compare_sets(comparison, property, before, after);
}

/* Only one side has the query. Folding later blames the version or the extension behind it. */
static void compare_support(Comparison *comparison, const Property *property, const Answers *side,
                            Direction direction)
{
    const Value *value = side->of[property_id(property)];
    /* Some drivers and some dumps answer queries that they do not support. */
    if (value_is_empty(property, value) || answers_support(side, property) == ANSWER_NO)
        return;
    Rule rule = direction == DIRECTION_WORSE ? RULE_FEATURE_LOST : RULE_FEATURE_GAINED;
    if (property->twin || !property_is_guarantee(property) ||
        property->judgement == JUDGE_ALIGNMENT)
        rule = RULE_VALUE_CHANGED;
    add_change(comparison, property, rule,
               direction == DIRECTION_WORSE ? comparison_words(comparison, "is no longer supported",
                                                               "is supported only on its peers")
                                            : comparison_words(comparison, "is now supported",
                                                               "is supported, unlike on its peers"))
        ->direction = direction;
}

static void compare_readability(Comparison *comparison, const Property *property,
                                const Value *before, const Value *after)
{
    const Value *value = before->is_error ? after : before;
    Arena *arena = comparison->arena;
    /* Drivers, and clinfo, say "empty list" now with size 0 and now with an error. */
    bool is_empty_list = property_has_items(property) && value->count == 0;
    if (is_empty_list || answers_support(comparison->before, property) == ANSWER_NO)
        add_transition(comparison, property, RULE_VALUE_CHANGED, before, after);
    else if (after->is_error)
        add_change(comparison, property, RULE_VALUE_UNREADABLE,
                   arena_printf(arena, "%s be read (%s); %s %s",
                                comparison_words(comparison, "can no longer", "cannot"),
                                after->text,
                                comparison_words(comparison, "it was", "its peers have"),
                                show(comparison, property, before)));
    else
        add_change(comparison, property, RULE_VALUE_RESTORED,
                   arena_printf(arena, "can now be read: %s", show(comparison, property, after)));
}

/* Only the way in which something fails is news. Logs and remarks differ by themselves. */
static void compare_failures(Comparison *comparison, const Property *property, const Value *before,
                             const Value *after)
{
    if (before->code != after->code || !str_equal(before->step, after->step))
        add_transition(comparison, property, RULE_VALUE_CHANGED, before, after);
}

/* Peers elect no value that is only info, and what is tolerated is no drift. Nearly every card in a
 * fleet has such differences, and putting them into words would take a tenth of the run. */
static bool is_beneath_notice(const Comparison *comparison, const Property *property,
                              const Value *before, const Value *after)
{
    return comparison->is_with_peers &&
           (property->judgement == JUDGE_INFO || property->twin ||
            (property_is_memory_size(property) && before && after && !before->is_error &&
             !after->is_error && property->type == TYPE_NUMBER &&
             is_tolerated(&comparison->policy->tolerances,
                          (AnswerPair){comparison->before, comparison->after}, property,
                          before->number, after->number)));
}

static void compare_property(Comparison *comparison, const Property *property)
{
    const Value *before = comparison->before->of[property_id(property)],
                *after = comparison->after->of[property_id(property)];
    if (before == after || (before && after && before->hash == after->hash) ||
        !property_is_comparable(property) ||
        is_beneath_notice(comparison, property, before, after) ||
        answers_is_volatile(comparison->after, property))
        return;
    if (property->judgement == JUDGE_BUILDS) {
        compare_builds(comparison);
        return;
    }
    if (property->judgement == JUDGE_MEASURED) {
        compare_speed(comparison, property);
        return;
    }
    if (before && after &&
        (before->core_hash == after->core_hash || (before->is_error && after->is_error))) {
        compare_failures(comparison, property, before, after);
        return;
    }
    State was = answers_state(comparison->before, property),
          is = answers_state(comparison->after, property);
    if (property->type == TYPE_PROBE && after && after->number == PROBE_FAILED &&
        (!before || before->number == PROBE_SKIPPED))
        add_first_failure(comparison, property, after);
    else if (before && after && was != is)
        compare_readability(comparison, property, before, after);
    else if (before && after && is == STATE_VALUE)
        compare_values(comparison, property, before, after);
    else if (was == STATE_VALUE && is == STATE_UNSUPPORTED)
        compare_support(comparison, property, comparison->before, DIRECTION_WORSE);
    else if (was == STATE_UNSUPPORTED && is == STATE_VALUE)
        compare_support(comparison, property, comparison->after, DIRECTION_BETTER);
}

/* A change to an impossible value is no improvement. Nor is an alignment of 0 mere info. */
static void doubt_improvement(const Comparison *comparison, Finding *finding)
{
    Arena *arena = comparison->arena;
    const Property *property = finding->property;
    if (finding->severity != SEVERITY_IMPROVEMENT &&
        !(finding->rule == RULE_VALUE_CHANGED && property->judgement == JUDGE_ALIGNMENT))
        return;
    const char *flaw = spec_impossibility(arena, comparison->after, property);
    if (!flaw || spec_impossibility(arena, comparison->before, property))
        return;
    finding->rule = RULE_SPEC_VIOLATED;
    finding->severity = rule_severity(finding->rule);
    finding->direction = DIRECTION_NEITHER;
    finding->message =
        arena_printf(arena, "%s, which is impossible: it is %s", finding->message, flaw);
}

static Findings run_comparison(Comparison comparison, const Listing *device)
{
    FOR_EACH_PROPERTY (property)
        compare_property(&comparison, property);
    FOR_EACH (Finding, finding, comparison.findings)
        doubt_improvement(&comparison, finding);
    /* The device is named first, since the policy's say in the folding can depend on it. */
    if (device)
        FOR_EACH (Finding, finding, comparison.findings)
            finding_set_device(comparison.arena, finding, device);
    fold_by_cause(comparison.arena, &comparison.findings, comparison.policy);
    fold_derived_limits(comparison.arena, &comparison.findings);
    return comparison.findings;
}

Findings compare_answers(Arena *arena, const Answers *before, const Answers *after,
                         const Listing *device, const Policy *policy)
{
    return run_comparison((Comparison){arena, before, after, policy, .is_with_peers = false},
                          device);
}

Findings compare_with_peers(Arena *arena, const Answers *peers, const Answers *own,
                            const Listing *device, const Policy *policy)
{
    return run_comparison((Comparison){arena, peers, own, policy, .is_with_peers = true}, device);
}
