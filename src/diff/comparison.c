#include "diff/comparison.h"

#include "model/display.h"
#include "model/extension.h"
#include "model/ranking.h"
#include "model/wrapped.h"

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

const char *comparison_movement(const Comparison *comparison, Movement movement, const char *from,
                                const char *to)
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
