#include "policy/policy.h"

#include "base/str.h"
#include "os/search.h"

const char *const fail_on_names[FAIL_ON_COUNT] = {
    [FAIL_ON_REGRESSION] = "regression",
    [FAIL_ON_WARNING] = "warning",
    [FAIL_ON_CHANGE] = "change",
};

Tristate policy_covers(const Policy *policy, const Platform *platform, const Device *device)
{
    return requirements_test(&policy->device_filter, (Candidate){NULL, platform, device});
}

bool policy_may_cover(const Policy *policy, const Platform *platform, const Device *device)
{
    return policy_covers(policy, platform, device) != ANSWER_NO;
}

Listings policy_listings(Arena *arena, const Policy *policy, const Report *report, Gaps *gaps)
{
    Listings listings = report_listings(arena, report);
    size_t kept = 0;
    FOR_EACH (const Listing, listing, listings) {
        if (policy_may_cover(policy, listing->platform, listing->device))
            listings.items[kept++] = *listing;
        else if (gaps)
            gaps_add(arena, gaps, GAP_DEVICES_FILTERED, device_name(listing->device));
    }
    listings.count = kept;
    return listings;
}

bool policy_fits_report(const Policy *policy, const Report *report)
{
    FOR_EACH (const Platform, platform, report->platforms)
        FOR_EACH (const Device, device, platform->devices)
            if (policy_may_cover(policy, platform, device))
                return true;
    return policy->device_filter.count == 0;
}

bool policy_tolerates(const Policy *policy, const Property *property, uint64_t before,
                      uint64_t after)
{
    Tolerance tolerance = policy->tolerances[property_id(property)];
    if (!tolerance.is_set && property_is_memory_size(property))
        tolerance.fraction = 0.01;
    uint64_t change = LARGER(before, after) - SMALLER(before, after);
    return change <= tolerance.amount || (double)change <= (double)before * tolerance.fraction;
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
    return found &&
           (named == found || (property_is_of_device(named) && found->scope == SCOPE_PLATFORM &&
                               str_equal(named->key, found->key)));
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
    if (severity_exceeds(SEVERITY_WARNING, finding->severity) && policy->fail_on != FAIL_ON_CHANGE)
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
    return !finding->accepted_because &&
           !severity_exceeds(mildest[policy->fail_on], finding->severity);
}

Demand policy_demand(Arena *arena, const Policy *policy, const Report *report)
{
    Demand demand = {.count = policy->count};
    FOR_EACH (const HostGroup, group, policy->groups) {
        Tristate fits = requirements_test(&group->hosts, (Candidate){.report = report});
        if (fits == ANSWER_UNKNOWN && !demand.doubtful_group)
            demand.doubtful_group = group;
        if (fits == ANSWER_YES) {
            demand.group = group;
            break;
        }
    }
    FOR_EACH (const Requirement, requirement, policy->requirements)
        *VECTOR_PUSH(arena, demand.requirements) = requirement;
    if (demand.group) {
        FOR_EACH (const Requirement, requirement, demand.group->requirements)
            *VECTOR_PUSH(arena, demand.requirements) = requirement;
        demand.count = demand.group->count ? demand.group->count : demand.count;
    }
    return demand;
}

bool policy_needs_probes(const Policy *policy)
{
    FOR_EACH (const HostGroup, group, policy->groups)
        if (requirements_need_probes(&group->requirements))
            return true;
    return requirements_need_probes(&policy->requirements) ||
           requirements_need_probes(&policy->device_filter);
}

Findings findings_settle(Arena *arena, Findings *raw, Policy *policy)
{
    Findings merged = {0};
    SizeGroups index = {0};
    FOR_EACH (Finding, finding, *raw)
        policy_apply(policy, finding);
    findings_sort(raw);
    FOR_EACH (const Finding, finding, *raw) {
        Finding *equal = findings_find_equal(arena, &merged, &index, finding);
        if (!equal) {
            *VECTOR_PUSH(arena, merged) = *finding;
            continue;
        }
        equal->count += finding->device != NULL;
        for (size_t i = 0; i < finding->places.count; i++)
            strings_add(arena, &equal->places, finding->places.items[i]);
        for (size_t i = 0; i < finding->related.count; i++)
            strings_add(arena, &equal->related, finding->related.items[i]);
    }
    FOR_EACH (Finding, finding, merged) {
        strings_sort_unique(&finding->places);
        strings_sort_unique(&finding->related);
    }
    return merged;
}
