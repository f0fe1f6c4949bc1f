/* The command `diff`. */
#include "base/str.h"
#include "cli/cli.h"
#include "model/privacy.h"

/* A report that is kept may be checked next, and may become the baseline. */
static Report *load_new(Arena *arena, const Options *options, const Report *before,
                        const Policy *policy)
{
    uint32_t needs =
        options->save.path ? policy_needs(policy) : requirements_needs(&policy->device_filter);
    needs |= report_has_answer(before, DEEP_probe_kernel) ? NEEDS_PROBES : 0U;
    needs |= report_has_answer(before, DEEP_probe_speed) ? NEEDS_MEASURING : 0U;
    bool is_together = options->save.path && before->drivers.count &&
                       str_equal(before->drivers.items->origin, ORIGIN_TOGETHER);
    return load_report_for(arena, options_operand(options, 1), options,
                           needs | (is_together ? ALL_TOGETHER : 0U));
}

/* A baseline gets committed and a saved report uploaded, so this machine's report leaves out what
 * the baseline does. Figures that were measured for a requirement must stay for `check`. */
static Options options_of_baseline(const Options *options, const Report *before,
                                   const Report *after)
{
    Options own = *options;
    if (before->source != SOURCE_LIVE || options_operand(options, 1))
        return own;
    if (!report_host_name(before))
        own.given[OPTION_ANONYMOUS] = true;
    if (!before->collected_at && !report_has_answer(after, DEEP_probe_speed))
        own.given[OPTION_REPRODUCIBLE] = true;
    return own;
}

static int write_diff(Arena *arena, const PolicyOutput *output, CommandOutput result, int code)
{
    const GapInfo *gap = gaps_find(&output->diff->gaps, EFFECT_CANNOT_TELL);
    if (gap && output->options->reason)
        print_message(
            "no policy can make this diff pass (%s); with this one, it will give exit code 3",
            gap->name);
    FOR_EACH (const Destination, destination, output->options->destinations)
        code = destination->format->renderer->policy
                   ? policy_output_write(arena, output, destination, code)
                   : write_output(destination, result, code);
    return code;
}

static int run(Arena *arena, const Options *options)
{
    const char *old_path = options_operand(options, 0), *new_path = options_operand(options, 1);
    if ((options->given[OPTION_LABEL] || options->given[OPTION_REPRODUCIBLE] ||
         options->given[OPTION_ANONYMOUS]) &&
        !options->save.path) {
        print_message(
            "--label, --reproducible and --anonymous shape the report of --save, and need it");
        return EXIT_ERROR;
    }
    Text policy_bytes;
    Policy *policy = policy_output_prepare(arena, options, &policy_bytes);
    const Report *before = policy ? load_report(arena, old_path, options) : NULL;
    Report *after = before ? load_new(arena, options, before, policy) : NULL;
    if (!after)
        return EXIT_ERROR;
    /* The policy may name this host, whatever the report says of it. */
    policy->host = str_or(report_host_name(after), report_host_name(before));
    Options live = options_of_baseline(options, before, after);
    if (refuse_machine_id(&live))
        return EXIT_ERROR;
    if (live.given[OPTION_ANONYMOUS] && !options->given[OPTION_ANONYMOUS])
        report_anonymise(arena, after);
    bool is_unsaved = options->save.path &&
                      write_output(&options->save,
                                   (CommandOutput){.document = report_to_keep(arena, after, &live)},
                                   EXIT_PASSED) != EXIT_PASSED;

    Diff diff = diff_reports(arena, before, after, policy);
    if (refuse_unmatched_filter(options, &diff.gaps) ||
        (new_path && !require_recorded(arena, options, after, policy, &diff.gaps, &diff.verdict)))
        return EXIT_ERROR;
    policy_note_unjudged(arena, policy, &diff.gaps);
    const char *title = arena_printf(arena, "%s -> %s", report_title(arena, old_path),
                                     report_title(arena, new_path));
    Page page = diff_page(arena, &diff, policy, title, options->given[OPTION_ALL]);
    const Node *document = writes_document(options) ? diff_document(arena, &diff, policy) : NULL;
    return write_diff(arena, &(PolicyOutput){options, &diff, policy, &policy_bytes},
                      (CommandOutput){.document = document, .page = &page},
                      is_unsaved ? EXIT_ERROR : (int)verdict_exit_code(diff.verdict, &diff.gaps));
}

const Command diff_command = {
    .name = "diff",
    .operands = "OLD [NEW]",
    .summary = "Say what got worse between two reports",
    .details =
        "Without NEW, it compares with this machine. The exit code is 1 for a finding at the\n"
        "failing level, and 3 if there is none but one may be hidden. --all adds the info lines.\n"
        "-f policy prints the policy with an acceptance, bounded by the new value, for each\n"
        "finding that fails. A file that exists keeps its text, and gains those that it lacks.\n",
    .example = "clreport diff baseline.json --save report.json --also junit.xml",
    .min_operands = 1,
    .max_operands = 2,
    .options = {LIVE_OPTIONS, TAKES(LABEL), TAKES(REPRODUCIBLE), TAKES(ANONYMOUS), TAKES(SAVE),
                TAKES(REASON), TAKES(ALSO), TAKES(POLICY), TAKES(FAIL_ON), TAKES(ALL)},
    .outputs = {.document = true, .policy = true, .page = true, .has_verdict = true},
    .default_format = "text",
    .requires_recorded = true,
    .run = run,
};
