/* The result of `fleet` as gauges. */
#include "fleet/fleet.h"
#include "fleet/internal.h"

static void add_total(Arena *arena, Gauges *gauges, const char *name, const char *help,
                      size_t number)
{
    gauge_add_sample(arena, gauges_add(arena, gauges, name, help, NULL), NULL, number);
}

static void add_hosts(Arena *arena, Gauges *gauges, const Fleet *fleet)
{
    Gauge *failing = gauges_add(arena, gauges, "fleet_host_failing",
                                "Whether the host is worse, stale or short of the policy.",
                                STRING_LIST("host")),
          *collected = gauges_add(arena, gauges, "fleet_host_collected_timestamp_seconds",
                                  "When its latest report was collected.", STRING_LIST("host")),
          *missing = gauges_add(arena, gauges, "fleet_host_missing",
                                "Only the baseline has a report of the host.", STRING_LIST("host")),
          *unmet =
              gauges_add(arena, gauges, "fleet_host_unmet",
                         "The host does not meet the requirements.", STRING_LIST("host", "group"));
    FOR_EACH (const HostResult, result, fleet->host_results) {
        const Host *host = result->host;
        const Record *latest = host_latest(host);
        gauge_add_sample(arena, failing, STRING_LIST(host->name), result->fails);
        if (latest->is_dated && latest->seconds >= 0)
            gauge_add_sample(arena, collected, STRING_LIST(host->name), (uint64_t)latest->seconds);
    }
    for (size_t i = 0; i < fleet->missing_hosts.count; i++)
        gauge_add_sample(arena, missing, STRING_LIST(fleet->missing_hosts.items[i]), 1);
    FOR_EACH (const PolicyFailure, failure, fleet->policy_failures)
        gauge_add_sample(arena, unmet,
                         STRING_LIST(failure->host, failure->group ? failure->group->title : NULL),
                         1);
}

/* Alerts use these to forget a name. */
static void add_former_hosts(Arena *arena, Gauges *gauges, const Fleet *fleet)
{
    Gauge *retired = gauges_add(arena, gauges, "fleet_host_retired", "The host is out of service.",
                                STRING_LIST("host")),
          *renamed = gauges_add(arena, gauges, "fleet_host_renamed", "The host has another name.",
                                STRING_LIST("host", "to"));
    FOR_EACH (const char *const, host, fleet->retired_hosts)
        gauge_add_sample(arena, retired, STRING_LIST(*host), 1);
    FOR_EACH (const Rename, rename, fleet->renames)
        gauge_add_sample(arena, renamed, STRING_LIST(rename->from, rename->to), 1);
}

/* An alert on one host should name the host, not its version. */
static const Attribution *rollout_of(const Problem *problem)
{
    return problem->follows.count && (problem->hosts.count > 1 || problem->counterpart)
               ? problem->follows.items
               : NULL;
}

static void add_problems(Arena *arena, Gauges *gauges, const Problems *problems)
{
    Gauge *findings = gauges_add(arena, gauges, "fleet_findings",
                                 "A host's findings, but for info and resolved ones.",
                                 STRING_LIST("host", "rule", "severity", "device", "property",
                                             "item", "follows", "status")),
          *rollouts = gauges_add(
              arena, gauges, "fleet_rollout_hosts",
              "Hosts with a finding that follows this version.",
              STRING_LIST("rule", "severity", "device", "property", "item", "follows", "version"));
    FOR_EACH (Problem *const, each, *problems) {
        const Problem *problem = *each;
        const Finding *finding = &problem->finding;
        if (finding->severity == SEVERITY_INFO || problem->status == STATUS_RESOLVED)
            continue;
        const Attribution *cause = rollout_of(problem);
        const char *rule = rule_names[finding->rule], *key = finding_property_key(arena, finding),
                   *severity =
                       finding->accepted_by ? "accepted" : severity_names[finding->severity],
                   *factor = cause ? factor_names[cause->factor] : NULL;
        FOR_EACH (const char *const, host, problem->hosts)
            gauge_add_sample(arena, findings,
                             STRING_LIST(*host, rule, severity, finding->part->device, key,
                                         finding->item, factor, status_names[problem->status]),
                             1);
        /* The hosts of a rollout are those of both problems, and are counted once. */
        bool is_counted = problem->status == STATUS_OPEN && problem->counterpart &&
                          rollout_of(problem->counterpart);
        for (size_t i = 0; cause && !is_counted && i < cause->hit.count; i++)
            gauge_add_sample(arena, rollouts,
                             STRING_LIST(rule, severity, finding->part->device, key, finding->item,
                                         factor, cause->hit.items[i].version),
                             cause->hit.items[i].affected);
    }
}

static void add_models(Arena *arena, Gauges *gauges, const Census *census)
{
    Gauge *hosts =
        gauges_add(arena, gauges, "fleet_model_hosts", "Hosts by model and driver version.",
                   STRING_LIST("device", "platform", "version"));
    for (size_t i = 0; i < census->models.count; i++) {
        const Model *model = census->models.items[i];
        for (size_t j = 0; j < model->versions.count; j++)
            gauge_add_sample(
                arena, hosts,
                STRING_LIST(model->name, model->platform, model->versions.items[j]->version),
                model->versions.items[j]->inventory.hosts.count);
    }
}

static void add_requirements(Arena *arena, Gauges *gauges, const HostCountList *all)
{
    static const char *const statuses[ANSWER_COUNT] = {
        [ANSWER_NO] = "unmet", [ANSWER_YES] = "met", [ANSWER_UNKNOWN] = "unknown"};
    Gauge *hosts =
        gauges_add(arena, gauges, "fleet_requirement_hosts",
                   "Hosts by how they do at a requirement.", STRING_LIST("requirement", "status"));
    FOR_EACH (const HostCounts, counts, *all)
        for (size_t status = 0; status < ANSWER_COUNT; status++)
            gauge_add_sample(arena, hosts, STRING_LIST(counts->name, statuses[status]),
                             counts->hosts[status]);
}

static void add_gaps(Arena *arena, Gauges *gauges, const Gaps *gaps)
{
    Gauge *gauge =
        gauges_add(arena, gauges, "fleet_gaps", "What was not compared: hosts, or else items.",
                   STRING_LIST("kind", "prevents_pass"));
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++) {
        const Gap *gap = &gaps->of[kind];
        if (gap->is_present)
            gauge_add_sample(arena, gauge,
                             STRING_LIST(gap_table[kind].name,
                                         gap_table[kind].effect == EFFECT_NONE ? "false" : "true"),
                             gap->hosts.count ? gap->hosts.count : MAX(gap->items.count, 1));
    }
}

Gauges fleet_gauges(Arena *arena, const Fleet *fleet)
{
    Gauges gauges = {0};
    add_total(arena, &gauges, "fleet_passed", "Whether clreport fleet passes.",
              fleet->verdict == VERDICT_PASSED);
    add_total(arena, &gauges, "fleet_hosts", "Hosts that have a report.", fleet->census.hosts);
    add_total(arena, &gauges, "fleet_devices", "Their devices.", fleet->census.devices);
    add_total(arena, &gauges, "fleet_failing_hosts", "Hosts that fail.", fleet->failing_hosts);
    add_total(arena, &gauges, "fleet_uncovered_hosts",
              "Hosts with only devices that the policy leaves out.", fleet->uncovered_hosts.count);
    if (fleet->reference == AGAINST_PAST)
        add_total(arena, &gauges, "fleet_silent_hosts", "Hosts that have stopped reporting.",
                  fleet->silent_hosts.count);
    add_hosts(arena, &gauges, fleet);
    add_former_hosts(arena, &gauges, fleet);
    add_problems(arena, &gauges, &fleet->problems);
    add_models(arena, &gauges, &fleet->census);
    add_requirements(arena, &gauges, &fleet->census.coverage.requirements);
    add_gaps(arena, &gauges, fleet->gaps);
    return gauges;
}
