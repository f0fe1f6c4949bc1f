#include "check/check_node.h"
#include "check/check_summary.h"
#include "cli/deliver.h"
#include "cli/load.h"

static int run(Arena *arena, const Options *options)
{
    const char *path = options_operand(options, 0);
    Policy *policy = load_policy(arena, options);
    if (!policy)
        return EXIT_TROUBLE;
    bool needs_probes = requirements_need_probes(&policy->requirements) ||
                        requirements_need_probes(&policy->device_filter);
    const Report *report =
        load_report_for(arena, path, options, WITHOUT_ADVICE | (needs_probes ? WITH_PROBES : 0U));
    if (!report)
        return EXIT_TROUBLE;

    Check check = check_report(arena, report, policy);
    Summary summary = check_summary(arena, &check, policy, report_title(arena, path));
    return deliver(options,
                   (Product){.document = check_document(arena, &check), .summary = &summary},
                   (int)verdict_exit_code(check.verdict, &check.gaps));
}

const Command check_command = {
    .name = "check",
    .operands = "[REPORT]",
    .summary = "Require that one device has all that you need",
    .details =
        "Without REPORT, it checks this machine. What is unknown counts as not met. With no\n"
        "requirement it asks for an available device, and no crash, hang or failed probe.\n"
        "\n"
        "Requirements:\n"
        "  cl_khr_fp64               an extension or OpenCL C feature\n"
        "  image_support             a boolean; '!' in front negates any requirement\n"
        "  max_mem_alloc_size>=2GiB  a number: >=, <=, >, <, = or !=\n"
        "  driver_version>=535.104   a version\n"
        "  type=gpu                  a flag, a member of a list, or the whole text\n"
        "  name~H100                 a part of the text\n"
        "  platform.name~CUDA        a property of the device's platform\n"
        "  card.link_width>=16       a fact of its card on the PCI bus\n"
        "  probe_kernel                a kernel builds, runs and gives the right result\n",
    .example = "clreport check --require cl_khr_fp64 --require 'max_mem_alloc_size>=2GiB'",
    .most_operands = 1,
    .options = LIVE_OPTIONS | OPTION(ALSO) | OPTION(REQUIRE) | OPTION(COUNT) | OPTION(POLICY),
    .offer = {.document = true, .summary = true},
    .default_format = "text",
    .run = run,
};
