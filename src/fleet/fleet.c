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
    HostPairs pairs; /* with a baseline */
    Window window;   /* with --since */
    LatestTimes times;
    bool filter_fits, had_device; /* on any host, the second in its earlier report */
    Map policy_groups_used;       /* the key NULL stands for the hosts in no group */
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
    Peers peers;
    HostVersions versions;
    ProblemList list;
} GroupState;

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
    if (hosts->count && gaps->of[GAP_LABEL_MISSING].hosts.count == hosts->count)
        gaps_add(arena, gaps, GAP_LABEL_FITS_NOTHING, label);
    return groups;
}

static const char *describe_limit(Arena *arena, uint32_t seconds)
{
    if (seconds % SECONDS_PER_DAY == 0)
        return describe_count(arena, seconds / SECONDS_PER_DAY, "day");
    return seconds % SECONDS_PER_HOUR == 0
               ? describe_count(arena, seconds / SECONDS_PER_HOUR, "hour")
               : describe_count(arena, seconds / SECONDS_PER_MINUTE, "minute");
}

/* With --since, a report is newly stale if it passed the limit in that time. */
static void add_stale_report(const Analysis *analysis, Assessment *assessment)
{
    Arena *arena = assessment->arena;
    uint32_t max_age = analysis->options.max_age_seconds;
    int64_t taken = host_latest(assessment->host)->seconds;
    Findings own = {0};
    Finding *stale =
        findings_add(arena, &own, RULE_REPORT_STALE, MESSAGE_REPORT_STALE, &whole_host);
    stale->details[0] = describe_time(arena, taken, TO_DAY);
    stale->details[1] = describe_limit(arena, max_age);
    stale->cause.remedy =
        "See whether the host is up, and whether its reports are still collected and gathered.";
    policy_apply(arena, analysis->policy, &own, 0);
    Status status = analysis->options.reference != AGAINST_PAST  ? STATUS_NONE
                    : taken + max_age >= analysis->options.since ? STATUS_NEW
                                                                 : STATUS_OPEN;
    *VECTOR_PUSH(arena, assessment->findings) =
        (HostFinding){*own.items, .status = status, taken + max_age, NO_TIME,
                      .is_among_peers = analysis->options.reference == AGAINST_PEERS};
}

/* An old report is a finding with --max-age. Without it, one far behind the others is a gap, unless
 * its host is counted as silent. */
static void judge_age(const Analysis *analysis, Assessment *assessment)
{
    enum { MAX_LAG = 2 * SECONDS_PER_DAY, MAX_CLOCK_SKEW = SECONDS_PER_HOUR };
    Arena *arena = assessment->arena;
    const Record *latest = host_latest(assessment->host);
    LatestTimes times = analysis->times;
    uint32_t max_age = analysis->options.max_age_seconds;
    int64_t last = analysis->fleet->period.last,
            present = is_misdated(times, last) ? times.median : MIN(last, times.now);
    if (max_age == 0) {
        if (latest->is_dated && present - latest->seconds > MAX_LAG &&
            analysis->options.reference != AGAINST_PAST)
            gaps_add(arena, &assessment->gaps, GAP_REPORT_OLD,
                     describe_time(arena, latest->seconds, TO_DAY));
    } else if (!latest->is_dated || latest->seconds - times.now > MAX_CLOCK_SKEW) {
        gaps_add(arena, &assessment->gaps, GAP_AGE_UNKNOWN, NULL);
    } else if (times.now - latest->seconds > max_age) {
        add_stale_report(analysis, assessment);
    }
}

/* A report that is dated in the future hides the host's real latest report, so it is a gap. */
static void judge_clock(const Analysis *analysis, Assessment *assessment)
{
    Arena *arena = assessment->arena;
    const Host *host = assessment->host;
    const Record *latest = host_latest(host);
    if (!latest->is_dated || !is_misdated(analysis->times, latest->seconds))
        return;
    gaps_add(arena, &assessment->gaps, GAP_REPORT_MISDATED,
             describe_time(arena, latest->seconds, TO_DAY));
    if (host->records.count > 1)
        gaps_add(arena, &assessment->gaps, GAP_LATEST_UNKNOWN,
                 arena_printf(arena, "%s, whose %s is from the future", host->name, latest->file));
}

/* Whether the host has only devices that the policy leaves out. One with no device at all, or with
 * a driver that aborted, may have lost one that the policy covers. */
static bool is_not_covered(const Policy *policy, const HostGroup *group, const Report *report)
{
    return !policy_filter_matches(policy, report) && report_device_count(report) &&
           !report_is_incomplete(report) && !(group && (group->count || group->requirements.count));
}

static bool meets_requirements(Analysis *analysis, Assessment *assessment,
                               const HostRequirements *required)
{
    Fleet *fleet = analysis->fleet;
    if (!required->requirements.count && !required->count && !analysis->policy->kernels.count)
        return true;
    policy_require_recorded(assessment->arena, analysis->policy, assessment->report,
                            &assessment->gaps, VERDICT_PASSED);
    Check check = check_report(assessment->arena, assessment->report, analysis->policy);
    coverage_add_check(analysis->arena, assessment->arena, &fleet->census.coverage, &check);
    if (check.verdict == VERDICT_FAILED)
        *VECTOR_PUSH(analysis->arena, fleet->policy_failures) =
            policy_failure_of(analysis->arena, assessment->host->name, &check);
    return check.verdict != VERDICT_FAILED;
}

static bool has_failing_finding(const Assessment *assessment, const Policy *policy)
{
    FOR_EACH (const HostFinding, own, assessment->findings)
        if (status_may_fail(own->status) && policy_fails(policy, &own->finding))
            return true;
    return false;
}

/* Returns whether the host fails the policy's requirements. */
static bool judge_requirements(Analysis *analysis, Assessment *assessment)
{
    Arena *arena = analysis->arena;
    const Policy *policy = analysis->policy;
    HostRequirements required =
        policy_host_requirements(assessment->arena, policy, assessment->report);
    map_mark(arena, &analysis->policy_groups_used, pointer_key(required.group));
    if (required.uncertain_group)
        gaps_add(assessment->arena, &assessment->gaps, GAP_GROUP_UNKNOWN,
                 required.uncertain_group->title);
    if (is_not_covered(policy, required.group, assessment->report) &&
        !has_failing_finding(assessment, policy)) {
        strings_add(arena, &analysis->fleet->uncovered_hosts, assessment->host->name);
        return false;
    }
    return !meets_requirements(analysis, assessment, &required);
}

static void compare_host(Analysis *analysis, Peers *peers, Assessment *assessment)
{
    switch (analysis->options.reference) {
    case AGAINST_PEERS:
        judge_against_peers(assessment, peers);
        break;
    case AGAINST_BASELINE:
        judge_against_baseline(assessment, peers,
                               host_pairs_earlier(&analysis->pairs, assessment->host));
        break;
    case AGAINST_PAST:
        judge_against_past(assessment, &analysis->window, analysis->policy);
        break;
    }
    /* The device filter has to match only one host of the fleet. */
    analysis->filter_fits |=
        policy_filter_matches(analysis->policy, assessment->report) ||
        (assessment->earlier && policy_filter_matches(analysis->policy, assessment->earlier));
    analysis->had_device |=
        assessment->earlier && policy_covers_a_device(analysis->policy, assessment->earlier);
    gaps_remove(&assessment->gaps, GAP_FILTER_FITS_NOTHING);
    gaps_remove(&assessment->gaps, GAP_REPORT_INCOMPLETE);
    gaps_add_other_drivers(assessment->arena, &assessment->gaps, assessment->report);
    if (report_is_incomplete(assessment->report) && !has_only_known_failures(assessment))
        gaps_add(assessment->arena, &assessment->gaps, GAP_REPORT_INCOMPLETE, NULL);
}

/* Copies what must outlive the host's report. */
static void keep_result(Analysis *analysis, const Assessment *assessment, bool fails)
{
    Arena *arena = analysis->arena;
    Fleet *fleet = analysis->fleet;
    const Host *host = assessment->host;
    HostResult result = {host, .fails = fails};
    FOR_EACH (const HostFinding, own, assessment->findings) {
        bool is_outlier = own->is_among_peers && own->status != STATUS_RESOLVED;
        if (is_outlier)
            *VECTOR_PUSH(arena, result.findings) = finding_copy(arena, &own->finding);
        FOR_EACH (const HostChange, change, own->context) {
            if (!status_may_fail(own->status))
                break;
            HostChange kept = shared_changes_add(arena, &fleet->likely_causes, change, host->name);
            if (is_outlier)
                host_changes_add(arena, &result.likely_causes, kept);
        }
    }
    findings_sort(&result.findings);
    *VECTOR_PUSH(arena, fleet->host_results) = result;
    fleet->failing_hosts += fails;
    if (assessment->is_new_host)
        strings_add(arena, &fleet->new_hosts, host->name);
    gaps_add_all(arena, fleet->gaps, &assessment->gaps, host->name);
}

static void judge_host(Analysis *analysis, GroupState *group, const Host *host)
{
    Arena *scratch = &analysis->scratch;
    Policy *policy = analysis->policy;
    Assessment assessment = {scratch, host, .report = host_unpack(scratch, host)};
    policy->host = host_latest(host)->name;

    compare_host(analysis, &group->peers, &assessment);
    bool fails_requirements = judge_requirements(analysis, &assessment);
    judge_age(analysis, &assessment);
    judge_clock(analysis, &assessment);

    problems_add(&group->list, &assessment);
    if (assessment.earlier || analysis->options.reference == AGAINST_PEERS)
        host_versions_add(&group->versions, scratch, host->name, assessment.report,
                          assessment.earlier, policy);
    keep_result(analysis, &assessment,
                fails_requirements || has_failing_finding(&assessment, policy));
    policy->host = NULL;
    arena_reset(scratch);
}

static void judge_group(Analysis *analysis, const PeerGroup *group)
{
    Fleet *fleet = analysis->fleet;
    FleetReference reference = analysis->options.reference;
    Arena own = {0};
    GroupState state = {{&own, analysis->policy, group->hosts, group->is_homogeneous,
                         .is_for_new_hosts = reference != AGAINST_PEERS},
                        {&own, .has_baseline = reference != AGAINST_PEERS},
                        {analysis->arena, group->title, .has_many_hosts = fleet->census.hosts > 1}};
    if (reference == AGAINST_PAST)
        judge_arrivals(&analysis->window, &state.peers);
    else if (reference == AGAINST_BASELINE)
        state.peers.hosts = baseline_peers(&own, &analysis->pairs, &group->hosts, analysis->policy);
    else if (!group->title)
        state.peers.census = &fleet->census;
    if (reference == AGAINST_PEERS && group->title && group->hosts.count == 1)
        gaps_add_of_host(analysis->arena, fleet->gaps, GAP_NO_PEERS, group->hosts.items[0]->name);

    FOR_EACH (const Host *const, host, group->hosts)
        judge_host(analysis, &state, *host);
    if (reference == AGAINST_PEERS && analysis->policy->groups.count == 0)
        note_differing_counts(analysis->arena, state.peers.census, fleet->gaps);
    problems_explain(&state.list, &state.versions);
    FOR_EACH (Problem *const, problem, state.list.problems)
        *VECTOR_PUSH(analysis->arena, fleet->problems) = *problem;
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

static int by_host(const void *left, const void *right)
{
    return str_compare(((const PolicyFailure *)left)->host, ((const PolicyFailure *)right)->host);
}

static size_t count_absent(const Hosts *hosts, int64_t since)
{
    size_t count = 0;
    FOR_EACH (const Host *const, host, *hosts)
        count += !is_since(host_latest(*host), since);
    return count;
}

static void note_fleet_gaps(const Analysis *analysis, const Hosts *hosts)
{
    Arena *arena = analysis->arena;
    const Fleet *fleet = analysis->fleet;
    Gaps *gaps = fleet->gaps;
    if (hosts->count && !analysis->filter_fits)
        gaps_add(arena, gaps, GAP_FILTER_FITS_NOTHING, NULL);
    else if (fleet->census.devices == 0 && fleet->reference != AGAINST_BASELINE)
        gaps_add(arena, gaps, GAP_NO_DEVICE_AT_ALL, NULL);
    else if (fleet->census.devices == 0 && !analysis->had_device)
        gaps_add(arena, gaps, GAP_NOTHING_COMPARED, NULL);
    gaps_add_name_clashes(arena, gaps, hosts);
    if (fleet->reference != AGAINST_PAST)
        gaps_add_superseded(arena, gaps, hosts, "");
    else if (quorum_reached(MORE_THAN_HALF, count_absent(hosts, fleet->since), hosts->count))
        gaps_add(arena, gaps, GAP_MOST_HOSTS_SILENT, NULL);
    if (fleet->reference == AGAINST_BASELINE) {
        Hosts baseline =
            hosts_in_service(arena, analysis->policy, &analysis->options.baseline->hosts);
        gaps_add_superseded(arena, gaps, &baseline, " of the baseline");
    }

    /* A typo in a group of the policy lets its hosts fall through to the top level. */
    const Map *used = &analysis->policy_groups_used;
    FOR_EACH (const HostGroup, group, analysis->policy->groups)
        if (!map_get(used, pointer_key(group)))
            gaps_add(arena, gaps,
                     map_get(used, pointer_key(NULL)) ? GAP_GROUP_MISSED : GAP_GROUP_UNUSED,
                     group->title);
}

/* Notes which hosts are retired, renamed or silent, and when their latest reports were taken. */
static void note_host_states(Analysis *analysis, const Hosts *all)
{
    Arena *arena = analysis->arena;
    Fleet *fleet = analysis->fleet;
    FOR_EACH (const Host *const, each, *all) {
        const Host *host = *each;
        const Record *latest = host_latest(host),
                     *earlier = host_pairs_earlier(&analysis->pairs, host);
        renames_add(arena, &fleet->renames, host);
        if (earlier && !str_equal(earlier->name, latest->name) &&
            is_same_machine(earlier->identity, latest->identity))
            *VECTOR_PUSH(arena, fleet->renames) = (Rename){earlier->name, latest->name};
        if (host_is_retired(analysis->policy, host)) {
            strings_add(arena, &fleet->retired_hosts, host->name);
            if (fleet->reference == AGAINST_PAST && !host->is_replaced &&
                is_since(latest, fleet->since))
                gaps_add_of_host(arena, fleet->gaps, GAP_RETIRED_HOST_REPORTS, host->name);
            continue;
        }
        period_add(&fleet->period, latest);
        if (fleet->reference == AGAINST_PAST && window_lacks_host(&analysis->window, host))
            *VECTOR_PUSH(arena, fleet->silent_hosts) = host;
    }
    strings_append(arena, &fleet->retired_hosts, &analysis->pairs.retired);
    fleet->missing_hosts = analysis->pairs.missing;
    fleet->baseline_period = analysis->pairs.period;
}

static void sort_results(Fleet *fleet)
{
    strings_sort_unique(&fleet->new_hosts);
    strings_sort_unique(&fleet->retired_hosts);
    strings_sort_unique(&fleet->uncovered_hosts);
    VECTOR_SORT(fleet->host_results, worst_first);
    VECTOR_SORT(fleet->policy_failures, by_host);
    shared_changes_sort(&fleet->likely_causes);
    problems_sort(&fleet->problems);
}

const Fleet *fleet_analyse(Arena *arena, const ReportStore *store, FleetOptions options,
                           Policy *policy, Gaps *gaps)
{
    Hosts hosts = hosts_in_service(arena, policy, &store->hosts);
    Fleet *fleet = ARENA_NEW(arena, Fleet);
    *fleet = (Fleet){census_of(arena, &hosts, false, policy), options.reference, options.since,
                     options.now, .gaps = gaps};
    Analysis analysis = {arena, .options = options, .policy = policy,
                         .times = hosts_latest_times(&hosts, options.now), .fleet = fleet};
    if (options.reference == AGAINST_PAST)
        analysis.window = window_of(arena, store, &hosts, options, policy, gaps);
    else
        fleet->superseded_reports = hosts_count_superseded(&hosts);
    if (options.reference == AGAINST_BASELINE)
        analysis.pairs = pair_hosts(arena, &store->hosts, options, policy, gaps);
    note_host_states(&analysis, &store->hosts);

    PeerGroups groups = options.group_by ? group_by_label(&analysis, &hosts, options.group_by)
                                         : (PeerGroups){&(PeerGroup){.hosts = hosts}, .count = 1};
    FOR_EACH (const PeerGroup, group, groups)
        judge_group(&analysis, group);
    arena_free(&analysis.scratch);

    note_fleet_gaps(&analysis, &hosts);
    fleet->verdict =
        verdict_of(NULL, &(Findings){0}, fleet->failing_hosts + fleet->missing_hosts.count, gaps);
    sort_results(fleet);
    return fleet;
}

Verdict fleet_verdict(const Fleet *fleet)
{
    return fleet->verdict;
}
