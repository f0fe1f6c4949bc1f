#include "fleet/fleet.h"

#include "base/hash.h"
#include "base/str.h"
#include "check/check.h"
#include "diff/diff.h"
#include "fleet/majority.h"

typedef struct {
    Arena *arena;
    Arena scratch; /* for one host at a time */
    Policy *policy;
    UsualDifferences usual;
    bool filter_fits;
    Fleet fleet;
    SizeGroups group_index;
    Map likely_causes;
} Analysis;

#define CAUSES_DIFFER "it differs from host to host; on "

static void add_to_group(Analysis *analysis, Finding finding, const char *host)
{
    Arena *arena = analysis->arena;
    /* Naming the card would keep every host's finding apart. */
    bool has_many = analysis->fleet.composition.hosts > 1;
    if (has_many && analysis->fleet.has_baseline && finding.device &&
        (finding.rule == RULE_DEVICE_LOST || finding.rule == RULE_DEVICE_ADDED))
        finding.message = finding.rule == RULE_DEVICE_LOST ? "a device is gone" : "a device is new";
    if (has_many && finding.rule == RULE_DRIVER_FAILED)
        finding.related = (Strings){0};
    /* So would a compiler's log, with its temporary files. */
    Finding key = finding;
    if (finding.rule == RULE_PROBE_FAILED)
        key.cause = NULL;
    Finding *group =
        findings_find_equal(arena, &analysis->fleet.groups, &analysis->group_index, &key);
    if (group) {
        if (!str_equal(group->cause, finding.cause) && !str_starts(group->cause, CAUSES_DIFFER))
            group->cause =
                arena_printf(arena, CAUSES_DIFFER "%s, %s", group->places.items[0], group->cause);
        group->count += finding.count;
    } else {
        group = VECTOR_PUSH(arena, analysis->fleet.groups);
        *group = finding_copy(arena, &finding);
    }
    if (!group->places.count || group->places.items[group->places.count - 1] != host)
        strings_add(arena, &group->places, host);
}

static bool is_worse(const Findings *findings)
{
    SeverityCounts counts = findings_count(findings);
    return counts.of[SEVERITY_REGRESSION] || counts.of[SEVERITY_WARNING];
}

/* Returns copies that outlive the host's report. */
static HostChanges add_likely_causes(Analysis *analysis, const char *host, HostChanges changes)
{
    Arena *arena = analysis->arena;
    HostChanges copies = {0};
    FOR_EACH (const HostChange, change, changes) {
        uint64_t key =
            hash_string(hash_string(hash_string(0, change->name), change->before), change->after);
        LikelyCause *cause = map_obtain(arena, &analysis->likely_causes, key, sizeof *cause);
        if (cause->hosts.count == 0) {
            cause->change =
                (HostChange){arena_string(arena, change->name), arena_string(arena, change->before),
                             arena_string(arena, change->after)};
            *VECTOR_PUSH(arena, analysis->fleet.likely_causes) = cause;
        }
        strings_add(arena, &cause->hosts, host);
        *VECTOR_PUSH(arena, copies) = cause->change;
    }
    return copies;
}

static void add_outlier(Analysis *analysis, const char *host, const Report *report,
                        const Findings *findings)
{
    Arena *arena = analysis->arena;
    Outlier *outlier = VECTOR_PUSH(arena, analysis->fleet.outliers);
    outlier->host = host;
    if (is_worse(findings))
        outlier->likely_causes =
            add_likely_causes(analysis, host,
                              find_unusual_software(&analysis->scratch,
                                                    &analysis->fleet.composition.software, report));
    FOR_EACH (const Finding, finding, *findings) {
        Finding *copy = VECTOR_PUSH(arena, outlier->findings);
        *copy = finding_copy(arena, finding);
        for (size_t i = 0; i < finding->places.count; i++)
            strings_add(arena, &copy->places, arena_string(arena, finding->places.items[i]));
    }
}

static Findings compare_with_baseline(Analysis *analysis, const Host *host, const Host *earlier,
                                      const Report *report, Gaps *gaps)
{
    Arena *scratch = &analysis->scratch;
    if (!earlier) {
        strings_add(analysis->arena, &analysis->fleet.new_hosts, host->name);
        return (Findings){0};
    }
    Diff diff = diff_reports(scratch, host_unpack(scratch, earlier), report, analysis->policy);
    *gaps = diff.gaps;
    /* The filter need fit only one host of the fleet. */
    analysis->filter_fits |= !gaps->of[GAP_FILTER_FITS_NOTHING].is_there;
    gaps->of[GAP_FILTER_FITS_NOTHING].is_there = false;
    if (is_worse(&diff.findings))
        add_likely_causes(analysis, host->name, diff.host_changes);
    return diff.findings;
}

static bool meets_requirements(Analysis *analysis, const Host *host, const Report *report)
{
    Arena *arena = analysis->arena;
    Check check = check_report(&analysis->scratch, report, analysis->policy);
    if (check.verdict == VERDICT_PASSED)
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

static void examine(Analysis *analysis, const Host *host, const Host *earlier)
{
    Fleet *fleet = &analysis->fleet;
    Arena *scratch = &analysis->scratch;
    Policy *policy = analysis->policy;
    const Report *report = host_unpack(scratch, host);
    Gaps gaps = {0};
    size_t unmet = policy_has_requirements(policy) && !meets_requirements(analysis, host, report);
    Findings findings = fleet->has_baseline
                            ? compare_with_baseline(analysis, host, earlier, report, &gaps)
                            : compare_with_majority(scratch, &fleet->composition, &analysis->usual,
                                                    report, policy, &gaps);
    if (!fleet->has_baseline && findings.count)
        add_outlier(analysis, host->name, report, &findings);
    FOR_EACH (const Finding, finding, findings)
        add_to_group(analysis, *finding, host->name);
    if (report_is_incomplete(report))
        gaps_add(scratch, &gaps, GAP_REPORT_INCOMPLETE, NULL);
    gaps_add_host(analysis->arena, &fleet->gaps, &gaps, host->name);
    analysis->filter_fits |= policy_fits_report(policy, report);
    fleet->failing_hosts += verdict_of(policy, &findings, unmet, &gaps) == VERDICT_FAILED;
    arena_reset(scratch);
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

static int widest_cause_first(const void *left, const void *right)
{
    const LikelyCause *a = *(const LikelyCause *const *)left,
                      *b = *(const LikelyCause *const *)right;
    int keys[] = {ORDER_OF(b->hosts.count, a->hosts.count),
                  str_compare(a->change.name, b->change.name),
                  str_compare(a->change.before, b->change.before)};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i])
            return keys[i];
    return str_compare(a->change.after, b->change.after);
}

Fleet fleet_analyse(Arena *arena, const HostStore *store, Baseline baseline, Policy *policy,
                    Gaps gaps)
{
    Analysis analysis = {.arena = arena, .policy = policy, .fleet = {.gaps = gaps}};
    Fleet *fleet = &analysis.fleet;
    HostPairs pairs = {0};
    fleet->composition = composition_of(arena, store, policy);
    fleet->has_baseline = baseline.hosts != NULL;
    if (fleet->has_baseline)
        pairs = pair_hosts(arena, store, baseline);
    else
        analysis.usual = usual_differences_of(arena, &fleet->composition, store, policy);
    for (size_t i = 0; i < store->hosts.count; i++)
        examine(&analysis, store->hosts.items[i], pairs.earlier ? pairs.earlier[i] : NULL);
    arena_free(&analysis.scratch);

    if (!analysis.filter_fits)
        gaps_add(arena, &fleet->gaps, GAP_FILTER_FITS_NOTHING, NULL);
    gaps_add_store(arena, &fleet->gaps, store, "");
    if (fleet->has_baseline)
        gaps_add_store(arena, &fleet->gaps, baseline.hosts, " of the baseline");
    fleet->superseded_reports = host_store_superseded(store);
    fleet->missing_hosts = pairs.missing;
    fleet->verdict = verdict_of(policy, &fleet->groups,
                                fleet->shortfalls.count + pairs.missing.count, &fleet->gaps);
    VECTOR_SORT(fleet->outliers, worst_outlier_first);
    VECTOR_SORT(fleet->groups, widest_group_first);
    VECTOR_SORT(fleet->likely_causes, widest_cause_first);
    return *fleet;
}
