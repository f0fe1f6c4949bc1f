/* The baseline of `diff`, and the new report that is saved beside it or takes its place. A baseline
 * gets committed and a saved report uploaded, so the new one leaves out what the baseline does. */
#include "base/str.h"
#include "cli/cli.h"
#include "model/display.h"
#include "model/privacy.h"

bool baseline_load(Arena *arena, const Options *options, Baseline *baseline)
{
    const char *path = options_operand(options, 0);
    *baseline = (Baseline){.path = path};
    if (options->given[OPTION_UPDATE]) {
        FileKind kind = str_equal(path, "-") ? FILE_SPECIAL : file_kind(path);
        const Format *implied = format_by_ending(path);
        baseline->format = implied ? implied : format_by_name("json");
        if (kind == FILE_ABSENT && baseline->format->renderer &&
            baseline->format->renderer->document)
            return true;
        if (kind != FILE_REGULAR) {
            print_message("--update needs OLD to be a JSON or YAML file, and %s is none",
                          input_name(path));
            return false;
        }
    }
    baseline->report = load_report(arena, path, options);
    return baseline->report && (!options->given[OPTION_UPDATE] ||
                                read_replaceable_report(arena, path, &baseline->format));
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

/* The labels of --label, and then those of the baseline, which its user chose too. */
static const Node *labels_to_keep(Arena *arena, const Options *options, const Report *before)
{
    Node *labels = node_new(arena, NODE_MAP);
    node_add_members(labels, options->collect.labels);
    FOR_EACH_CHILD (label, node_get(before->host, "labels"))
        if (!node_get(labels, label->key))
            node_add_copy(labels, label->key, label);
    return labels;
}

Report *baseline_load_new(Arena *arena, const Options *options, Baseline *baseline, Policy *policy,
                          bool *is_unsaved)
{
    const Report *before = baseline->report;
    const char *path = options_operand(options, 1);
    Options own = *options;
    if (before && options->given[OPTION_UPDATE])
        own.collect.labels = labels_to_keep(arena, options, before);
    Report *after =
        load_report_for(arena, path, &own, policy, collection_flags(options, before, policy));
    if (!after)
        return NULL;
    /* The policy may name this host, whatever the report says of it. */
    policy->host = str_or(report_host_name(after), before ? report_host_name(before) : NULL);

    bool follows_baseline =
        options->given[OPTION_UPDATE] || (!path && before && before->source == SOURCE_LIVE);
    own.given[OPTION_ANONYMOUS] |= follows_baseline && !(before && report_host_name(before));
    /* Figures that were measured for a requirement must stay for `check`. */
    own.given[OPTION_REPRODUCIBLE] |= follows_baseline && !(before && before->collected_at) &&
                                      !report_has_answer(after, DEEP_probe_speed);
    if (refuse_machine_id(&own))
        return NULL;
    if (own.given[OPTION_ANONYMOUS] && (path || !options->given[OPTION_ANONYMOUS]))
        (path ? report_anonymise_saved : report_anonymise)(arena, after);
    *is_unsaved = options->save.path &&
                  write_output(&options->save,
                               (CommandOutput){.document = report_to_keep(arena, after, &own)},
                               EXIT_PASSED) != EXIT_PASSED;
    baseline->report = before ? before : after;
    return after;
}

/* The option that records what a device of the old report has and its partner lacks, or NULL. */
static const char *missing_depth(const Diff *diff)
{
    static const PropertyId records[] = {DEEP_probe_kernel, DEEP_measured_fp32, DEEP_user_kernels};
    FOR_EACH (const Pair, pair, diff->pairing.pairs)
        for (size_t i = 0; i < COUNT_OF(records); i++)
            if (pair->part->before->of[records[i]] && !pair->part->after->of[records[i]])
                return probing_option(&property_table[records[i]]);
    return NULL;
}

/* Why a baseline made of the new report would guard less than it should, or NULL. */
static const char *why_unfit(Arena *arena, const Diff *diff, const Policy *policy)
{
    if (report_is_incomplete(diff->after) || diff->gaps.of[GAP_PROPERTIES_MISSING].is_present ||
        diff->gaps.of[GAP_NOT_RECORDED].is_present)
        return "the new report is incomplete";
    if (!policy_covers_a_device(policy, diff->after))
        return "the new report has no device";
    if (diff->has_unasked_devices)
        return "it has drivers that --driver leaves out";
    const char *option = missing_depth(diff);
    return option ? arena_printf(arena,
                                 "it has results of %s that the new report lacks; to do without "
                                 "them, delete it first",
                                 option)
                  : NULL;
}

bool baseline_update(Arena *arena, const Options *options, const Baseline *baseline,
                     const Policy *policy, Diff *diff)
{
    const Report *before = diff->before, *after = diff->after;
    const char *unfit = diff->verdict == VERDICT_FAILED ? "the new report fails the check"
                                                        : why_unfit(arena, diff, policy);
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
    return write_output(&(Destination){baseline->format, baseline->path},
                        (CommandOutput){.document = report_to_keep(arena, after, &own)},
                        EXIT_PASSED) == EXIT_PASSED;
}
