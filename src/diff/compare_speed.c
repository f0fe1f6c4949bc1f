#include "diff/compare_speed.h"

#include "base/str.h"

static double range_of(const Value *figure)
{
    return (double)figure->number * figure->spread / WHOLE_SPREAD;
}

static bool is_within_spreads(const Value *before, const Value *after)
{
    uint64_t change = MAX(before->number, after->number) - MIN(before->number, after->number);
    return (double)change <= range_of(before) + range_of(after);
}

void compare_speed(Comparison *comparison, const Property *property)
{
    Arena *arena = comparison->arena;
    const Value *before = answers_value(comparison->before, property_id(property)),
                *after = answers_value(comparison->after, property_id(property));
    if (!before || !after || is_within_spreads(before, after))
        return;
    Rule rule = comparison_judge_numbers(comparison, property, before->number, after->number);
    if (rule == RULE_WITHIN_TOLERANCE)
        return;
    const char *movement =
        comparison_number_movement(comparison, property, before->number, after->number);
    double percent = ((double)after->number / (double)MAX(before->number, 1) - 1) * 100;
    Finding *finding =
        comparison_add(comparison, property, rule,
                       arena_printf(arena, "%s %s (%+.1f%%)", property->key, movement, percent));
    finding->before = before;
    finding->after = after;
    /* A processor is shared with all else that runs, and its figures can vary twofold. */
    if (rule == RULE_SPEED_REDUCED && answers_are_of_cpu(comparison->after))
        finding->severity = SEVERITY_WARNING;
}

/* Nothing else keeps a device that runs kernels from being measured. */
static bool was_busy(const Answers *answers)
{
    return answers_number(answers, DEEP_probe_speed, PROBE_PASSED) == PROBE_SKIPPED &&
           answers_number(answers, DEEP_probe_kernel, PROBE_SKIPPED) == PROBE_PASSED &&
           !answers->of[DEEP_measured_fp32];
}

bool is_too_noisy(const Policy *policy, AnswerPair sides, const Property *property)
{
    const Value *before = answers_value(sides.before, property_id(property)),
                *after = answers_value(sides.after, property_id(property));
    return property->judgement == JUDGE_MEASURED && before && after &&
           is_within_spreads(before, after) &&
           range_of(before) + range_of(after) >
               (double)tolerated_change(&policy->tolerances, sides, property, before->number);
}

void note_speed_gaps(Arena *arena, Gaps *gaps, const Policy *policy, const Answers *before,
                     const Listing *after)
{
    const Answers *now = &after->device->answers;
    if (!before->of[DEEP_probe_speed] || !now->of[DEEP_probe_speed])
        return;
    /* Peers elect no name, and each that was busy says so itself. */
    bool was_busy_before = was_busy(before) && before->of[DEVICE_name];
    if (was_busy(now) || was_busy_before)
        gaps_add(arena, gaps, GAP_DEVICE_BUSY,
                 arena_printf(arena, "%s%s%s%s", device_name(after->device),
                              after->address ? " at " : "", str_or(after->address, ""),
                              was_busy(now) ? "" : ", in the old report"));
    FOR_EACH_PROPERTY (property)
        if (is_too_noisy(policy, (AnswerPair){before, now}, property))
            gaps_add(arena, gaps, GAP_SPEED_NOISY, property->key);
}
