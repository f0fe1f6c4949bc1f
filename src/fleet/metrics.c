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

static void add_problems(Arena *arena, Gauges *gauges, const Problems *problems)
{
    Gauge *findings = gauges_add(
              arena, gauges, "fleet_findings", "A host's findings, but for info.",
              STRING_LIST("host", "rule", "severity", "device", "property", "item", "follows")),
          *rollouts = gauges_add(
              arena, gauges, "fleet_rollout_hosts",
              "Hosts with a finding that follows this version.",
              STRING_LIST("rule", "severity", "device", "property", "item", "follows", "version"));
    for (size_t i = 0; i < problems->count; i++) {
        const Problem *problem = problems->items[i];
        const Finding *finding = &problem->finding;
        /* An alert on one host should name the host, not its version. */
        const Attribution *cause =
            problem->follows.count && problem->hosts.count > 1 ? problem->follows.items : NULL;
        const char *rule = rule_names[finding->rule], *key = finding_property_key(arena, finding),
                   *severity =
                       finding->accepted_by ? "accepted" : severity_names[finding->severity],
                   *factor = cause ? factor_names[cause->factor] : NULL;
        for (size_t j = 0; finding->severity != SEVERITY_INFO && j < problem->hosts.count; j++)
            gauge_add_sample(arena, findings,
                             STRING_LIST(problem->hosts.items[j], rule, severity,
                                         finding->part->device, key, finding->item, factor),
                             1);
        for (size_t j = 0; cause && j < cause->hit.count; j++)
            gauge_add_sample(arena, rollouts,
                             STRING_LIST(rule, severity, finding->part->device, key, finding->item,
                                         factor, cause->hit.items[j].version),
                             cause->hit.items[j].affected);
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
    add_hosts(arena, &gauges, fleet);
    add_problems(arena, &gauges, &fleet->problems);
    add_models(arena, &gauges, &fleet->census);
    add_requirements(arena, &gauges, &fleet->census.coverage.requirements);
    add_gaps(arena, &gauges, fleet->gaps);
    return gauges;
}
