/* The result of `fleet` as a document. */
#include "fleet/fleet.h"
#include "fleet/internal.h"
#include "format/format.h"
#include "os/clock.h"

static void add_inventory(Node *node, Inventory inventory)
{
    node_add_uint(node, "hosts", inventory.hosts.count);
    node_add_uint(node, "devices", inventory.devices);
}

static void add_model(Node *node, const Model *model)
{
    node_add_string(node, "name", model->name);
    node_add_string(node, "platform", model->platform);
    add_inventory(node, model->inventory);
    Node *versions = node_add(node, "driver_versions", NODE_LIST);
    for (size_t i = 0; i < model->versions.count; i++) {
        Node *version = node_add_one_line(versions, NULL, NODE_MAP);
        node_add_string(version, "version", model->versions.items[i]->version);
        add_inventory(version, model->versions.items[i]->inventory);
    }
}

static void add_census(Node *root, const Census *census)
{
    Node *models = node_add(root, "models", NODE_LIST),
         *common = node_add(root, "common", NODE_MAP);
    for (size_t i = 0; i < census->models.count; i++)
        if (census->models.items[i]->inventory.devices)
            add_model(node_add(models, NULL, NODE_MAP), census->models.items[i]);
    Answers guaranteed = poll_common(root->arena, &census->all_devices);
    FOR_EACH_PROPERTY (property)
        if (guaranteed.of[property_id(property)])
            value_write(common, property->key, property, guaranteed.of[property_id(property)]);
}

static void add_period(Node *root, const char *key, Period period)
{
    Node *node = node_add_one_line(root, key, NODE_MAP);
    node_add_string(node, "oldest",
                    period.dated ? timestamp_format(root->arena, period.first) : NULL);
    node_add_string(node, "newest",
                    period.dated ? timestamp_format(root->arena, period.last) : NULL);
    node_add_uint(node, "undated", period.undated);
}

static void add_outliers(Node *root, const Fleet *fleet)
{
    Node *outliers = node_add(root, "outliers", NODE_LIST);
    FOR_EACH (const HostResult, result, fleet->host_results) {
        if (result->findings.count == 0)
            continue;
        Node *node = node_add(outliers, NULL, NODE_MAP);
        node_add_string(node, "host", result->host->name);
        node_add_string(node, "collected_at", record_time(root->arena, host_latest(result->host)));
        result_add_findings(node, "findings", &result->findings);
        if (result->likely_causes.count)
            host_changes_write(node, &result->likely_causes);
    }
}

static void add_shares(Node *parent, const char *key, const VersionShares *shares)
{
    Node *list = node_add(parent, key, NODE_LIST);
    FOR_EACH (const VersionShare, share, *shares) {
        Node *node = node_add(list, NULL, NODE_MAP);
        node_add_string(node, "version", share->version);
        node_add_uint(node, "hosts", share->hosts);
        node_add_uint(node, "affected", share->affected);
    }
}

static void add_time(Node *node, const char *key, int64_t seconds)
{
    node_add_string(node, key, seconds == NO_TIME ? NULL : timestamp_format(node->arena, seconds));
}

static void add_status(Node *node, const Problem *problem, int64_t now)
{
    Period began = problem_period(problem, false), ended = problem_period(problem, true);
    node_add_string(node, "status", status_names[problem->status]);
    add_time(node, "began_at", began.dated ? began.first : NO_TIME);
    add_time(node, "ended_at", ended.dated ? ended.last : NO_TIME);
    if (began.dated && problem->status != STATUS_RESOLVED)
        node_add_uint(node, "age_days", (uint64_t)(MAX(now - began.first, 0) / SECONDS_PER_DAY));
    Node *onsets = node_add(node, "onsets", NODE_LIST);
    FOR_EACH (const Onset, onset, problem->onsets) {
        Node *one = node_add(onsets, NULL, NODE_MAP);
        node_add_string(one, "host", onset->host);
        add_time(one, "began_at", onset->began);
        add_time(one, "ended_at", onset->ended);
    }
}

static void add_problem(Node *list, const Problem *problem, int64_t now)
{
    const Finding *finding = &problem->finding;
    Node *node =
        result_add_finding(list, finding, severity_names[finding->severity], &problem->hosts);
    node_add_string(node, "peers", problem->peers);
    if (problem->status != STATUS_NONE)
        add_status(node, problem, now);
    if (problem->context.all.count)
        shared_changes_write(node, &problem->context);
    Node *follows = problem->follows.count ? node_add(node, "follows", NODE_LIST) : NULL;
    FOR_EACH (const Attribution, attribution, problem->follows) {
        Node *one = node_add(follows, NULL, NODE_MAP);
        node_add_string(one, "factor", factor_names[attribution->factor]);
        node_add_string(one, "message",
                        attribution_describe(list->arena, attribution, finding->part->device));
        add_shares(one, "hit", &attribution->hit);
        add_shares(one, "spared", &attribution->spared);
    }
}

static void add_lost_devices(Node *list, const Problem *problem)
{
    FOR_EACH (const LostDevice, lost, problem->lost_devices) {
        Node *one = node_add_one_line(list, NULL, NODE_MAP);
        node_add_string(one, "host", lost->host);
        node_add_string(one, "platform", problem->finding.part->platform);
        node_add_string(one, "device", problem->finding.part->device);
        node_add_string(one, "address", lost->address);
        node_add_string(one, "uuid", lost->uuid);
        node_add_uint(one, "devices", lost->has);
        node_add_uint(one, "expected", lost->should_have);
        node_add_string(one, "cause", finding_cause(list->arena, &problem->finding));
        node_add_string(one, "status", status_names[problem->status]);
    }
}

static void add_host_counts(Node *parent, const char *key, const HostCountList *all)
{
    Node *list = node_add(parent, key, NODE_LIST);
    FOR_EACH (const HostCounts, counts, *all) {
        Node *node = node_add_one_line(list, NULL, NODE_MAP);
        node_add_string(node, "name", counts->name);
        node_add_uint(node, "met", counts->hosts[ANSWER_YES]);
        node_add_uint(node, "unmet", counts->hosts[ANSWER_NO]);
        node_add_uint(node, "unknown", counts->hosts[ANSWER_UNKNOWN]);
    }
}

static void add_coverage(Node *node, const Coverage *coverage)
{
    node_add_uint(node, "hosts", coverage->hosts);
    add_host_counts(node, "requirements", &coverage->requirements);
    add_host_counts(node, "extensions", &coverage->extensions);
    Node *limits = node_add(node, "limits", NODE_LIST);
    FOR_EACH (const LimitHistogram, limit, coverage->limits) {
        const Property *property = limit->property;
        Node *entry = node_add_one_line(limits, NULL, NODE_MAP);
        node_add_string(entry, "property", property->key);
        node_add_uint(entry, "known", limit->known);
        node_add_uint(entry, "unknown", limit->unknown);
        if (limit->known == 0)
            continue;
        const LimitBin *least = limit->bins.items;
        value_write(entry, "least", property, least->value);
        value_write(entry, "median", property, histogram_median(limit)->value);
        value_write(entry, "most", property, limit->bins.items[limit->bins.count - 1].value);
        node_add_string(entry, "least_device", least->device);
        node_add_string(entry, "least_host", least->host);
    }
}

static void add_host_lists(Node *root, const Fleet *fleet)
{
    node_add_strings(root, "missing_hosts", &fleet->missing_hosts);
    node_add_strings(root, "new_hosts", &fleet->new_hosts);
    if (fleet->reference == AGAINST_PAST) {
        Strings silent = hosts_names(root->arena, &fleet->silent_hosts);
        node_add_strings(root, "silent_hosts", &silent);
    }
    result_add_renames(root, &fleet->renames);
    node_add_strings(root, "retired_hosts", &fleet->retired_hosts);
    node_add_strings(root, "uncovered_hosts", &fleet->uncovered_hosts);
}

Node *fleet_document(Arena *arena, const Fleet *fleet, const Policy *policy)
{
    Node *root = result_of_gate(arena, "clreport-fleet", fleet->verdict);
    node_add_uint(root, "hosts", fleet->census.hosts);
    node_add_uint(root, "devices", fleet->census.devices);
    node_add_uint(root, "failing_hosts", fleet->failing_hosts);
    add_period(root, "collected", fleet->period);
    if (fleet->reference == AGAINST_PAST)
        add_time(root, "since", fleet->since);
    if (fleet->reference == AGAINST_BASELINE)
        add_period(root, "baseline_collected", fleet->baseline_period);
    add_outliers(root, fleet);
    Node *groups = node_add(root, "groups", NODE_LIST),
         *lost = node_add(root, "lost_devices", NODE_LIST);
    for (size_t i = 0; i < fleet->problems.count; i++) {
        add_problem(groups, fleet->problems.items[i], fleet->now);
        add_lost_devices(lost, fleet->problems.items[i]);
    }
    shared_changes_write(root, &fleet->likely_causes);
    node_add_uint(root, "superseded_reports", fleet->superseded_reports);
    add_host_lists(root, fleet);
    Node *policy_failures = node_add(root, "policy_failures", NODE_LIST);
    FOR_EACH (const PolicyFailure, failure, fleet->policy_failures) {
        Node *node = node_add_one_line(policy_failures, NULL, NODE_MAP);
        node_add_string(node, "host", failure->host);
        node_add_string(node, "group", failure->group ? failure->group->title : NULL);
        node_add_strings(node, "reasons", &failure->reasons);
    }
    add_census(root, &fleet->census);
    add_coverage(node_add(root, "reach", NODE_MAP), &fleet->census.coverage);
    node_add_strings(root, "skipped_inputs", &fleet->gaps->of[GAP_INPUT_UNREADABLE].items);
    result_add_gaps(root, fleet->gaps);
    result_add_unused_acceptances(root, policy);
    return root;
}
