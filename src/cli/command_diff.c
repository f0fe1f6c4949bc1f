#include "cli/deliver.h"
#include "cli/load.h"
#include "diff/diff_node.h"
#include "diff/diff_summary.h"

static int run(Arena *arena, const Options *options)
{
    const char *old_path = options_operand(options, 0), *new_path = options_operand(options, 1);
    Policy *policy = load_policy(arena, options);
    const Report *before = policy ? load_report(arena, old_path, options) : NULL;
    if (!before)
        return EXIT_TROUBLE;
    bool needs_probes =
        report_has_probes(before) || requirements_need_probes(&policy->device_filter);
    const Report *after = load_report_for(arena, new_path, options, needs_probes ? WITH_PROBES : 0);
    if (!after)
        return EXIT_TROUBLE;

    Diff diff = diff_reports(arena, before, after, policy);
    if (refuse_idle_policy(options, &diff.gaps))
        return EXIT_TROUBLE;
    const char *title = arena_printf(arena, "%s -> %s", report_title(arena, old_path),
                                     report_title(arena, new_path));
    Summary summary = diff_summary(arena, &diff, policy, title, options->given & OPTION(ALL));
    return deliver(options,
                   (Product){.document = diff_document(arena, &diff, policy), .summary = &summary},
                   (int)verdict_exit_code(diff.verdict, &diff.gaps));
}

const Command diff_command = {
    .name = "diff",
    .operands = "OLD [NEW]",
    .summary = "Say what got worse between two reports",
    .details =
        "Without NEW, it compares with this machine. The exit code is 1 for a finding at the\n"
        "failing level, and 3 if there is none but one may be hidden. --all adds the info lines.\n",
    .example = "clreport diff before.json after.json --also junit.xml",
    .fewest_operands = 1,
    .most_operands = 2,
    .options = LIVE_OPTIONS | OPTION(ALSO) | OPTION(POLICY) | OPTION(FAIL_ON) | OPTION(ALL),
    .offer = {.document = true, .summary = true},
    .default_format = "text",
    .run = run,
};
