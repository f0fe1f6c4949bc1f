#include "policy/policy.h"

#include <string.h>

#include "base/str.h"
#include "os/search.h"

const char *const fail_on_names[FAIL_ON_COUNT] = {
    [FAIL_ON_REGRESSION] = "regression",
    [FAIL_ON_WARNING] = "warning",
    [FAIL_ON_CHANGE] = "change",
};

Tristate policy_covers(const Policy *policy, const Platform *platform, const Device *device)
{
    Tristate covered = ANSWER_YES;
    FOR_EACH (const Requirement, requirement, policy->device_filter) {
        Tristate holds = requirement_test(requirement, platform, device);
        if (holds == ANSWER_NO)
            return ANSWER_NO;
        if (holds == ANSWER_UNKNOWN)
            covered = ANSWER_UNKNOWN;
    }
    return covered;
}

static bool fits(const char *pattern, const char *text)
{
    return text && (str_equal_nocase(pattern, text) || pattern_fits_nocase(pattern, text));
}

static bool names_device(const char *pattern, const Finding *finding)
{
    for (size_t i = 0; i < finding->places.count; i++)
        if (fits(pattern, finding->places.items[i]))
            return true;
    return fits(pattern, finding->uuid) || fits(pattern, finding->device) ||
           (finding->device && search_nocase(finding->device, pattern));
}

/* A bare key such as "extensions" takes in the platform's property of that name too. */
static bool names_property(const Property *named, const Property *found)
{
    return found && (named == found ||
                     (named->scope != SCOPE_PLATFORM && str_equal(named->key, found->key)));
}

static bool selects(const Selector *selector, const Finding *finding)
{
    return (!selector->rule || str_equal(selector->rule, rule_names[finding->rule])) &&
           (!selector->property || names_property(selector->property, finding->property)) &&
           (!selector->item || fits(selector->item, finding->item)) &&
           (!selector->device || names_device(selector->device, finding));
}

const Override *policy_override(const Policy *policy, const Finding *finding)
{
    const Override *last = NULL;
    FOR_EACH (const Override, override, policy->overrides)
        if (selects(&override->selector, finding))
            last = override;
    return last;
}

void policy_apply(Policy *policy, Finding *finding)
{
    const Override *override = policy_override(policy, finding);
    if (override)
        finding->severity = override->severity;
    /* Good news needs no excuse, and must not make a stale acceptance look used. */
    if (finding->severity > SEVERITY_WARNING && policy->fail_on != FAIL_ON_CHANGE)
        return;
    FOR_EACH (Acceptance, acceptance, policy->acceptances) {
        if (acceptance->has_expired || !selects(&acceptance->selector, finding))
            continue;
        acceptance->was_used = true;
        finding->accepted_because = acceptance->reason;
        finding->accepted_until = acceptance->expires;
    }
}

bool policy_fails(const Policy *policy, const Finding *finding)
{
    static const Severity mildest[FAIL_ON_COUNT] = {
        [FAIL_ON_REGRESSION] = SEVERITY_REGRESSION,
        [FAIL_ON_WARNING] = SEVERITY_WARNING,
        [FAIL_ON_CHANGE] = SEVERITY_INFO,
    };
    return !finding->accepted_because && finding->severity <= mildest[policy->fail_on];
}

bool policy_has_requirements(const Policy *policy)
{
    return policy->requirements.count || policy->count;
}
