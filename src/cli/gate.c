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

static bool is_decided_alike(const Check *one, const Check *other)
{
    bool is_alike = one->required.group == other->required.group &&
                    one->required.uncertain_group == other->required.uncertain_group &&
                    one->devices.count == other->devices.count;
    for (size_t i = 0; is_alike && i < one->devices.count; i++)
        is_alike = one->devices.items[i].unmet == other->devices.items[i].unmet &&
                   one->devices.items[i].unknown == other->devices.items[i].unknown;
    return is_alike;
}

/* The output stays anonymous, except for a host's name or a UUID that the policy asks about. */
static Check check_new_report(Arena *arena, const DiffInputs *inputs, Policy *policy)
{
    Check check = check_report(arena, inputs->after, policy);
    if (!inputs->unredacted)
        return check;
    Check exact = check_report(arena, inputs->unredacted, policy);
    if (is_decided_alike(&check, &exact))
        return check;
    exact.problems = check.problems;
    exact.hints = check.hints;
    return exact;
}

Gate gate_judge(Arena *arena, const Options *options, const DiffInputs *inputs, Policy *policy)
{
    const Report *after = inputs->after;
    Gate gate = {.diff = diff_reports(arena, inputs->before, after, policy)};
    Diff *diff = &gate.diff;
    if (options_operand(options, 1))
        diff->verdict = policy_require_recorded(arena, policy, after, &diff->gaps, diff->verdict);
    if (!options->given[OPTION_CHECK]) {
        policy_note_unjudged(arena, policy, &diff->gaps);
        if (has_unreported_failure(diff))
            gaps_add(arena, &diff->gaps, GAP_REQUIREMENTS_UNJUDGED, "that every file builds");
        diff_try_any_machine(diff, policy);
        return gate;
    }
    gate.check = check_new_report(arena, inputs, policy);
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

Node *gate_document(Arena *arena, const Options *options, const Gate *gate, const Policy *policy)
{
    Node *root = diff_document(arena, &gate->diff, policy);
    if (options->given[OPTION_CHECK])
        check_write(node_add(root, "check", NODE_MAP), &gate->check);
    return root;
}
