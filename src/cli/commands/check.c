/* The command `check`. */
#include "check/check.h"
#include "cli/cli.h"

static int run(Arena *arena, const Options *options)
{
    const char *path = options_operand(options, 0);
    Policy *policy = load_policy(arena, options);
    if (!policy)
        return EXIT_ERROR;

    const Report *report =
        load_report_for(arena, path, options, WITHOUT_ADVICE | policy_needs(policy));
    if (!report)
        return EXIT_ERROR;

    if (path && options->given[OPTION_LABEL])
        print_message("--label has no effect, since this machine is not collected");
    policy->host = report_host_name(report);
    Check check = check_report(arena, report, policy);
    if (path && !require_recorded(arena, options, report, policy, &check.gaps, &check.verdict))
        return EXIT_ERROR;
    Page page = check_page(arena, &check, policy, report_title(arena, path));
    return write_outputs(options,
                         (CommandOutput){.document = check_document(arena, &check), .page = &page},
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
        "  host.kernel>=6.8          a fact of the host; label.KEY is one of its labels\n"
        "  probe_kernel              a kernel builds, runs and gives the right result\n"
        "  measured_fp32>=50TFLOPS   a figure of --measure\n"
        "  name~H100 or name~H200    either of two or more\n",
    .example = "clreport check --require cl_khr_fp64 --require 'max_mem_alloc_size>=2GiB'",
    .max_operands = 1,
    .options = {LIVE_OPTIONS, TAKES(ALSO), TAKES(REQUIRE), TAKES(COUNT), TAKES(POLICY),
                TAKES(LABEL)},
    .outputs = {.document = true, .page = true, .has_verdict = true},
    .default_format = "text",
    .requires_recorded = true,
    .run = run,
};
