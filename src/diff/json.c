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
    Node *root = result_of_gate(arena, "clreport-diff", diff->verdict);
    node_add_bool(root, "complete", !gaps_find(&diff->gaps, EFFECT_CANNOT_TELL));
    SeverityCounts counts = findings_count(&diff->findings);
    Node *severities = node_add_one_line(root, "summary", NODE_MAP);
    for (size_t severity = 0; severity < SEVERITY_COUNT; severity++)
        node_add_uint(severities, severity_names[severity], counts.of[severity]);
    node_add_uint(root, "accepted", counts.accepted);
    result_add_findings(root, "findings", &diff->findings);
    add_pairs(node_add(root, "pairs", NODE_LIST), &diff->pairing);
    Node *hidden = node_add_one_line(root, "devices_not_compared", NODE_LIST);
    FOR_EACH (const Part *, device, diff->hidden)
        node_add_string(hidden, NULL, part_describe_device(arena, *device));
    host_changes_write(root, &diff->host_changes);
    Strings hints = diff_hints(arena, diff);
    node_add_strings(root, "hints", &hints);
    result_add_gaps(root, &diff->gaps);
    result_add_unused_acceptances(root, policy);
    return root;
}
