/* Device nodes that are missing or do not open. */
#include "base/str.h"
#include "doctor/internal.h"
#include "os/text.h"

typedef enum { OWN_NODE, ANY_NODE } NodeChoice;

/* The paths of the required device nodes that have this access. */
static Strings nodes_with(const DoctorInput *input, Access access, NodeChoice choice)
{
    const char *shared = choice == ANY_NODE ? input->installation.runtime->shared_nodes : NULL;
    Strings paths = {0};
    FOR_EACH (const DeviceNode, node, input->card->nodes)
        if (node->access == access &&
            (node_is_of_one_card(node) || (shared && pattern_matches(shared, node->path)) ||
             (choice == ANY_NODE && card_is_of_wsl(input->card))))
            strings_add(input->arena, &paths, node->path);
    return paths;
}

static const char *joined(const DoctorInput *input, Strings paths)
{
    return strings_join(input->arena, &paths, SIZE_MAX);
}

static size_t count_own_nodes(const Card *card)
{
    size_t count = 0;
    FOR_EACH (const DeviceNode, node, card->nodes)
        count += node_is_of_one_card(node);
    return count;
}

bool has_reachable_node(const DoctorInput *input)
{
    size_t own = count_own_nodes(input->card);
    return own ? nodes_with(input, ACCESS_OK, OWN_NODE).count
               : !card_uses_nvidia_module(input->card);
}

/* A scheduler forbids the cards' own nodes, and leaves the shared ones open. A container that has a
 * node was given it, so it has lost the permission since. */
Cause has_lost_all_nodes(const DoctorInput *input)
{
    Strings forbidden = nodes_with(input, ACCESS_FORBIDDEN, ANY_NODE);
    size_t own = nodes_with(input, ACCESS_FORBIDDEN, OWN_NODE).count;
    if (!own || nodes_with(input, ACCESS_OK, ANY_NODE).count || input->installation.has_devices ||
        (forbidden.count == own && !runs_in_container(input->report)))
        return NO_CAUSE;
    return CAUSE(
        "its device nodes are there, and a control group forbids them all, as happens to a "
        "running container at systemctl daemon-reload",
        "Restart the container. For a service, see its DevicePolicy and DeviceAllow.");
}

Cause is_blocked_by_cgroup(const DoctorInput *input)
{
    Strings nodes = nodes_with(input, ACCESS_FORBIDDEN, OWN_NODE);
    if (!nodes.count)
        return NO_CAUSE;
    return CAUSE(
        FORMAT("a control group keeps this process from %s", joined(input, nodes)),
        "Unless that is meant, ask the scheduler or the container's runtime for the card.");
}

Cause is_not_in_container(const DoctorInput *input)
{
    bool lacks_node = input->installation.has_devices && runs_in_container(input->report) &&
                      nodes_with(input, ACCESS_MISSING, OWN_NODE).count;
    return lacks_node || answers_number(&input->card->answers, CARD_masked, false)
               ? CAUSE("this container was given other cards",
                       "None is needed, unless this process should have more cards.")
               : NO_CAUSE;
}

/* /dev/nvidia-uvm comes with a module of its own, which no container or sandbox can load. */
static const char *remedy_for_missing(const DoctorInput *input)
{
    Strings nodes = nodes_with(input, ACCESS_MISSING, ANY_NODE);
    if (nodes.count == 1 && str_equal(nodes.items[0], "/dev/nvidia-uvm"))
        return remedy_for_kernel(
            input, FORMAT("Load the module nvidia_uvm: nvidia-modprobe -u -c 0.%s",
                          runs_in_container(input->report)
                              ? " Then start the container again, and see that it gets the node."
                              : ""));
    return remedy_to_pass_nodes(input, &nodes);
}

Cause lacks_own_node(const DoctorInput *input)
{
    Strings nodes = nodes_with(input, ACCESS_MISSING, OWN_NODE);
    const char *chosen = input->installation.runtime->vendor == VENDOR_NVIDIA
                             ? host_fact(input, "environment", "NVIDIA_VISIBLE_DEVICES")
                             : NULL;
    if (!nodes.count ||
        (!runs_in_container(input->report) && kernel_log_has_card_error(input).text))
        return NO_CAUSE;
    return CAUSE(FORMAT("%s is missing, as in a container that was not given this card%s",
                        joined(input, nodes),
                        chosen ? FORMAT(" (NVIDIA_VISIBLE_DEVICES is '%s')", chosen) : ""),
                 remedy_for_missing(input));
}

Cause lacks_node_permission(const DoctorInput *input)
{
    Strings nodes = nodes_with(input, ACCESS_DENIED, ANY_NODE);
    if (!nodes.count)
        return NO_CAUSE;
    bool is_of_render = any_pattern_matches("/dev/dri/* /dev/kfd", nodes.items[0]);
    return CAUSE(
        FORMAT("%s cannot be opened", joined(input, nodes)),
        remedy_to_join_group(input, is_of_render ? "render" : "that owns it (often video)"));
}

Cause lacks_shared_node(const DoctorInput *input)
{
    Strings forbidden = nodes_with(input, ACCESS_FORBIDDEN, ANY_NODE),
            missing = nodes_with(input, ACCESS_MISSING, ANY_NODE);
    if (forbidden.count)
        return CAUSE(FORMAT("a control group keeps this process from %s", joined(input, forbidden)),
                     FORMAT("Allow %s to the job or the container.", joined(input, forbidden)));
    return missing.count
               ? CAUSE(FORMAT("%s is missing", joined(input, missing)), remedy_for_missing(input))
               : NO_CAUSE;
}
