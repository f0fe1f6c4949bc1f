/* The outcome of `diff`, which with --check is that of two commands in one. */
#include "base/str.h"
#include "cli/cli.h"

/* A file that failed in the old report too is no finding of a diff. */
static bool has_unreported_failure(const Diff *diff)
{
    FOR_EACH (const Pair, pair, diff->pairing.pairs)
        FOR_EACH (const Build, build, *answers_builds(pair->part->after))
            if (build->status == PROBE_FAILED &&
                !findings_find(&diff->findings, RULE_KERNEL_FAILED, build->file))
                return true;
    return false;
}

Gate gate_judge(Arena *arena, const Options *options, const DiffInputs *inputs, Policy *policy)
{
    const Report *after = inputs->after;
    Gate gate = {.diff = diff_reports(arena, inputs->before, after, policy)};
    Diff *diff = &gate.diff;
    diff_add_diagnoses(arena, diff, policy);
    if (options_operand(options, 1))
        diff->verdict = policy_require_recorded(arena, policy, after, &diff->gaps, diff->verdict);
    if (!options->given[OPTION_CHECK]) {
        policy_note_unjudged(arena, policy, &diff->gaps);
        if (has_unreported_failure(diff))
            gaps_add(arena, &diff->gaps, GAP_REQUIREMENTS_UNJUDGED, "that every file builds");
        diff_try_any_machine(diff, policy);
        return gate;
    }
    gate.check = check_report_shown_as(arena, inputs->as_given, after, policy);
    if (gate.check.verdict != VERDICT_FAILED)
        diff_try_any_machine(diff, policy);
    diff_add_problems(arena, diff, policy, &gate.check.problems);
    gaps_add_all(arena, &diff->gaps, &gate.check.gaps, NULL);
    diff->verdict = verdict_worse(diff->verdict, gate.check.verdict);
    return gate;
}

Page gate_page(Arena *arena, const Options *options, const Gate *gate, const Policy *policy)
{
    const char *title =
        arena_printf(arena, "%s -> %s", report_title(arena, options_operand(options, 0)),
                     report_title(arena, options_operand(options, 1)));
    Page page = diff_page(arena, &gate->diff, policy, title, options->given[OPTION_ALL]);
    bool is_first = gate->diff.before == gate->diff.after;
    if (is_first) {
        page.title = report_title(arena, options_operand(options, 1));
        page.legend = (Strings){0};
        page.conclusion = "there was no baseline";
    }
    if (options->given[OPTION_CHECK])
        check_add_to_page(arena, &page, &gate->check, policy);
    if (gate->diff.renews_baseline)
        page.conclusion =
            arena_printf(arena, "%s; the new report is now the baseline", page.conclusion);
    return page;
}

Page gate_recipient_page(Arena *arena, const Options *options, const Gate *gate,
                         const Policy *policy)
{
    const char *new_path = options_operand(options, 1);
    Page page = diff_recipient_page(
        arena, &gate->diff, policy, report_title(arena, options_operand(options, 0)),
        new_path ? report_title(arena, new_path) : "that of the machine itself");
    if (options->given[OPTION_CHECK])
        check_add_to_recipient_page(arena, &page, &gate->check, policy);
    if (gate->diff.renews_baseline)
        strings_add(arena, &page.preamble, "Later reports will be compared with the new one.");
    return page;
}

Node *gate_document(Arena *arena, const Options *options, const Gate *gate, const Policy *policy)
{
    Node *root = diff_document(arena, &gate->diff, policy);
    if (options->given[OPTION_CHECK])
        check_write(node_add(root, "check", NODE_MAP), &gate->check);
    return root;
}
