#include "fleet/fleet.h"

#include "base/str.h"
#include "check/check.h"
#include "fleet/majority.h"

typedef struct {
    Arena *arena;
    Arena scratch; /* for one host at a time */
    Policy *policy;
    Baseline baseline;
    Fleet fleet;
    SizeGroups group_index;
} Analysis;

static void add_to_group(Analysis *analysis, Finding finding, const char *host)
{
    Arena *arena = analysis->arena;
    /* The message names the card, which would keep every host's finding apart. */
    if (analysis->fleet.has_baseline &&
        (finding.rule == RULE_DEVICE_LOST || finding.rule == RULE_DEVICE_ADDED))
        finding.message = finding.rule == RULE_DEVICE_LOST ? "a device is gone" : "a device is new";
    if (finding.rule == RULE_DRIVER_FAILED)
        finding.related = (Strings){0};
    Finding *group =
        findings_find_equal(arena, &analysis->fleet.groups, &analysis->group_index, &finding);
    if (group) {
        group->count += finding.count;
    } else {
        group = VECTOR_PUSH(arena, analysis->fleet.groups);
        *group = finding_copy(arena, &finding);
    }
    if (!group->places.count || group->places.items[group->places.count - 1] != host)
        strings_add(arena, &group->places, host);
}

static void add_outlier(Analysis *analysis, const char *host, const Findings *findings)
{
    Arena *arena = analysis->arena;
    Outlier *outlier = VECTOR_PUSH(arena, analysis->fleet.outliers);
    outlier->host = host;
    FOR_EACH (const Finding, finding, *findings) {
        Finding *copy = VECTOR_PUSH(arena, outlier->findings);
        *copy = finding_copy(arena, finding);
        for (size_t i = 0; i < finding->places.count; i++)
            strings_add(arena, &copy->places, arena_string(arena, finding->places.items[i]));
    }
}

static Findings find_drift(Analysis *analysis, const Host *host, const Report *report)
{
    Arena *scratch = &analysis->scratch;
    const HostStore *earlier = analysis->baseline.hosts;
    if (!earlier) {
        Findings findings =
            compare_with_majority(scratch, &analysis->fleet.composition, report, analysis->policy);
        if (findings.count)
            add_outlier(analysis, host->name, &findings);
        return findings;
    }
    const Host *before = analysis->baseline.is_golden ? earlier->hosts.items[0]
                                                      : host_store_find(earlier, host->name);
    if (before)
        return diff_reports(scratch, host_unpack(scratch, before), report, analysis->policy)
            .findings;
    strings_add(analysis->arena, &analysis->fleet.new_hosts, host->name);
    return (Findings){0};
}

static bool meets_requirements(Analysis *analysis, const Host *host, const Report *report)
{
    Arena *arena = analysis->arena;
    Check check = check_report(&analysis->scratch, report, analysis->policy);
    if (check.passed)
        return true;
    Shortfall *shortfall = VECTOR_PUSH(arena, analysis->fleet.shortfalls);
    shortfall->host = host->name;
    strings_add(arena, &shortfall->reasons, check_conclusion(arena, &check));
    if (check.closest)
        FOR_EACH (const Result, result, check.closest->results)
            if (result->met != ANSWER_YES)
                strings_add(
                    arena, &shortfall->reasons,
                    arena_printf(arena, "%s: found %s", result->requirement->text, result->found));
    return false;
}

static void examine(Analysis *analysis, const Host *host)
{
    Fleet *fleet = &analysis->fleet;
    const Report *report = host_unpack(&analysis->scratch, host);
    bool fails =
        policy_has_requirements(analysis->policy) && !meets_requirements(analysis, host, report);
    Findings findings = find_drift(analysis, host, report);
    FOR_EACH (const Finding, finding, findings) {
        bool is_failure = policy_fails(analysis->policy, finding);
        fails |= is_failure;
        /* Every card's memory differs a little, which is no news. */
        if (is_failure || finding->rule != RULE_WITHIN_TOLERANCE)
            add_to_group(analysis, *finding, host->name);
    }
    fleet->failing_hosts += fails;
    if (report_is_incomplete(report))
        fleet->verdict = VERDICT_INCOMPLETE;
    arena_reset(&analysis->scratch);
}

/* Lower is worse. */
static int rank_of(const Finding *finding)
{
    return finding->accepted_because ? 0 : -(int)severity_weight(finding->severity);
}

static int worst_outlier_first(const void *left, const void *right)
{
    const Outlier *a = left, *b = right;
    int by_rank = rank_of(a->findings.items) - rank_of(b->findings.items);
    return by_rank ? by_rank : str_compare(a->host, b->host);
}

static int widest_group_first(const void *left, const void *right)
{
    const Finding *a = left, *b = right;
    int keys[] = {rank_of(a) - rank_of(b), ORDER_OF(b->places.count, a->places.count),
                  str_compare(a->device, b->device), str_compare(a->message, b->message)};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i])
            return keys[i];
    return str_compare(a->places.items[0], b->places.items[0]);
}

Fleet fleet_analyse(Arena *arena, const HostStore *store, Baseline baseline, Policy *policy)
{
    Analysis analysis = {.arena = arena, .policy = policy, .baseline = baseline};
    Fleet *fleet = &analysis.fleet;
    fleet->composition = composition_of(arena, store, policy);
    fleet->has_baseline = baseline.hosts != NULL;
    for (size_t i = 0; i < store->hosts.count; i++)
        examine(&analysis, store->hosts.items[i]);
    arena_free(&analysis.scratch);

    for (size_t i = 0; baseline.hosts && !baseline.is_golden && i < baseline.hosts->hosts.count;
         i++)
        if (!host_store_find(store, baseline.hosts->hosts.items[i]->name))
            strings_add(arena, &fleet->missing_hosts, baseline.hosts->hosts.items[i]->name);
    if (fleet->failing_hosts || fleet->missing_hosts.count)
        fleet->verdict = VERDICT_FAILED;
    VECTOR_SORT(fleet->outliers, worst_outlier_first);
    VECTOR_SORT(fleet->groups, widest_group_first);
    return *fleet;
}
