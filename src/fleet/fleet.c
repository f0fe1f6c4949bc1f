/* Judges each host of a fleet, group by group. */
#include "fleet/fleet.h"
#include "base/str.h"
#include "fleet/internal.h"
#include "os/clock.h"

typedef struct {
    Arena *arena;
    Arena scratch; /* for one host at a time */
    FleetOptions options;
    Policy *policy;
    HostPairs pairs;
    LatestTimes times;
    bool filter_fits, has_compared;
    Strings hosts_without_devices; /* now and in the baseline */
    Map policy_groups_used;        /* the key NULL stands for the hosts in no group */
    Fleet *fleet;
} Analysis;

/* Hosts that are compared with each other. */
typedef struct {
    const char *title; /* "partition=a"; NULL for the whole fleet */
    Hosts hosts;
    bool is_homogeneous; /* as in Census */
} PeerGroup;
typedef VECTOR(PeerGroup) PeerGroups;

/* The state of one peer group while its hosts are judged. */
typedef struct {
    Census census; /* only without a baseline */
    UsualDifferences usual;
    HostVersions versions;
    ProblemList list;
} Peers;

/* One group for each value of the label, and one for the hosts without it. */
static PeerGroups group_by_label(Analysis *analysis, const Hosts *hosts, const char *label)
{
    Arena *arena = analysis->arena;
    Gaps *gaps = analysis->fleet->gaps;
    PeerGroups groups = {0};
    Map positions = {0};
    FOR_EACH (const Host *, host, *hosts) {
        const char *value = report_label(host_unpack(&analysis->scratch, *host), label);
        PeerGroup *group = VECTOR_GET_OR_ADD(arena, groups, &positions, text_key(value));
        if (!group->title)
            group->title = value ? arena_printf(arena, "%s=%s", label, value)
                                 : arena_printf(arena, "no %s", label);
        *VECTOR_PUSH(arena, group->hosts) = *host;
        group->is_homogeneous = value != NULL;
        if (!value)
            gaps_add_of_host(arena, gaps, GAP_LABEL_MISSING, (*host)->name);
        arena_reset(&analysis->scratch);
    }
    if (gaps->of[GAP_LABEL_MISSING].hosts.count == hosts->count)
        gaps_add(arena, gaps, GAP_LABEL_FITS_NOTHING, label);
    return groups;
}

static const char *describe_age(Arena *arena, uint32_t seconds)
{
    return seconds % SECONDS_PER_DAY == 0 ? arena_printf(arena, "%ud", seconds / SECONDS_PER_DAY)
           : seconds % SECONDS_PER_HOUR == 0
               ? arena_printf(arena, "%uh", seconds / SECONDS_PER_HOUR)
               : arena_printf(arena, "%um", seconds / SECONDS_PER_MINUTE);
}

/* An old report is a finding with --max-age. Without it, one far behind the others is a gap. */
static void judge_age(Analysis *analysis, const Record *latest, Findings *findings, Gaps *gaps)
{
    enum { MAX_LAG = 2 * SECONDS_PER_DAY, MAX_CLOCK_SKEW = SECONDS_PER_HOUR };
    Arena *scratch = &analysis->scratch;
    LatestTimes times = analysis->times;
    uint32_t max_age = analysis->options.max_age_seconds;
    int64_t last = analysis->fleet->period.last,
            present = is_misdated(times, last) ? times.median : MIN(last, times.now);
    if (max_age == 0) {
        if (latest->is_dated && present - latest->seconds > MAX_LAG)
            gaps_add(scratch, gaps, GAP_REPORT_OLD,
                     describe_time(scratch, latest->seconds, TO_DAY));
    } else if (!latest->is_dated || latest->seconds - times.now > MAX_CLOCK_SKEW) {
        gaps_add(scratch, gaps, GAP_AGE_UNKNOWN, NULL);
    } else if (times.now - latest->seconds > max_age) {
        Finding *stale =
            findings_add(scratch, findings, RULE_REPORT_STALE, MESSAGE_REPORT_STALE, &whole_host);
        stale->details[0] = describe_time(scratch, latest->seconds, TO_DAY);
        stale->details[1] = describe_age(scratch, max_age);
        stale->cause.remedy =
            "See whether the host is up, and whether its reports are still collected and gathered.";
        policy_apply(scratch, analysis->policy, findings, findings->count - 1);
        findings_sort(findings);
    }
}

/* A report that is dated in the future hides the host's real latest report, so it is a gap. */
static void judge_clock(Analysis *analysis, const Host *host, Gaps *gaps)
{
    Arena *scratch = &analysis->scratch;
    const Record *latest = host_latest(host);
    if (!latest->is_dated || !is_misdated(analysis->times, latest->seconds))
        return;
    gaps_add(scratch, gaps, GAP_REPORT_MISDATED, describe_time(scratch, latest->seconds, TO_DAY));
    if (host_count_superseded(host))
        gaps_add(
            scratch, gaps, GAP_LATEST_UNKNOWN,
            arena_printf(scratch, "%s, whose %s is from the future", host->name, latest->file));
}

static bool is_worse(const Findings *findings)
{
    SeverityCounts counts = findings_count(findings);
    return counts.of[SEVERITY_REGRESSION] || counts.of[SEVERITY_WARNING];
}

/* Returns copies that outlive the host's report. */
static HostChanges add_likely_causes(Analysis *analysis, const char *host, HostChanges changes)
{
    VECTOR_CLONE(analysis->arena, changes);
    FOR_EACH (HostChange, change, changes)
        *change =
            shared_changes_add(analysis->arena, &analysis->fleet->likely_causes, change, host);
    return changes;
}

static Findings compare_with_baseline(Analysis *analysis, const HostReports *reports, Gaps *gaps)
{
    if (!reports->earlier) {
        strings_add(analysis->arena, &analysis->fleet->new_hosts, reports->host);
        return (Findings){0};
    }
    Diff diff =
        diff_reports(&analysis->scratch, reports->earlier, reports->report, analysis->policy);
    *gaps = diff.gaps;

    /* The device filter has to match only one host of the fleet. */
    analysis->filter_fits |= !gaps->of[GAP_FILTER_FITS_NOTHING].is_present;
    gaps->of[GAP_FILTER_FITS_NOTHING].is_present = false;

    /* A host that never had a device, such as a login node, is a gap only if no host has one. */
    Gap *nothing = &gaps->of[GAP_NOTHING_COMPARED];
    analysis->has_compared |= !nothing->is_present;
    if (nothing->is_present && !report_is_incomplete(reports->earlier) &&
        !policy_covers_a_device(analysis->policy, reports->report)) {
        strings_add(analysis->arena, &analysis->hosts_without_devices, reports->host);
        nothing->is_present = false;
    }
    if (is_worse(&diff.findings))
        add_likely_causes(analysis, reports->host, diff.host_changes);
    return diff.findings;
}

/* Whether the host has only devices that the policy leaves out. One with no device at all, or with
 * a driver that aborted, may have lost one that the policy covers. */
static bool is_not_covered(const Policy *policy, const HostGroup *group, const Report *report)
{
    return !policy_filter_matches(policy, report) && report_device_count(report) &&
           !report_is_incomplete(report) && !(group && (group->count || group->requirements.count));
}

static bool meets_requirements(Analysis *analysis, const HostReports *reports,
                               const HostRequirements *required)
{
    Fleet *fleet = analysis->fleet;
    if (!required->requirements.count && !required->count)
        return true;
    Check check = check_report(&analysis->scratch, reports->report, analysis->policy);
    coverage_add_check(analysis->arena, &analysis->scratch, &fleet->census.coverage, &check);
    if (check.verdict == VERDICT_FAILED)
        *VECTOR_PUSH(analysis->arena, fleet->policy_failures) =
            policy_failure_of(analysis->arena, reports->host, &check);
    return check.verdict != VERDICT_FAILED;
}

/* Returns whether the host fails. */
static bool judge_findings(Analysis *analysis, const Host *host, const HostReports *reports,
                           const HostRequirements *required, Findings *findings, Gaps *gaps)
{
    Arena *arena = analysis->arena, *scratch = &analysis->scratch;
    Policy *policy = analysis->policy;
    map_mark(arena, &analysis->policy_groups_used, pointer_key(required->group));
    if (required->uncertain_group)
        gaps_add(scratch, gaps, GAP_GROUP_UNKNOWN, required->uncertain_group->title);

    bool is_uncovered = is_not_covered(policy, required->group, reports->report) &&
                        verdict_of(policy, findings, 0, gaps) != VERDICT_FAILED;
    size_t unmet = !is_uncovered && !meets_requirements(analysis, reports, required);
    if (is_uncovered)
        strings_add(arena, &analysis->fleet->uncovered_hosts, host->name);
    judge_age(analysis, host_latest(host), findings, gaps);
    judge_clock(analysis, host, gaps);
    if (report_is_incomplete(reports->report))
        gaps_add(scratch, gaps, GAP_REPORT_INCOMPLETE, NULL);
    return verdict_of(policy, findings, unmet, gaps) == VERDICT_FAILED;
}

static void judge_host(Analysis *analysis, Peers *peers, const Host *host)
{
    Fleet *fleet = analysis->fleet;
    Arena *arena = analysis->arena, *scratch = &analysis->scratch;
    Policy *policy = analysis->policy;
    const Host *earlier = host_pairs_earlier(&analysis->pairs, host);
    const Report *report = host_unpack(scratch, host);
    HostReports reports = {host->name, report, earlier ? host_unpack(scratch, earlier) : NULL};
    HostRequirements required = policy_host_requirements(scratch, policy, report);
    HostResult result = {.host = host};
    Gaps gaps = {0};
    policy->host = host->name;

    Findings findings = fleet->has_baseline
                            ? compare_with_baseline(analysis, &reports, &gaps)
                            : compare_with_majority(scratch, &peers->census, &peers->usual, report,
                                                    required.group, policy, &gaps);
    if (!fleet->has_baseline && is_worse(&findings))
        result.likely_causes = add_likely_causes(
            analysis, host->name, census_unusual_software(scratch, &peers->census, report));
    result.fails = judge_findings(analysis, host, &reports, &required, &findings, &gaps);

    problems_add(&peers->list, scratch, &findings, &reports);
    for (size_t i = 0; !fleet->has_baseline && i < findings.count; i++)
        *VECTOR_PUSH(arena, result.findings) = finding_copy(arena, &findings.items[i]);
    if (!fleet->has_baseline || earlier)
        host_versions_add(&peers->versions, scratch, host->name, report, reports.earlier, policy);
    gaps_add_all(arena, fleet->gaps, &gaps, host->name);
    analysis->filter_fits |= policy_filter_matches(policy, report);
    fleet->failing_hosts += result.fails;
    *VECTOR_PUSH(arena, fleet->host_results) = result;
    policy->host = NULL;
    arena_reset(scratch);
}

static void judge_group(Analysis *analysis, const PeerGroup *group)
{
    Fleet *fleet = analysis->fleet;
    Arena own = {0};
    Peers peers = {
        .versions = {&own, .has_baseline = fleet->has_baseline},
        .list = {analysis->arena, group->title, .has_many_hosts = fleet->census.hosts > 1}};
    if (!fleet->has_baseline) {
        peers.census = group->title
                           ? census_of(&own, &group->hosts, group->is_homogeneous, analysis->policy)
                           : fleet->census;
        peers.usual = usual_differences_of(&own, &peers.census, &group->hosts, analysis->policy);
        if (group->title && group->hosts.count == 1)
            gaps_add_of_host(analysis->arena, fleet->gaps, GAP_NO_PEERS,
                             group->hosts.items[0]->name);
    }
    FOR_EACH (const Host *const, host, group->hosts)
        judge_host(analysis, &peers, *host);

    FOR_EACH (Problem *, each, peers.list.problems) {
        Problem *problem = *VECTOR_PUSH(analysis->arena, fleet->problems) = *each;
        if (problem->finding.severity != SEVERITY_INFO &&
            problem->finding.rule != RULE_REPORT_STALE)
            problem->follows = attribute_finding(analysis->arena, &peers.versions,
                                                 &problem->finding, &problem->hosts);
    }
    arena_free(&own);
}

static int weight_of(const HostResult *result)
{
    return result->findings.count ? (int)finding_weight(result->findings.items) : -1;
}

static int worst_first(const void *left, const void *right)
{
    const HostResult *a = left, *b = right;
    return FIRST_DIFFERENCE(weight_of(b) - weight_of(a), str_compare(a->host->name, b->host->name));
}

static int most_hosts_first(const void *left, const void *right)
{
    const SharedChange *a = left, *b = right;
    return FIRST_DIFFERENCE(ORDER_OF(b->hosts.count, a->hosts.count),
                            str_compare(a->change.name, b->change.name),
                            str_compare(a->change.before, b->change.before),
                            str_compare(a->change.after, b->change.after));
}

static int by_host(const void *left, const void *right)
{
    return str_compare(((const PolicyFailure *)left)->host, ((const PolicyFailure *)right)->host);
}

static void note_fleet_gaps(const Analysis *analysis, const ReportStore *store)
{
    Arena *arena = analysis->arena;
    Gaps *gaps = analysis->fleet->gaps;
    if (!analysis->filter_fits)
        gaps_add(arena, gaps, GAP_FILTER_FITS_NOTHING, NULL);
    FOR_EACH (const char *, host, analysis->hosts_without_devices)
        if (!analysis->has_compared)
            gaps_add_of_host(arena, gaps, GAP_NOTHING_COMPARED, *host);
    gaps_add_store(arena, gaps, store, "");
    if (analysis->options.baseline)
        gaps_add_store(arena, gaps, analysis->options.baseline, " of the baseline");

    /* A typo in a group of the policy lets its hosts fall through to the top level. */
    const Map *used = &analysis->policy_groups_used;
    FOR_EACH (const HostGroup, group, analysis->policy->groups)
        if (!map_get(used, pointer_key(group)))
            gaps_add(arena, gaps,
                     map_get(used, pointer_key(NULL)) ? GAP_GROUP_MISSED : GAP_GROUP_UNUSED,
                     group->title);
}

static Period period_of(const ReportStore *store)
{
    Period period = {0};
    FOR_EACH (const Host *const, host, store->hosts)
        period_add(&period, host_latest(*host));
    return period;
}

const Fleet *fleet_analyse(Arena *arena, const ReportStore *store, FleetOptions options,
                           Policy *policy, Gaps *gaps)
{
    Fleet *fleet = ARENA_NEW(arena, Fleet);
    *fleet = (Fleet){.census = census_of(arena, &store->hosts, false, policy),
                     .has_baseline = options.baseline,
                     .period = period_of(store),
                     .superseded_reports = store_count_superseded(store),
                     .gaps = gaps};
    Analysis analysis = {.arena = arena,
                         .options = options,
                         .policy = policy,
                         .times = store_latest_times(store, options.now),
                         .fleet = fleet};
    if (options.baseline) {
        analysis.pairs = pair_hosts(arena, store, options.baseline, options.is_golden);
        fleet->missing_hosts = analysis.pairs.missing;
        fleet->baseline_period = period_of(options.baseline);
    }
    PeerGroups groups = options.group_by
                            ? group_by_label(&analysis, &store->hosts, options.group_by)
                            : (PeerGroups){&(PeerGroup){.hosts = store->hosts}, .count = 1};
    FOR_EACH (const PeerGroup, group, groups)
        judge_group(&analysis, group);
    arena_free(&analysis.scratch);

    note_fleet_gaps(&analysis, store);
    fleet->verdict =
        verdict_of(NULL, &(Findings){0}, fleet->failing_hosts + fleet->missing_hosts.count, gaps);
    strings_sort_unique(&fleet->new_hosts);
    strings_sort_unique(&fleet->uncovered_hosts);
    VECTOR_SORT(fleet->host_results, worst_first);
    VECTOR_SORT(fleet->likely_causes.all, most_hosts_first);
    VECTOR_SORT(fleet->policy_failures, by_host);
    problems_sort(&fleet->problems);
    return fleet;
}

Verdict fleet_verdict(const Fleet *fleet)
{
    return fleet->verdict;
}
