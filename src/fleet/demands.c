#include "fleet/demands.h"

#include "base/hash.h"
#include "base/str.h"

/* A host with no device at all, or with a driver that broke off, may have lost one that matters. */
bool is_not_covered(const Policy *policy, const HostRequirements *required, const Report *report)
{
    const HostGroup *group = required->group;
    return !policy_fits_report(policy, report) && report_device_count(report) &&
           !report_is_incomplete(report) && !(group && (group->count || group->requirements.count));
}

HostRequirements requirements_for_host(Arena *arena, Arena *scratch,
                                       RequirementResults *requirement_results,
                                       const Policy *policy, const Report *report, Gaps *gaps)
{
    HostRequirements required = policy_host_requirements(scratch, policy, report);
    if (required.uncertain_group)
        gaps_add(scratch, gaps, GAP_GROUP_UNKNOWN, required.uncertain_group->title);
    map_mark(arena, &requirement_results->groups_used, hash_number(0, (uintptr_t)required.group));
    requirement_results->ungrouped_hosts += !required.group;
    return required;
}

bool requirement_results_add(Arena *arena, RequirementResults *requirement_results,
                             const char *host, const Check *check)
{
    if (check->verdict != VERDICT_FAILED)
        return true;
    Shortfall *shortfall = VECTOR_PUSH(arena, requirement_results->shortfalls);
    *shortfall = (Shortfall){.host = host, .group = check->required.group};
    strings_add(arena, &shortfall->reasons, check_conclusion(arena, check));
    shortfall->kind = hash_string((uintptr_t)shortfall->group, shortfall->reasons.items[0]);
    if (!check->closest)
        return false;
    FOR_EACH (const RequirementResult, result, check->closest->results) {
        if (result->met == ANSWER_YES)
            continue;
        strings_add(arena, &shortfall->reasons,
                    arena_printf(arena, "%s: found %s", result->requirement->text, result->found));
        shortfall->kind = hash_string(shortfall->kind + result->met, result->requirement->text);
    }
    return false;
}

static int by_host(const void *left, const void *right)
{
    return str_compare(((const Shortfall *)left)->host, ((const Shortfall *)right)->host);
}

void requirement_results_finish(Arena *arena, RequirementResults *requirement_results,
                                const Policy *policy, Gaps *gaps)
{
    /* A slip of the hand in a group lets its hosts fall through to the top level. */
    GapKind kind = requirement_results->ungrouped_hosts ? GAP_GROUP_MISSED : GAP_GROUP_UNUSED;
    FOR_EACH (const HostGroup, group, policy->groups)
        if (!map_get(&requirement_results->groups_used, hash_number(0, (uintptr_t)group)))
            gaps_add(arena, gaps, kind, group->title);
    VECTOR_SORT(requirement_results->shortfalls, by_host);
}
