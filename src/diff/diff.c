/* Compares two reports, part by part. */
#include "base/str.h"
#include "diff/internal.h"
#include "doctor/doctor.h"

typedef struct {
    Arena *arena;
    Diff *diff;
    const Policy *policy;
    Map reported_by_devices; /* the items of findings about devices, by platform and direction */
    Map platforms_seen;
} DiffContext;

static Key item_key(const Platform *platform, Direction direction, const char *item)
{
    return (Key){{(uintptr_t)platform, direction}, {item}};
}

static bool is_same_collector(const Report *before, const Report *after)
{
    return before->source == SOURCE_LIVE && after->source == SOURCE_LIVE &&
           str_equal(before->generator, after->generator);
}

static void compare_devices(DiffContext *context, Pair *pair)
{
    Arena *arena = context->arena;
    Diff *diff = context->diff;
    const Device *before = pair->before.device, *after = pair->after.device;
    Part *part = part_of_device(arena, answers_text(&after->answers, DEVICE_name) ? &pair->after
                                                                                  : &pair->before);
    part->before = &before->answers;
    part->after = &after->answers;
    pair->part = part;

    Findings findings = compare_part(arena, part, context->policy);
    drop_side_effects(&findings, pair->before.platform->devices.count,
                      pair->after.platform->devices.count);
    compare_unknown_keys(arena, &findings, part, before->extra_answers, after->extra_answers);
    if (after->answers.of[DEEP_probe_kernel] && before->answers.of[DEEP_probe_kernel])
        compare_unknown_keys(arena, &findings, part, before->extra_deep_answers,
                             after->extra_deep_answers);
    if (pair->is_other_model)
        findings_add(arena, &findings,
                     ignores_machine(context->policy, part) ? RULE_MACHINE_CHANGED
                                                            : RULE_DEVICE_REPLACED,
                     MESSAGE_OTHER_MODEL, part)
            ->details[0] = device_name(before);
    if (pair->is_ambiguous)
        findings_add(arena, &findings, RULE_PAIRING_AMBIGUOUS, MESSAGE_AMBIGUOUS, part);
    note_probes_not_run(arena, &findings, part);
    note_speed_gaps(arena, &diff->gaps, context->policy, part);
    pair->not_compared = note_one_sided_properties(arena, &diff->gaps, part->before, part->after,
                                                   is_same_collector(diff->before, diff->after));

    findings_append(arena, &diff->raw_findings, findings);
    FOR_EACH (const Finding, finding, findings) {
        Map *reported = &context->reported_by_devices;
        if (finding->item)
            map_mark(arena, reported,
                     item_key(pair->after.platform, finding->direction, finding->item));
        FOR_EACH (const char *, name, finding->related)
            map_mark(arena, reported, item_key(pair->after.platform, finding->direction, *name));
    }
}

/* A platform's extensions are those that all its devices have, so their changes are not repeated.
 */
static void compare_platforms(DiffContext *context, const Platform *before, const Platform *after)
{
    Arena *arena = context->arena;
    if (!map_mark(arena, &context->platforms_seen,
                  (Key){.numbers = {(uintptr_t)before, (uintptr_t)after}}))
        return;
    Part *part = part_of_platform(arena, after);
    part->before = &before->answers;
    Findings findings = compare_part(arena, part, context->policy);
    compare_unknown_keys(arena, &findings, part, before->extra_answers, after->extra_answers);
    FOR_EACH (const Finding, finding, findings)
        if (!map_get(&context->reported_by_devices,
                     item_key(after, finding->direction, finding->item)))
            *VECTOR_PUSH(arena, context->diff->raw_findings) = *finding;
}

typedef struct {
    const Platform *platform;
    size_t count;
} NameCount;

static NameCount *count_of_name(Arena *arena, Map *by_name, const Platform *platform)
{
    return map_get_or_add(arena, by_name, text_key(platform_name(platform)), sizeof(NameCount));
}

static Map index_empty_platforms(Arena *arena, const Report *report)
{
    Map by_name = {0};
    FOR_EACH (const Platform, platform, report->platforms) {
        NameCount *same_name = count_of_name(arena, &by_name, platform);
        if (platform->devices.count == 0)
            *same_name = (NameCount){platform, same_name->count + 1};
    }
    return by_name;
}

/* Platforms are paired through their devices, or by a unique name if they have none. */
static void compare_empty_platforms(DiffContext *context, const Report *before, const Report *after)
{
    Arena *arena = context->arena;
    /* In a truncated dump, a platform may only seem to have no devices. */
    if (before->incomplete.count || after->incomplete.count)
        return;
    Map earlier = index_empty_platforms(arena, before), later = index_empty_platforms(arena, after);
    FOR_EACH (const Platform, platform, before->platforms) {
        const NameCount *was = count_of_name(arena, &earlier, platform),
                        *is = count_of_name(arena, &later, platform);
        if (was->count == 1 && is->count == 1 && context->policy->device_filter.count == 0)
            compare_platforms(context, was->platform, is->platform);
    }
}

static void compare_driver_clashes(Arena *arena, Diff *diff)
{
    const Together *before = &diff->before->together, *after = &diff->after->together;
    if (drivers_clash(diff->before)) {
        if (after->was_tried && after->status == DRIVER_OK)
            findings_add(arena, &diff->raw_findings, RULE_DRIVER_RECOVERED, MESSAGE_CLASH_RESOLVED,
                         &whole_host);
    } else if (drivers_clash(diff->after)) {
        Finding *clash = add_clash(arena, &diff->raw_findings, diff->after);
        if (!before->was_tried)
            clash->severity = SEVERITY_WARNING;
    } else if (before->was_tried && !after->was_tried) {
        gaps_add(arena, &diff->gaps, GAP_NOT_TRIED_TOGETHER, NULL);
    }
}

/* Without a pair, the diff proves something only if the old report is complete and had devices. */
static void note_nothing_compared(Arena *arena, Diff *diff, const Policy *policy)
{
    if (report_is_incomplete(diff->before) || !policy_covers_a_device(policy, diff->before))
        gaps_add(arena, &diff->gaps, GAP_NOTHING_COMPARED, NULL);
    else if (diff->unasked.count)
        gaps_add(arena, &diff->gaps, GAP_NO_COMMON_DRIVER, NULL);
}

static void note_gaps_of_reports(Arena *arena, Diff *diff, const Policy *policy)
{
    Gaps *gaps = &diff->gaps;
    if (report_is_incomplete(diff->after))
        gaps_add(arena, gaps, GAP_REPORT_INCOMPLETE, NULL);
    if (diff->pairing.pairs.count == 0)
        note_nothing_compared(arena, diff, policy);
    FOR_EACH (const Part *, device, diff->hidden)
        gaps_add(arena, gaps, GAP_DEVICES_HIDDEN, part_describe_device(arena, *device));
    if (policy->device_filter.count)
        policy_listings(arena, policy, diff->after, gaps);
    if (!policy_filter_matches(policy, diff->before) && !policy_filter_matches(policy, diff->after))
        gaps_add(arena, gaps, GAP_FILTER_FITS_NOTHING, NULL);
}

Diff diff_reports(Arena *arena, const Report *before, const Report *after, Policy *policy)
{
    Diff diff = {before, after, pair_devices(arena, before, after),
                 .cards = pair_cards(arena, before, after)};
    DiffContext context = {.arena = arena, .diff = &diff, .policy = policy};
    VECTOR_FILTER(const Pair, pair, diff.pairing.pairs,
                  policy_may_cover(policy, pair->before.platform, pair->before.device) ||
                      policy_may_cover(policy, pair->after.platform, pair->after.device));

    FOR_EACH (Pair, pair, diff.pairing.pairs)
        compare_devices(&context, pair);
    FOR_EACH (const Pair, pair, diff.pairing.pairs)
        compare_platforms(&context, pair->before.platform, pair->after.platform);
    compare_empty_platforms(&context, before, after);
    compare_cards(arena, &diff, policy);
    compare_hardware(arena, &diff, policy);
    compare_driver_clashes(arena, &diff);
    find_lost_and_added(arena, &diff, policy);
    explain_divided_cards(arena, &diff);

    diff.host_changes = find_host_changes(arena, &diff);
    diff.findings = findings_finish(arena, &diff.raw_findings, policy);
    note_gaps_of_reports(arena, &diff, policy);
    diff.verdict = verdict_of(policy, &diff.findings, 0, &diff.gaps);
    return diff;
}

static bool has_gains(const Diff *diff)
{
    return findings_count(&diff->findings).of[SEVERITY_IMPROVEMENT];
}

static bool pairs_a_processor(const Diff *diff)
{
    FOR_EACH (const Pair, pair, diff->pairing.pairs)
        if (answers_are_of_host_processor(pair->part->after))
            return true;
    return false;
}

void diff_try_any_machine(Diff *diff, const Policy *policy)
{
    bool has_failed = diff->verdict == VERDICT_FAILED;
    if (policy->any_machine || !(has_failed || has_gains(diff)) || !pairs_a_processor(diff))
        return;
    Arena scratch = {0};
    Policy *lenient = arena_copy(&scratch, policy, sizeof *policy);
    lenient->any_machine = true;
    VECTOR_CLONE(&scratch, lenient->acceptances); /* which a diff marks as used */
    Diff other = diff_reports(&scratch, diff->before, diff->after, lenient);
    diff->suggests_any_machine = has_failed ? other.verdict != VERDICT_FAILED : !has_gains(&other);
    arena_free(&scratch);
}

static Key problem_key(const Finding *finding)
{
    return (Key){{finding->rule, (uintptr_t)finding->property, (uintptr_t)finding->part->after},
                 {finding->item}};
}

void diff_add_problems(Arena *arena, Diff *diff, const Policy *policy, const Findings *problems)
{
    Map known = {0};
    Findings others = {0};
    FOR_EACH (Finding, finding, diff->raw_findings)
        map_put(arena, &known, problem_key(finding), finding);
    FOR_EACH (const Finding, problem, *problems) {
        Finding *same = map_get(&known, problem_key(problem));
        if (!same && problem->is_unhealthy) {
            *VECTOR_PUSH(arena, others) = *problem;
        } else if (same && policy_fails(policy, problem) && !policy_fails(policy, same)) {
            same->severity = problem->severity;
            same->is_unhealthy = true;
            same->accepted_by = NULL;
        }
    }
    findings_append(arena, &diff->raw_findings, others);
    diff->findings = findings_in_reading_order(arena, &diff->raw_findings);
}
