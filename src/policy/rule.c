#include "policy/rule.h"

const char *const severity_names[SEVERITY_COUNT] = {
    [SEVERITY_REGRESSION] = "regression",
    [SEVERITY_WARNING] = "warning",
    [SEVERITY_IMPROVEMENT] = "improvement",
    [SEVERITY_INFO] = "info",
};

uint32_t severity_weight(Severity severity)
{
    static const uint32_t weights[SEVERITY_COUNT] = {
        [SEVERITY_REGRESSION] = 4,
        [SEVERITY_WARNING] = 3,
        [SEVERITY_IMPROVEMENT] = 2,
        [SEVERITY_INFO] = 1,
    };
    return weights[severity];
}

bool severity_exceeds(Severity severity, Severity other)
{
    return severity_weight(severity) > severity_weight(other);
}

const char *const rule_names[RULE_COUNT] = {
#define RULE(id, name, severity, meaning) (name),
#include "policy/rules.def"
#undef RULE
};

const char *const rule_meanings[RULE_COUNT] = {
#define RULE(id, name, severity, meaning) (meaning),
#include "policy/rules.def"
#undef RULE
};

Severity rule_severity(Rule rule)
{
    static const Severity severities[RULE_COUNT] = {
#define RULE(id, name, severity, meaning) SEVERITY_##severity,
#include "policy/rules.def"
#undef RULE
    };
    return severities[rule];
}

Rule rule_for(const Property *property, Direction direction)
{
    static const struct {
        Rule worse, better;
    } rules[] = {
        [JUDGE_LIMIT] = {RULE_LIMIT_REDUCED, RULE_LIMIT_RAISED},
        [JUDGE_CAPABILITY] = {RULE_FEATURE_LOST, RULE_FEATURE_GAINED},
        [JUDGE_LANGUAGES] = {RULE_FEATURE_LOST, RULE_FEATURE_GAINED},
        [JUDGE_EXTENSIONS] = {RULE_EXTENSION_LOST, RULE_EXTENSION_GAINED},
        [JUDGE_VERSION] = {RULE_VERSION_REDUCED, RULE_VERSION_RAISED},
        [JUDGE_ALIGNMENT] = {RULE_ALIGNMENT_RAISED, RULE_ALIGNMENT_RELAXED},
        [JUDGE_PROBE] = {RULE_PROBE_FAILED, RULE_PROBE_PASSED},
        [JUDGE_BUILDS] = {RULE_KERNEL_FAILED, RULE_PROBE_PASSED},
        [JUDGE_MEASURED] = {RULE_SPEED_REDUCED, RULE_PERFORMANCE_RAISED},
        [JUDGE_SPEED] = {RULE_PERFORMANCE_REDUCED, RULE_PERFORMANCE_RAISED},
        [JUDGE_LANES] = {RULE_LINK_NARROWED, RULE_PERFORMANCE_RAISED},
        [JUDGE_RESTRICTION] = {RULE_RESTRICTION_ADDED, RULE_RESTRICTION_LIFTED},
        [JUDGE_FIXED] = {RULE_TRAIT_CHANGED, RULE_TRAIT_CHANGED},
        [JUDGE_INFO] = {RULE_VALUE_CHANGED, RULE_VALUE_CHANGED},
        [JUDGE_IDENTITY] = {RULE_VALUE_CHANGED, RULE_VALUE_CHANGED},
        [JUDGE_VOLATILE] = {RULE_VALUE_CHANGED, RULE_VALUE_CHANGED},
    };
    bool is_worse = direction == DIRECTION_WORSE;
    if (direction == DIRECTION_NEITHER)
        return RULE_VALUE_CHANGED;
    if (property->type == TYPE_IMAGE_FORMATS)
        return is_worse ? RULE_IMAGE_FORMAT_LOST : RULE_IMAGE_FORMAT_GAINED;
    return is_worse ? rules[property->judgement].worse : rules[property->judgement].better;
}
