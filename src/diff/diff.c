/* Compares two reports, part by part. */
#include "base/str.h"
#include "diff/internal.h"
#include "doctor/doctor.h"

/* Adds a finding for each key of `these` that `those` lacks or, if asked, has otherwise. */
static void note_unknown_keys(Arena *arena, Findings *findings, const Node *these,
                              const Node *those, const char *if_absent, bool compare_values)
{
    Map others = {0};
    for (Node *member = those ? those->first : NULL; member; member = member->next)
        map_put(arena, &others, text_key(member->key), member);
    FOR_EACH_CHILD (member, these) {
        const Node *other = map_get(&others, text_key(member->key));
        if (!other || (compare_values && node_hash(member) != node_hash(other)))
            findings_add(arena, findings, RULE_UNKNOWN_KEY_CHANGED,
                         "%s, which this release does not know, %s", member->key,
                         other ? "changed" : if_absent)
                ->item = member->key;
    }
}

void compare_unknown_keys(Arena *arena, Findings *findings, ExtraAnswers before, ExtraAnswers after)
{
    note_unknown_keys(arena, findings, before.properties, after.properties,
                      "is only in the old report", true);
    note_unknown_keys(arena, findings, after.properties, before.properties,
                      "is only in the new report", false);
}

typedef struct {
    Arena *arena;
    Policy *policy;
    Gaps *gaps;
    bool is_same_reader;
    Findings raw;
    Map told_by_devices; /* platform and subject of each finding about a device */
    Map platforms_seen;
} Differ;

static Key subject_key(const Platform *platform, Direction direction, const char *subject)
{
    return (Key){{(uintptr_t)platform, direction}, {subject}};
}

static void note_doubts(Arena *arena, Findings *findings, const Pair *pair)
{
    if (pair->is_other_model)
        findings_add(arena, findings, RULE_DEVICE_REPLACED,
                     "a different model is in the place of %s", device_name(pair->before.device));
    if (pair->is_ambiguous)
        findings_add(arena, findings, RULE_PAIRING_AMBIGUOUS,
                     "unequal devices of this name cannot be told apart, and were paired by size");
}

static void compare_devices(Differ *differ, Pair *pair)
{
    Arena *arena = differ->arena;
    const Device *before = pair->before.device, *after = pair->after.device;
    const Listing *named =
        answers_text(&after->answers, DEVICE_name) ? &pair->after : &pair->before;
    Findings findings =
        compare_answers(arena, &before->answers, &after->answers, named, differ->policy);
    drop_side_effects(&findings, pair->before.platform->devices.count,
                      pair->after.platform->devices.count);
    compare_unknown_keys(arena, &findings, before->extra_answers, after->extra_answers);
    if (after->answers.of[DEEP_probe_kernel] && before->answers.of[DEEP_probe_kernel])
        compare_unknown_keys(arena, &findings, before->extra_deep_answers,
                             after->extra_deep_answers);
    note_doubts(arena, &findings, pair);
    note_probes_not_run(arena, &findings, &before->answers, &pair->after);
    note_speed_gaps(arena, differ->gaps, differ->policy, &before->answers, &pair->after);
    pair->not_compared = note_one_sided(arena, differ->gaps, &before->answers, &after->answers,
                                        differ->is_same_reader);
    FOR_EACH (Finding, finding, findings) {
        if (!finding->device)
            finding_set_device(arena, finding, named);
        if (finding->rule == RULE_PROBE_FAILED)
            explain_failed_probe(arena, finding, finding->after);
        *VECTOR_PUSH(arena, differ->raw) = *finding;
        if (finding->item)
            map_mark(arena, &differ->told_by_devices,
                     subject_key(pair->after.platform, finding->direction, finding->item));
        for (size_t i = 0; i < finding->related.count; i++)
            map_mark(
                arena, &differ->told_by_devices,
                subject_key(pair->after.platform, finding->direction, finding->related.items[i]));
    }
}

/* A platform's extensions are those that all its devices have, so it repeats their news. */
static void compare_platforms(Differ *differ, const Platform *before, const Platform *after)
{
    Arena *arena = differ->arena;

    if (!map_mark(arena, &differ->platforms_seen,
                  (Key){.numbers = {(uintptr_t)before, (uintptr_t)after}}))
        return;
    Findings findings =
        compare_answers(arena, &before->answers, &after->answers, NULL, differ->policy);
    compare_unknown_keys(arena, &findings, before->extra_answers, after->extra_answers);
    FOR_EACH (Finding, finding, findings) {
        if (finding->item && map_get(&differ->told_by_devices,
                                     subject_key(after, finding->direction, finding->item)))
            continue;
        finding->platform = platform_name(after);
        *VECTOR_PUSH(arena, differ->raw) = *finding;
    }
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

/* Platforms are paired through their devices. Those without any go by name, if it is unique. */
static void compare_empty_platforms(Differ *differ, const Report *before, const Report *after)
{
    Arena *arena = differ->arena;
    /* In a cut dump, a platform may only seem to have no devices. */
    if (before->incomplete.count || after->incomplete.count)
        return;
    Map earlier = index_empty_platforms(arena, before), later = index_empty_platforms(arena, after);
    FOR_EACH (const Platform, platform, before->platforms) {
        const NameCount *was = count_of_name(arena, &earlier, platform),
                        *is = count_of_name(arena, &later, platform);
        if (was->count == 1 && is->count == 1 && differ->policy->device_filter.count == 0)
            compare_platforms(differ, was->platform, is->platform);
    }
}

static void compare_together(Differ *differ, const Report *before, const Report *after)
{
    Arena *arena = differ->arena;
    if (find_clash(arena, &(Findings){0}, before)) {
        if (after->together.was_tried && after->together.status == DRIVER_OK)
            findings_add(arena, &differ->raw, RULE_DRIVER_RECOVERED,
                         "the drivers work in one process again");
    } else if (find_clash(arena, &differ->raw, after)) {
        if (!before->together.was_tried)
            differ->raw.items[differ->raw.count - 1].severity = SEVERITY_WARNING;
    } else if (before->together.was_tried && !after->together.was_tried) {
        gaps_add(arena, differ->gaps, GAP_NOT_TRIED_TOGETHER, NULL);
    }
}

static void drop_pairs_that_do_not_matter(Pairing *pairing, const Policy *policy)
{
    size_t kept = 0;
    FOR_EACH (const Pair, pair, pairing->pairs)
        if (policy_may_cover(policy, pair->before.platform, pair->before.device) ||
            policy_may_cover(policy, pair->after.platform, pair->after.device))
            pairing->pairs.items[kept++] = *pair;
    pairing->pairs.count = kept;
}

/* Without a pair, the diff proves something only if the old report is whole and lost its devices.
 */
static bool has_compared_nothing(const Diff *diff, const Policy *policy)
{
    return diff->pairing.pairs.count == 0 &&
           (report_is_incomplete(diff->before) || !policy_covers_a_device(policy, diff->before));
}

static void note_gaps_of_reports(Arena *arena, Diff *diff, const Policy *policy)
{
    Gaps *gaps = &diff->gaps;
    if (report_is_incomplete(diff->after))
        gaps_add(arena, gaps, GAP_REPORT_INCOMPLETE, NULL);
    if (has_compared_nothing(diff, policy))
        gaps_add(arena, gaps, GAP_NOTHING_COMPARED, NULL);
    for (size_t i = 0; i < diff->devices_not_compared.count; i++)
        gaps_add(arena, gaps, GAP_DEVICES_HIDDEN, diff->devices_not_compared.items[i]);
    if (policy->device_filter.count)
        policy_listings(arena, policy, diff->after, gaps);
    if (!policy_fits_report(policy, diff->before) && !policy_fits_report(policy, diff->after))
        gaps_add(arena, gaps, GAP_FILTER_FITS_NOTHING, NULL);
}

Diff diff_reports(Arena *arena, const Report *before, const Report *after, Policy *policy)
{
    CardPairs cards = pair_cards(arena, before, after);
    Diff diff = {.before = before,
                 .after = after,
                 .pairing = pair_devices(arena, before, after),
                 .host_changes = find_host_changes(arena, before, after, &cards)};
    Differ differ = {.arena = arena,
                     .policy = policy,
                     .gaps = &diff.gaps,
                     .is_same_reader = before->source == SOURCE_LIVE &&
                                       after->source == SOURCE_LIVE &&
                                       str_equal(before->generator, after->generator)};
    drop_pairs_that_do_not_matter(&diff.pairing, policy);
    FOR_EACH (Pair, pair, diff.pairing.pairs)
        compare_devices(&differ, pair);
    FOR_EACH (const Pair, pair, diff.pairing.pairs)
        compare_platforms(&differ, pair->before.platform, pair->after.platform);
    compare_empty_platforms(&differ, before, after);
    compare_buses(arena, before, after, &cards, policy, &differ.raw, &diff.gaps);
    compare_together(&differ, before, after);
    diff.devices_not_compared =
        find_lost_and_added(arena, before, after, &diff.pairing, &cards, policy, &differ.raw);
    diff.findings = findings_finish(arena, &differ.raw, policy);
    diff.unmerged = differ.raw;
    note_gaps_of_reports(arena, &diff, policy);
    diff.verdict = verdict_of(policy, &diff.findings, 0, &diff.gaps);
    return diff;
}
