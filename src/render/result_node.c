#include "render/result_node.h"

#include "format/value_node.h"

static Node *new_document(Arena *arena, const char *schema, bool passed)
{
    Node *root = node_new(arena, NODE_MAP);
    node_add_string(root, "schema", schema);
    node_add_string(root, "schema_version", FORMAT_VERSION);
    node_add_bool(root, "passed", passed);
    return root;
}

static void add_finding(Node *list, const Finding *finding, const char *places_key)
{
    Node *node = node_add_one_line(list, NULL, NODE_MAP);
    node_add_string(node, "severity", severity_names[finding->severity]);
    node_add_string(node, "rule", rule_names[finding->rule]);
    node_add_string(node, "platform", finding->platform);
    node_add_string(node, "device", finding->device);
    node_add_string(node, "property", finding->property ? finding->property->key : NULL);
    node_add_string(node, "item", finding->item);
    if (finding->before)
        value_write(node, "old", finding->property, finding->before);
    if (finding->after)
        value_write(node, "new", finding->property, finding->after);
    if (finding->related.count)
        node_add_strings(node, "related", &finding->related);
    node_add_string(node, "message", finding->message);
    if (finding->device)
        node_add_uint(node, "count", finding->count);
    if (finding->places.count)
        node_add_strings(node, places_key, &finding->places);
    if (finding->accepted_because) {
        Node *accepted = node_add(node, "accepted", NODE_MAP);
        node_add_string(accepted, "reason", finding->accepted_because);
        node_add_string(accepted, "expires", finding->accepted_until);
    }
}

static void add_findings(Node *parent, const char *key, const Findings *findings,
                         const char *places_key)
{
    Node *list = node_add(parent, key, NODE_LIST);
    FOR_EACH (const Finding, finding, *findings)
        add_finding(list, finding, places_key);
}

static void add_idle_acceptances(Node *root, const Policy *policy)
{
    Node *list = node_add(root, "unused_acceptances", NODE_LIST);
    FOR_EACH (const Acceptance, acceptance, policy->acceptances) {
        if (acceptance->was_used)
            continue;
        Node *node = node_add_one_line(list, NULL, NODE_MAP);
        node_add_uint(node, "line", acceptance->line);
        node_add_string(node, "reason", acceptance->reason);
        node_add_string(node, "expires", acceptance->expires);
        node_add_bool(node, "expired", acceptance->has_expired);
    }
}

static void add_device(Node *node, const DeviceRef *ref)
{
    node_add_string(node, "platform", platform_name(ref->platform));
    node_add_string(node, "device", device_name(ref->device));
    node_add_string(node, "driver_version",
                    answers_text(&ref->device->answers, DEVICE_driver_version));
    node_add_string(node, "location", device_location(node->arena, ref->device));
}

static void add_pairs(Node *list, const Pairing *pairing)
{
    FOR_EACH (const Pair, pair, pairing->pairs) {
        Node *node = node_add_one_line(list, NULL, NODE_MAP);
        add_device(node_add(node, "old", NODE_MAP), &pair->before);
        add_device(node_add(node, "new", NODE_MAP), &pair->after);
        node_add_string(node, "basis", basis_names[pair->basis]);
        node_add_strings(node, "not_compared", &pair->not_compared);
    }
}

Node *diff_document(Arena *arena, const Diff *diff, const Policy *policy)
{
    Node *root = new_document(arena, "clreport-diff", diff->verdict == VERDICT_PASSED);
    node_add_bool(root, "complete", !report_is_incomplete(diff->after));
    SeverityCounts counts = findings_count(&diff->findings);
    Node *severities = node_add_one_line(root, "summary", NODE_MAP);
    for (size_t severity = 0; severity < SEVERITY_COUNT; severity++)
        node_add_uint(severities, severity_names[severity], counts.of[severity]);
    node_add_uint(root, "accepted", counts.accepted);
    add_findings(root, "findings", &diff->findings, "locations");
    add_pairs(node_add(root, "pairs", NODE_LIST), &diff->pairing);
    node_add_strings(root, "devices_not_compared", &diff->devices_not_compared);
    Node *host_changes = node_add(root, "context", NODE_LIST);
    FOR_EACH (const HostChange, change, diff->host_changes) {
        Node *node = node_add_one_line(host_changes, NULL, NODE_MAP);
        node_add_string(node, "name", change->name);
        node_add_string(node, "old", change->before);
        node_add_string(node, "new", change->after);
    }
    add_idle_acceptances(root, policy);
    return root;
}

static void add_contender(Node *node, const Contender *contender, bool is_closest)
{
    static const char *const statuses[] = {
        [ANSWER_NO] = "unmet", [ANSWER_YES] = "met", [ANSWER_UNKNOWN] = "unknown"};
    add_device(node, &contender->ref);
    node_add_bool(node, "passed", contender->unmet == 0);
    node_add_bool(node, "closest", is_closest);
    Node *results = node_add(node, "results", NODE_LIST);
    FOR_EACH (const Result, result, contender->results) {
        Node *entry = node_add_one_line(results, NULL, NODE_MAP);
        node_add_string(entry, "requirement", result->requirement->text);
        node_add_string(entry, "status", statuses[result->met]);
        node_add_string(entry, "wanted", result->requirement->wanted);
        node_add_string(entry, "found", result->found);
    }
}

Node *check_document(Arena *arena, const Check *check)
{
    Node *root = new_document(arena, "clreport-check", check->passed);
    node_add_string(root, "message", check_conclusion(arena, check));
    node_add_uint(root, "wanted", check->wanted);
    node_add_uint(root, "matched", check->matched);
    Node *devices = node_add(root, "devices", NODE_LIST);
    FOR_EACH (const Contender, contender, check->contenders)
        add_contender(node_add(devices, NULL, NODE_MAP), contender,
                      contender == check->closest && check->matched < check->wanted);
    add_findings(root, "problems", &check->problems, "locations");
    node_add_strings(root, "hints", &check->hints);
    return root;
}

static void add_headcount(Node *node, Headcount count)
{
    node_add_uint(node, "hosts", count.hosts);
    node_add_uint(node, "devices", count.devices);
}

static void add_model(Node *node, const Model *model)
{
    node_add_string(node, "name", model->name);
    node_add_string(node, "platform", model->platform);
    add_headcount(node, model->count);
    Node *versions = node_add(node, "driver_versions", NODE_LIST);
    for (size_t i = 0; i < model->versions.count; i++) {
        Node *version = node_add_one_line(versions, NULL, NODE_MAP);
        node_add_string(version, "version", model->versions.items[i]->version);
        add_headcount(version, model->versions.items[i]->count);
    }
}

static void add_composition(Node *root, const Composition *composition)
{
    Node *models = node_add(root, "models", NODE_LIST),
         *common = node_add(root, "common", NODE_MAP);
    for (size_t i = 0; i < composition->models.count; i++)
        add_model(node_add(models, NULL, NODE_MAP), composition->models.items[i]);
    FOR_EACH_PROPERTY (property)
        if (composition->common.of[property_id(property)])
            value_write(common, property->key, property,
                        composition->common.of[property_id(property)]);
}

Node *fleet_document(Arena *arena, const Fleet *fleet, const Policy *policy, const Strings *skipped)
{
    Node *root = new_document(arena, "clreport-fleet",
                              fleet->verdict == VERDICT_PASSED && skipped->count == 0);
    add_headcount(root, (Headcount){.hosts = fleet->composition.hosts,
                                    .devices = fleet->composition.devices});
    node_add_uint(root, "failing_hosts", fleet->failing_hosts);
    Node *outliers = node_add(root, "outliers", NODE_LIST);
    FOR_EACH (const Outlier, outlier, fleet->outliers) {
        Node *node = node_add(outliers, NULL, NODE_MAP);
        node_add_string(node, "host", outlier->host);
        add_findings(node, "findings", &outlier->findings, "locations");
    }
    add_findings(root, "groups", &fleet->groups, "hosts");
    node_add_strings(root, "missing_hosts", &fleet->missing_hosts);
    node_add_strings(root, "new_hosts", &fleet->new_hosts);
    Node *shortfalls = node_add(root, "policy_failures", NODE_LIST);
    FOR_EACH (const Shortfall, shortfall, fleet->shortfalls) {
        Node *node = node_add_one_line(shortfalls, NULL, NODE_MAP);
        node_add_string(node, "host", shortfall->host);
        node_add_strings(node, "reasons", &shortfall->reasons);
    }
    add_composition(root, &fleet->composition);
    node_add_strings(root, "skipped_inputs", skipped);
    add_idle_acceptances(root, policy);
    return root;
}
