/* The command `doctor`. */
#include "cli/cli.h"

static int run(Arena *arena, const Options *options)
{
    const char *path = options_operand(options, 0);
    Policy *policy = load_policy(arena, options);
    if (!policy)
        return EXIT_ERROR;
    /* Like its requirements, a policy's kernels ask something of the machine, and are no fault of
     * it. */
    policy->kernel_sets.count = 0;
    /* A policy that only watches changes must not turn a health check off. */
    if (policy->fail_on == FAIL_ON_NEVER && !options->given[OPTION_FAIL_ON])
        policy->fail_on = FAIL_ON_REGRESSION;
    const Report *report =
        load_kernels(arena, options, policy)
            ? load_report_for(arena, path, options, policy,
                              WITH_PROBES | WITHOUT_ADVICE |
                                  (options->given[OPTION_ALL] ? EXPLAINING_ALL : 0U))
            : NULL;
    if (!report)
        return EXIT_ERROR;
    policy->host = report_host_name(report);
    DoctorResult result = doctor_examine(arena, report, policy);
    if (path)
        result.verdict =
            policy_require_recorded(arena, policy, report, &result.gaps, result.verdict);
    const char *name = report_title(arena, path);
    Page page = doctor_page(arena, &result, policy, name, options->given[OPTION_ALL]),
         sent = has_recipient(options) ? doctor_recipient_page(arena, &result, policy, name) : page;
    return write_outputs(options,
                         (CommandOutput){.document = doctor_document(arena, &result, policy),
                                         .page = &page,
                                         .recipient_page = &sent},
                         (int)verdict_exit_code(result.verdict, &result.gaps));
}

const Command doctor_command = {
    .name = "doctor",
    .operands = "[REPORT]",
    .summary = "Say what is wrong with one machine, why, and what to do",
    .details = "Without REPORT, it examines this machine and runs the probes. The exit code is 1\n"
               "for a fault: no usable device, a failed driver or probe, drivers that clash, or a\n"
               "card that its installed driver does not offer. --fail-on takes fault or warning.\n",
    .example = "clreport doctor --fail-on warning",
    .max_operands = 1,
    .options = {LIVE_OPTIONS, TAKES(ALSO), TAKES(POLICY), TAKES(FAIL_ON), TAKES(ALL)},
    .outputs = {.document = true, .page = true, .has_verdict = true},
    .default_format = "text",
    .requires_recorded = true,
    .run = run,
};
