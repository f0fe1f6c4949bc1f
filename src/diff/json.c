/* The result of `diff` as a document. */
#include "diff/diff.h"

static void add_pairs(Node *list, const Pairing *pairing)
{
    FOR_EACH (const Pair, pair, pairing->pairs) {
        Node *node = node_add_one_line(list, NULL, NODE_MAP);
        result_describe_device(node_add(node, "old", NODE_MAP), &pair->before);
        result_describe_device(node_add(node, "new", NODE_MAP), &pair->after);
        node_add_string(node, "basis", basis_names[pair->basis]);
        node_add_strings(node, "not_compared", &pair->not_compared);
    }
}

Node *diff_document(Arena *arena, const Diff *diff, const Policy *policy)
{
    Node *root = result_new(arena, "clreport-diff", diff->verdict == VERDICT_PASSED);
    node_add_bool(root, "complete", !gaps_find(&diff->gaps, EFFECT_CANNOT_TELL));
    SeverityCounts counts = findings_count(&diff->findings);
    Node *severities = node_add_one_line(root, "summary", NODE_MAP);
    for (size_t severity = 0; severity < SEVERITY_COUNT; severity++)
        node_add_uint(severities, severity_names[severity], counts.of[severity]);
    node_add_uint(root, "accepted", counts.accepted);
    result_add_findings(root, "findings", &diff->findings, "locations");
    add_pairs(node_add(root, "pairs", NODE_LIST), &diff->pairing);
    node_add_strings(root, "devices_not_compared", &diff->devices_not_compared);
    Node *context = node_add(root, "context", NODE_LIST);
    FOR_EACH (const HostChange, change, diff->host_changes)
        host_change_write(context, change);
    result_add_gaps(root, &diff->gaps);
    result_add_unused_acceptances(root, policy);
    return root;
}
