#include "fleet/fleet_node.h"

#include "format/value_node.h"
#include "render/result_node.h"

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
        if (composition->models.items[i]->count.devices)
            add_model(node_add(models, NULL, NODE_MAP), composition->models.items[i]);
    FOR_EACH_PROPERTY (property)
        if (composition->common.of[property_id(property)])
            value_write(common, property->key, property,
                        composition->common.of[property_id(property)]);
}

Node *fleet_document(Arena *arena, const Fleet *fleet, const Policy *policy)
{
    Node *root = result_new(arena, "clreport-fleet", fleet->verdict == VERDICT_PASSED);
    add_headcount(root, (Headcount){.hosts = fleet->composition.hosts,
                                    .devices = fleet->composition.devices});
    node_add_uint(root, "failing_hosts", fleet->failing_hosts);
    Node *outliers = node_add(root, "outliers", NODE_LIST);
    FOR_EACH (const Outlier, outlier, fleet->outliers) {
        Node *node = node_add(outliers, NULL, NODE_MAP);
        node_add_string(node, "host", outlier->host);
        result_add_findings(node, "findings", &outlier->findings, "locations");
        Node *own = outlier->likely_causes.count ? node_add(node, "context", NODE_LIST) : NULL;
        FOR_EACH (const HostChange, change, outlier->likely_causes)
            host_change_write(own, change);
    }
    result_add_findings(root, "groups", &fleet->groups, "hosts");
    Node *context = node_add(root, "context", NODE_LIST);
    for (size_t i = 0; i < fleet->likely_causes.count; i++) {
        const LikelyCause *cause = fleet->likely_causes.items[i];
        node_add_strings(host_change_write(context, &cause->change), "hosts", &cause->hosts);
    }
    node_add_uint(root, "superseded_reports", fleet->superseded_reports);
    node_add_strings(root, "missing_hosts", &fleet->missing_hosts);
    node_add_strings(root, "new_hosts", &fleet->new_hosts);
    Node *shortfalls = node_add(root, "policy_failures", NODE_LIST);
    FOR_EACH (const Shortfall, shortfall, fleet->shortfalls) {
        Node *node = node_add_one_line(shortfalls, NULL, NODE_MAP);
        node_add_string(node, "host", shortfall->host);
        node_add_strings(node, "reasons", &shortfall->reasons);
    }
    add_composition(root, &fleet->composition);
    node_add_strings(root, "skipped_inputs", &fleet->gaps.of[GAP_INPUT_UNREADABLE].items);
    result_add_gaps(root, &fleet->gaps);
    result_add_idle_acceptances(root, policy);
    return root;
}
