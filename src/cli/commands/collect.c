/* The command `collect`. */
#include "cli/cli.h"

static int run(Arena *arena, const Options *options)
{
    Policy *policy = load_policy(arena, options);
    const Report *report = policy && load_kernels(arena, options, policy)
                               ? load_report_for(arena, NULL, options, policy, policy_needs(policy))
                               : NULL;
    if (!report)
        return EXIT_ERROR;
    return write_outputs(options,
                         (CommandOutput){.document = report_to_keep(arena, report, options)},
                         exit_code_of_collecting(report, true));
}

const Command collect_command = {
    .name = "collect",
    .operands = "",
    .summary = "Write this machine's report",
    .details =
        "Each driver is asked in a process of its own. If one crashes or hangs, the report\n"
        "is still written, names the cause, and the exit code is 3. With --policy, it builds\n"
        "the policy's kernels, and probes or measures if a requirement needs that.\n",
    .example = "clreport collect --label rack=b4 -o report.yaml",
    .options = {LIVE_OPTIONS, TAKES(POLICY), TAKES(LABEL), TAKES(REPRODUCIBLE), TAKES(ANONYMOUS)},
    .outputs = {.document = true},
    .default_format = "json",
    .run = run,
};
