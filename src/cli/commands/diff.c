/* The command `diff`. */
#include "cli/cli.h"

/* For -f policy. */
static void warn_of_acceptances(const Gate *gate)
{
    const GapInfo *gap = gaps_find(&gate->diff.gaps, EFFECT_CANNOT_TELL);
    if (gap)
        print_message(
            "no policy can make this diff pass (%s); with this one, it will give exit code 3",
            gap->name);
    if (gate->check.matched < gate->check.wanted)
        print_message("no entry accepts an unmet requirement, so --check will still fail");
    if (gate->diff.suggests_any_machine && gate->diff.verdict == VERDICT_FAILED)
        print_message(
            "these entries fit only this processor and memory; if runners vary, add --any-machine");
}

static int write_diff(Arena *arena, const PolicyOutput *output, CommandOutput result, int code)
{
    FOR_EACH (const Destination, destination, output->options->destinations)
        code = destination->format->renderer->policy
                   ? policy_output_write(arena, output, destination, code)
                   : write_output(destination, result, code);
    return code;
}

static const char *find_conflict(const Options *options)
{
    const bool *given = options->given;
    bool is_kept = options->save.path || given[OPTION_UPDATE];
    if ((given[OPTION_REPRODUCIBLE] || given[OPTION_ANONYMOUS]) && !is_kept)
        return "--reproducible and --anonymous shape the report of --save or --update, and need "
               "one";
    if (given[OPTION_LABEL] && (options_operand(options, 1) || !(is_kept || given[OPTION_CHECK])))
        return "--label is for this machine's report, and needs --save, --update or --check";
    if ((given[OPTION_REQUIRE] || given[OPTION_COUNT]) && !given[OPTION_CHECK])
        return "--require and --count need --check";
    if (given[OPTION_UPDATE] && (given[OPTION_REASON] || given[OPTION_FAIL_ON]))
        return "--update takes every finding into the baseline, so it goes with neither -f policy "
               "nor --fail-on";
    return NULL;
}

static int run(Arena *arena, const Options *options)
{
    const char *conflict = find_conflict(options);
    if (conflict) {
        print_message("%s", conflict);
        return EXIT_ERROR;
    }
    Text policy_bytes;
    DiffInputs inputs;
    bool updates = options->given[OPTION_UPDATE];
    Policy *policy = policy_output_prepare(arena, options, &policy_bytes);
    if (!policy || !load_kernels(arena, options, policy) ||
        !diff_inputs_load(arena, options, policy, &inputs))
        return EXIT_ERROR;

    policy->fail_on = updates ? FAIL_ON_NEVER : policy->fail_on;
    Gate gate = gate_judge(arena, options, &inputs, policy);
    Diff *diff = &gate.diff;
    if (refuse_unmatched_filter(options, &diff->gaps) ||
        (updates && !baseline_update(arena, options, &inputs, policy, &gate)))
        return EXIT_ERROR;
    if (options->reason)
        warn_of_acceptances(&gate);
    Page page = gate_page(arena, options, &gate, policy),
         sent = has_recipient(options) ? gate_recipient_page(arena, options, &gate, policy) : page;
    const Node *document =
        writes_document(options) ? gate_document(arena, options, &gate, policy) : NULL;
    return write_diff(arena, &(PolicyOutput){options, &inputs, diff, policy, &policy_bytes},
                      (CommandOutput){.document = document, .page = &page, .recipient_page = &sent},
                      inputs.is_unsaved ? EXIT_ERROR
                                        : (int)verdict_exit_code(diff->verdict, &diff->gaps));
}

const Command diff_command = {
    .name = "diff",
    .operands = "OLD [NEW]",
    .summary = "Say what got worse between two reports",
    .details =
        "Without NEW, it compares with this machine. The exit code is 1 for a finding at the\n"
        "failing level, and 3 if there is none but one may be hidden. --all adds the info lines.\n"
        "--update shows the findings, replaces OLD with the new report, and exits with 0.\n"
        "-f policy prints the policy with an acceptance, bounded by the new value, for each\n"
        "finding that fails. A file that exists keeps its text, and gains those that it lacks.\n",
    .example = "clreport diff baseline.json --policy policy.yaml --check --save report.json",
    .min_operands = 1,
    .max_operands = 2,
    .options = {LIVE_OPTIONS, TAKES(LABEL), TAKES(REPRODUCIBLE), TAKES(ANONYMOUS), TAKES(SAVE),
                TAKES(UPDATE), TAKES(CHECK), TAKES(REQUIRE), TAKES(COUNT), TAKES(ANY_MACHINE),
                TAKES(REASON), TAKES(ALSO), TAKES(POLICY), TAKES(FAIL_ON), TAKES(ALL)},
    .outputs = {.document = true, .policy = true, .page = true, .has_verdict = true},
    .default_format = "text",
    .requires_recorded = true,
    .run = run,
};
