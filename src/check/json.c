/* The result of `check` as a document. */
#include "check/check.h"

static void add_device(Node *node, const DeviceResult *device, bool is_closest)
{
    result_describe_device(node, &device->listing);
    node_add_bool(node, "passed", device->unmet == 0);
    node_add_bool(node, "closest", is_closest);
    Node *results = node_add(node, "results", NODE_LIST);
    FOR_EACH (const RequirementResult, result, device->results) {
        Node *entry = node_add_one_line(results, NULL, NODE_MAP);
        node_add_string(entry, "requirement", result->requirement->text);
        node_add_string(entry, "status", requirement_status_names[result->met]);
        node_add_string(entry, "wanted", result->requirement->wanted);
        node_add_string(entry, "found",
                        requirement_found(node->arena, result->requirement, device->candidate));
    }
}

static void add_members(Node *map, const Check *check)
{
    node_add_string(map, "message", check_conclusion(map->arena, check));
    node_add_string(map, "group", check->required.group ? check->required.group->title : NULL);
    node_add_uint(map, "wanted", check->wanted);
    node_add_uint(map, "matched", check->matched);
    Node *devices = node_add(map, "devices", NODE_LIST);
    FOR_EACH (const DeviceResult, device, check->devices)
        add_device(node_add(devices, NULL, NODE_MAP), device,
                   device == check->closest && check->matched < check->wanted);
    result_add_findings(map, "problems", &check->problems);
    node_add_strings(map, "hints", &check->hints);
    result_add_gaps(map, &check->gaps);
}

void check_write(Node *map, const Check *check)
{
    node_add_bool(map, "passed", check->verdict == VERDICT_PASSED);
    add_members(map, check);
}

Node *check_document(Arena *arena, const Check *check)
{
    Node *root = result_of_gate(arena, "clreport-check", check->verdict);
    add_members(root, check);
    return root;
}
