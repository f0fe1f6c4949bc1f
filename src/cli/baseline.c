/* The baseline of `diff`, and the new report that is saved beside it or takes its place. A baseline
 * gets committed and a saved report uploaded, so the new one leaves out what the baseline does. */
#include "base/str.h"
#include "cli/cli.h"
#include "model/display.h"
#include "model/privacy.h"

/* `before` stays NULL if --update is to make the first baseline. */
static bool load_baseline(Arena *arena, const Options *options, DiffInputs *inputs)
{
    const char *path = options_operand(options, 0);
    if (options->given[OPTION_UPDATE]) {
        FileKind kind = str_equal(path, "-") ? FILE_SPECIAL : file_kind(path);
        const Format *implied = format_by_ending(path);
        inputs->format = implied ? implied : format_by_name("json");
        if (kind == FILE_ABSENT && inputs->format->renderer && inputs->format->renderer->document)
            return true;
        if (kind != FILE_REGULAR) {
            print_message("--update needs OLD to be a JSON or YAML file, and %s is none",
                          input_name(path));
            return false;
        }
    }
    Error error;
    inputs->before = load_report(arena, path, options);
    if (!inputs->before || !options->given[OPTION_UPDATE] ||
        read_replaceable_report(arena, path, &inputs->format, &error))
        return inputs->before;
    print_message("%s; --update replaces only a report without comments, as convert writes it",
                  error_describe(arena, path, &error));
    return false;
}

/* A report that is kept may be checked next, and may become the baseline. */
static uint32_t collection_flags(const Options *options, const Report *before, const Policy *policy)
{
    bool is_checked = options->save.path || options->given[OPTION_CHECK] || !before,
         is_kept = options->save.path || options->given[OPTION_UPDATE];
    uint32_t flags = is_checked ? policy_needs(policy) : requirements_needs(&policy->device_filter);
    flags |= options->given[OPTION_CHECK] ? WITHOUT_ADVICE : 0U;
    if (!before)
        return flags;
    flags |= report_has_answer(before, DEEP_probe_kernel) ? WITH_PROBES : 0U;
    flags |= report_has_answer(before, DEEP_probe_speed) ? WITH_SPEED : 0U;
    bool was_together =
        before->drivers.count && str_equal(before->drivers.items->origin, ORIGIN_TOGETHER);
    return flags | (is_kept && was_together ? ALL_TOGETHER : 0U);
}

/* The baseline's user chose its labels, so they stay unless the new report has others. */
static void keep_labels(const Report *before, Report *after)
{
    const Node *old = node_get(before->host, "labels"), *own = node_get(after->host, "labels");
    if (!node_first(old))
        return;
    Node *labels = node_new(after->host->arena, NODE_MAP);
    node_add_members(labels, own);
    node_add_members_except(labels, old, own);
    report_set_labels(after, labels);
}

/* The options, with what the baseline implies for a report that goes beside it or over it. */
static Options follow_baseline(const Options *options, const Report *before, const Report *after)
{
    Options own = *options;
    if (options->given[OPTION_UPDATE] ||
        (!options_operand(options, 1) && before->source == SOURCE_LIVE)) {
        own.given[OPTION_ANONYMOUS] |= !before || !report_host_name(before);
        /* Figures that were measured for a requirement must stay for `check`. */
        own.given[OPTION_REPRODUCIBLE] |=
            !(before && before->collected_at) && !report_has_answer(after, DEEP_probe_speed);
    }
    return own;
}

bool diff_inputs_load(Arena *arena, const Options *options, Policy *policy, DiffInputs *inputs)
{
    *inputs = (DiffInputs){0};
    if (!load_baseline(arena, options, inputs))
        return false;
    const Report *before = inputs->before;
    const char *path = options_operand(options, 1);
    Report *after = load_report_for(arena, path, options, policy,
                                    collection_flags(options, before, policy) | UNREDACTED);
    if (!after)
        return false;
    Options own = follow_baseline(options, before, after);
    if (refuse_machine_id(&own))
        return false;
    inputs->as_given = options->given[OPTION_CHECK] ? report_copy(arena, after) : NULL;
    if (before && options->given[OPTION_UPDATE])
        keep_labels(before, after);
    /* The policy may name this host, whatever the report says of it. */
    policy->host = str_or(report_host_name(after), before ? report_host_name(before) : NULL);
    if (!path)
        redact_collected(arena, after, &own);
    else if (own.given[OPTION_ANONYMOUS])
        report_anonymise_saved(arena, after);
    inputs->before = before ? before : after;
    inputs->after = after;
    inputs->is_unsaved =
        options->save.path &&
        write_output(&options->save,
                     (CommandOutput){.document = report_to_keep(arena, after, &own)},
                     EXIT_PASSED) != EXIT_PASSED;
    return true;
}

/* The option that records what the old report has and the new one lacks, or NULL. Only a policy
 * tells that a file is no longer to be built. */
static const char *missing_depth(Arena *arena, const Diff *diff, const Policy *policy)
{
    static const PropertyId records[] = {DEEP_probe_kernel, DEEP_measured_fp32, DEEP_user_kernels};
    for (const PropertyId *id = records; id < records + COUNT_OF(records); id++) {
        bool is_missing =
            report_has_answer(diff->before, *id) && !report_has_answer(diff->after, *id);
        FOR_EACH (const Pair, pair, diff->pairing.pairs)
            is_missing |= (pair->part->before->of[*id] && !pair->part->after->of[*id]) ||
                          (*id == DEEP_user_kernels && !policy->kernel_sets.count &&
                           builds_not_repeated(arena, pair->part).count);
        if (is_missing)
            return probing_option(&property_table[*id]);
    }
    return NULL;
}

/* Why a baseline made of the new report would guard less than it should, or NULL. */
static const char *why_unfit(Arena *arena, const Gate *gate, const Policy *policy)
{
    const Diff *diff = &gate->diff;
    if (diff->verdict == VERDICT_FAILED)
        return "the new report fails the check";
    if (report_is_incomplete(diff->after) || diff->gaps.of[GAP_PROPERTIES_MISSING].is_present ||
        diff->gaps.of[GAP_NOT_RECORDED].is_present)
        return "the new report is incomplete";
    if (!policy_covers_a_device(policy, diff->after))
        return "the new report has no device";
    if (gate->check.verdict == VERDICT_INCOMPLETE)
        return "the check cannot tell";
    if (diff->unasked.count ||
        !report_only_driver(diff->before) != !report_only_driver(diff->after))
        return "the two reports were not collected with the same --driver";
    const char *option = missing_depth(arena, diff, policy);
    return option ? arena_printf(arena,
                                 "it has results of %s that the new report lacks; to do without "
                                 "them, delete it first",
                                 option)
                  : NULL;
}

bool baseline_update(Arena *arena, const Options *options, const DiffInputs *inputs,
                     const Policy *policy, Gate *gate)
{
    Diff *diff = &gate->diff;
    const Report *before = diff->before, *after = diff->after;
    const char *unfit = why_unfit(arena, gate, policy);
    if (unfit) {
        gaps_add(arena, &diff->gaps, GAP_BASELINE_KEPT, unfit);
        diff->verdict = verdict_worse(diff->verdict, VERDICT_INCOMPLETE);
        return true;
    }
    Options own = *options;
    bool keeps_figures = options->given[OPTION_MEASURE] ||
                         (before != after && report_has_answer(before, DEEP_measured_fp32));
    own.given[OPTION_REPRODUCIBLE] |= (before == after || !before->collected_at) && !keeps_figures;
    diff->renews_baseline = true;
    diff->verdict = VERDICT_PASSED;
    return write_output(&(Destination){inputs->format, options_operand(options, 0)},
                        (CommandOutput){.document = report_to_keep(arena, after, &own)},
                        EXIT_PASSED) == EXIT_PASSED;
}
