#include "doctor/doctor_node.h"

#include "render/result_node.h"

Node *doctor_document(Arena *arena, const Checkup *checkup, const Policy *policy)
{
    Node *root = result_new(arena, "clreport-doctor", checkup->verdict == VERDICT_PASSED);
    node_add_uint(root, "usable_devices", checkup->usable);
    Node *findings = node_add(root, "findings", NODE_LIST);
    FOR_EACH (const Finding, finding, checkup->findings)
        result_add_finding(findings, finding, doctor_severity_name(finding->severity), "locations");
    node_add_strings(root, "messages", &checkup->messages);
    result_add_gaps(root, &checkup->gaps);
    result_add_idle_acceptances(root, policy);
    return root;
}
