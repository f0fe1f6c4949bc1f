/* Judges each host of a fleet, group by group. */
#include "base/str.h"
#include "fleet/internal.h"
#include "os/clock.h"

/* Which hosts are held against each other. The groups live in the arena. */

typedef struct {
    const char *title; /* "partition=a"; NULL for the whole fleet */
    Hosts hosts;
    bool are_alike; /* they share a label, so the user has said that they are */
} PeerGroup;
typedef VECTOR(PeerGroup *) PeerGroups;

/* One group for each value of the label, and one for the hosts without it. Adds the gaps. */
static PeerGroups group_by_label(Arena *arena, const Hosts *hosts, const char *label, Gaps *gaps)
{
    PeerGroups groups = {0};
    Map by_value = {0};
    Arena scratch = {0};
    for (size_t i = 0; i < hosts->count; i++) {
        const char *value = report_label(host_unpack(&scratch, hosts->items[i]), label);
        PeerGroup *group = map_get_or_add(arena, &by_value, text_key(value), sizeof *group);
        if (!group->title) {
            group->title = value ? arena_printf(arena, "%s=%s", label, value)
                                 : arena_printf(arena, "no %s", label);
            *VECTOR_PUSH(arena, groups) = group;
        }
        *VECTOR_PUSH(arena, group->hosts) = hosts->items[i];
        group->are_alike = value != NULL;
        if (!value)
            gaps_add_of_host(arena, gaps, GAP_LABEL_MISSING, hosts->items[i]->name);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    if (gaps->of[GAP_LABEL_MISSING].hosts.count == hosts->count)
        gaps_add(arena, gaps, GAP_LABEL_FITS_NOTHING, label);
    return groups;
}

static int earliest_first(const void *left, const void *right)
{
    return str_compare(*(const char *const *)left, *(const char *const *)right);
}

static Period period_of(const HostStore *store)
{
    Arena scratch = {0};
    Strings times = {0};
    for (size_t i = 0; i < store->hosts.count; i++)
        if (store->hosts.items[i]->collected_at)
            strings_add(&scratch, &times, store->hosts.items[i]->collected_at);
    VECTOR_SORT(times, earliest_first);
    Period period = {.undated = store->hosts.count - times.count};
    if (times.count) {
        period.oldest = times.items[0];
        period.median = times.items[(times.count - 1) / 2];
        period.newest = times.items[times.count - 1];
    }
    arena_free(&scratch);
    return period;
}

static const char *to_the_minute(Arena *arena, const char *time)
{
    return arena_printf(arena, "%.*s %.5s", DATE_LENGTH, time, time + DATE_LENGTH + 1);
}

const char *period_describe(Arena *arena, Period period)
{
    if (!period.newest)
        return "at unknown times";
    const char *from = to_the_minute(arena, period.oldest),
               *to = to_the_minute(arena, period.newest);
    const char *rest =
        period.undated ? arena_printf(arena, ", and %zu at an unknown time", period.undated) : "";
    return str_equal(from, to) ? arena_printf(arena, "at %s UTC%s", to, rest)
                               : arena_printf(arena, "from %s to %s UTC%s", from, to, rest);
}

static const char *describe_limit(Arena *arena, uint32_t seconds)
{
    return seconds % SECONDS_PER_DAY == 0 ? arena_printf(arena, "%ud", seconds / SECONDS_PER_DAY)
           : seconds % SECONDS_PER_HOUR == 0
               ? arena_printf(arena, "%uh", seconds / SECONDS_PER_HOUR)
               : arena_printf(arena, "%um", seconds / SECONDS_PER_MINUTE);
}

/* Adds a finding if the report is too old. Without a limit, one that lags is only noted. */
static void judge_age(Arena *arena, const Report *report, AgeLimit limit, Period fleet,
                      Findings *findings, Gaps *gaps)
{
    enum { USUAL_LAG = 2 * SECONDS_PER_DAY, USUAL_CLOCK_ERROR = SECONDS_PER_HOUR };
    int64_t taken, newest, median;
    bool is_dated = report->collected_at && timestamp_parse(report->collected_at, &taken);
    if (limit.max_age_seconds == 0) {
        if (is_dated && timestamp_parse(fleet.newest, &newest) &&
            timestamp_parse(fleet.median, &median) &&
            (is_misdated(newest, median, limit.now) ? median : MIN(newest, limit.now)) - taken >
                USUAL_LAG)
            gaps_add(arena, gaps, GAP_REPORT_OLD,
                     arena_substring(arena, report->collected_at, DATE_LENGTH));
    } else if (!is_dated || taken - limit.now > USUAL_CLOCK_ERROR) {
        gaps_add(arena, gaps, GAP_AGE_UNKNOWN, NULL);
    } else if (limit.now - taken > limit.max_age_seconds) {
        Finding *stale = findings_add(
            arena, findings, RULE_REPORT_STALE, "the latest report is from %.*s, and older than %s",
            DATE_LENGTH, report->collected_at, describe_limit(arena, limit.max_age_seconds));
        stale->remedy =
            "See whether the host is up, and whether its reports are still collected and gathered.";
    }
}

/* A report from the future would hide its host's later ones. */
static void judge_clock(Arena *arena, const Host *host, int64_t now, Period fleet, Gaps *gaps)
{
    int64_t taken, median;
    if (!host->collected_at || !timestamp_parse(host->collected_at, &taken) ||
        !timestamp_parse(fleet.median, &median) || !is_misdated(taken, median, now))
        return;
    gaps_add(arena, gaps, GAP_REPORT_MISDATED,
             arena_substring(arena, host->collected_at, DATE_LENGTH));
    if (succession_superseded(&host->succession))
        gaps_add(arena, gaps, GAP_LATEST_UNKNOWN,
                 arena_printf(arena, "%s, whose %s is from the future", host->name,
                              host->succession.chosen.file));
}

typedef struct {
    Arena *arena;
    Arena scratch; /* for one host at a time */
    FleetOptions options;
    Policy *policy;
    HostPairs pairs;
    bool filter_fits, has_compared;
    Strings hosts_without_devices; /* now and in the baseline */
    Fleet fleet;
} Analysis;

/* What is known of one group of peers while its hosts are examined. */
typedef struct {
    const Census *census; /* NULL with a baseline */
    UsualDifferences usual;
    Versions versions;
    ProblemList list;
} Peers;

static bool is_worse(const Findings *findings)
{
    SeverityCounts counts = findings_count(findings);
    return counts.of[SEVERITY_REGRESSION] || counts.of[SEVERITY_WARNING];
}

static Findings compare_with_baseline(Analysis *analysis, const HostReports *of, Gaps *gaps)
{
    Fleet *fleet = &analysis->fleet;
    if (!of->earlier) {
        strings_add(analysis->arena, &fleet->new_hosts, of->host);
        return (Findings){0};
    }
    Diff diff = diff_reports(&analysis->scratch, of->earlier, of->report, analysis->policy);
    *gaps = diff.gaps;
    /* The filter need fit only one host of the fleet. */
    analysis->filter_fits |= !gaps->of[GAP_FILTER_FITS_NOTHING].is_present;
    gaps->of[GAP_FILTER_FITS_NOTHING].is_present = false;
    /* A host that never had a device, such as a login node, is fine beside others that do. */
    Gap *nothing = &gaps->of[GAP_NOTHING_COMPARED];
    analysis->has_compared |= !nothing->is_present;
    if (nothing->is_present && !report_is_incomplete(of->earlier) &&
        !policy_covers_a_device(analysis->policy, of->report)) {
        strings_add(analysis->arena, &analysis->hosts_without_devices, of->host);
        nothing->is_present = false;
    }
    if (is_worse(&diff.findings))
        likely_causes_add(analysis->arena, &fleet->likely_causes, of->host, diff.host_changes);
    return diff.findings;
}

static void add_age(Analysis *analysis, const Report *report, Findings *findings, Gaps *gaps)
{
    size_t count = findings->count;
    judge_age(&analysis->scratch, report, analysis->options.age, analysis->fleet.period, findings,
              gaps);
    if (findings->count > count) {
        policy_apply(&analysis->scratch, analysis->policy, findings, count);
        findings_sort(findings);
    }
}

static bool meets_requirements(Analysis *analysis, const HostReports *of,
                               const HostRequirements *required)
{
    if (!required->requirements.count && !required->count)
        return true;
    Check check = check_report(&analysis->scratch, of->report, analysis->policy);
    coverage_add_check(analysis->arena, &analysis->scratch, &analysis->fleet.census.coverage,
                       &check);
    return requirement_results_add(analysis->arena, &analysis->fleet.requirement_results, of->host,
                                   &check);
}

static void keep_findings(Arena *arena, HostResult *result, const Findings *findings)
{
    FOR_EACH (const Finding, finding, *findings) {
        Finding *copy = VECTOR_PUSH(arena, result->findings);
        *copy = finding_copy(arena, finding);
        for (size_t i = 0; i < finding->places.count; i++)
            strings_add(arena, &copy->places, arena_string(arena, finding->places.items[i]));
    }
}

static void examine(Analysis *analysis, Peers *peers, const Host *host)
{
    Fleet *fleet = &analysis->fleet;
    Arena *arena = analysis->arena, *scratch = &analysis->scratch;
    Policy *policy = analysis->policy;
    const Host *earlier = host_pairs_earlier(&analysis->pairs, host);
    const Report *report = host_unpack(scratch, host);
    HostReports of = {host->name, report,
                      .earlier = earlier ? host_unpack(scratch, earlier) : NULL};
    HostResult result = {.host = host};
    Gaps gaps = {0};
    policy->host = host->name;
    Findings findings =
        fleet->has_baseline ? compare_with_baseline(analysis, &of, &gaps) : (Findings){0};
    HostRequirements required =
        requirements_for_host(arena, scratch, &fleet->requirement_results, policy, report, &gaps);
    if (!fleet->has_baseline)
        findings = compare_with_majority(scratch, peers->census, &peers->usual, report,
                                         required.group, policy, &gaps);
    if (!fleet->has_baseline && is_worse(&findings))
        result.likely_causes =
            likely_causes_add(arena, &fleet->likely_causes, host->name,
                              find_unusual_software(scratch, &peers->census->software, report));
    bool is_outside = is_not_covered(policy, &required, report) &&
                      verdict_of(policy, &findings, 0, &gaps) != VERDICT_FAILED;
    size_t unmet = !is_outside && !meets_requirements(analysis, &of, &required);
    add_age(analysis, report, &findings, &gaps);
    judge_clock(scratch, host, analysis->options.age.now, fleet->period, &gaps);
    if (is_outside)
        strings_add(arena, &fleet->uncovered_hosts, host->name);
    if (report_is_incomplete(report))
        gaps_add(scratch, &gaps, GAP_REPORT_INCOMPLETE, NULL);

    FOR_EACH (const Finding, finding, findings)
        problems_add(&peers->list, scratch, *finding, &of);
    if (!fleet->has_baseline)
        keep_findings(arena, &result, &findings);
    if (!fleet->has_baseline || earlier)
        versions_add(&peers->versions, scratch, host->name, report, of.earlier, policy);

    gaps_add_host(arena, &fleet->gaps, &gaps, host->name);
    analysis->filter_fits |= policy_fits_report(policy, report);
    result.fails = verdict_of(policy, &findings, unmet, &gaps) == VERDICT_FAILED;
    fleet->failing_hosts += result.fails;
    *VECTOR_PUSH(arena, fleet->host_results) = result;
    policy->host = NULL;
    arena_reset(scratch);
}

static void examine_group(Analysis *analysis, const PeerGroup *group)
{
    Fleet *fleet = &analysis->fleet;
    Arena own = {0};
    Census census;
    Peers peers = {
        .versions = {&own, .are_changes = fleet->has_baseline},
        .list = {analysis->arena, group->title, .has_many_hosts = fleet->census.hosts > 1}};
    if (!fleet->has_baseline) {
        census = group->title ? census_of(&own, &group->hosts, group->are_alike, analysis->policy)
                              : fleet->census;
        peers.census = &census;
        peers.usual = usual_differences_of(&own, &census, &group->hosts, analysis->policy);
        if (group->title && group->hosts.count == 1)
            gaps_add_of_host(analysis->arena, &fleet->gaps, GAP_NO_PEERS,
                             group->hosts.items[0]->name);
    }
    for (size_t i = 0; i < group->hosts.count; i++)
        examine(analysis, &peers, group->hosts.items[i]);
    for (size_t i = 0; i < peers.list.problems.count; i++) {
        Problem *problem = peers.list.problems.items[i];
        if (problem->finding.severity != SEVERITY_INFO &&
            problem->finding.rule != RULE_REPORT_STALE)
            problem->follows =
                attribute_finding(analysis->arena, &peers.versions, &problem->finding);
        *VECTOR_PUSH(analysis->arena, fleet->problems) = problem;
    }
    arena_free(&own);
}

static int worst_first(const void *left, const void *right)
{
    const HostResult *a = left, *b = right;
    int by_rank = ORDER_OF(a->findings.count ? finding_rank(a->findings.items) : 1,
                           b->findings.count ? finding_rank(b->findings.items) : 1);
    return by_rank ? by_rank : str_compare(a->host->name, b->host->name);
}

static void conclude(Analysis *analysis, const HostStore *store)
{
    Arena *arena = analysis->arena;
    Fleet *fleet = &analysis->fleet;
    if (!analysis->filter_fits)
        gaps_add(arena, &fleet->gaps, GAP_FILTER_FITS_NOTHING, NULL);
    FOR_EACH (const char *, host, analysis->hosts_without_devices)
        if (!analysis->has_compared)
            gaps_add_of_host(arena, &fleet->gaps, GAP_NOTHING_COMPARED, *host);
    gaps_add_store(arena, &fleet->gaps, store, "");
    if (fleet->has_baseline)
        gaps_add_store(arena, &fleet->gaps, analysis->options.baseline.hosts, " of the baseline");
    requirement_results_finish(arena, &fleet->requirement_results, analysis->policy, &fleet->gaps);

    fleet->superseded_reports = host_store_superseded(store);
    fleet->missing_hosts = analysis->pairs.missing;
    fleet->verdict = verdict_of(NULL, &(Findings){0},
                                fleet->failing_hosts + fleet->missing_hosts.count, &fleet->gaps);
    strings_sort_unique(&fleet->new_hosts);
    strings_sort_unique(&fleet->uncovered_hosts);
    VECTOR_SORT(fleet->host_results, worst_first);
    problems_sort(&fleet->problems);
    likely_causes_sort(&fleet->likely_causes);
}

Fleet fleet_analyse(Arena *arena, const HostStore *store, FleetOptions options, Policy *policy,
                    Gaps gaps)
{
    Analysis analysis = {
        .arena = arena, .options = options, .policy = policy, .fleet = {.gaps = gaps}};
    Fleet *fleet = &analysis.fleet;
    PeerGroup everyone = {0};
    PeerGroups groups = {0};
    for (size_t i = 0; i < store->hosts.count; i++)
        *VECTOR_PUSH(arena, everyone.hosts) = store->hosts.items[i];
    if (options.group_by)
        groups = group_by_label(arena, &everyone.hosts, options.group_by, &fleet->gaps);
    else
        *VECTOR_PUSH(arena, groups) = &everyone;
    fleet->census = census_of(arena, &everyone.hosts, false, policy);
    fleet->period = period_of(store);
    fleet->has_baseline = options.baseline.hosts != NULL;
    if (fleet->has_baseline) {
        analysis.pairs = pair_hosts(arena, store, options.baseline);
        fleet->baseline_period = period_of(options.baseline.hosts);
    }
    for (size_t i = 0; i < groups.count; i++)
        examine_group(&analysis, groups.items[i]);
    arena_free(&analysis.scratch);
    conclude(&analysis, store);
    return *fleet;
}
