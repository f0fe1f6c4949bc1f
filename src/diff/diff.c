#include "diff/diff.h"

#include "base/hash.h"
#include "diff/compare_answers.h"
#include "diff/lost_and_added.h"

typedef struct {
    Arena *arena;
    Policy *policy;
    Findings raw;
    Map told_by_devices; /* platform and subject of each finding about a device */
    Map platforms_seen;
} Differ;

/* Adds a finding for each key of `these` that `those` lacks or, if asked, has otherwise. */
static void note_unknown_keys(Arena *arena, Findings *findings, const Node *these,
                              const Node *those, const char *if_absent, bool compare_values)
{
    Map others = {0};
    for (Node *member = those ? those->first : NULL; member; member = member->next)
        map_put(arena, &others, hash_string(0, member->key), member);
    FOR_EACH_CHILD (member, these) {
        const Node *other = map_get(&others, hash_string(0, member->key));
        if (!other || (compare_values && node_hash(member) != node_hash(other)))
            findings_add(arena, findings, RULE_UNKNOWN_KEY_CHANGED,
                         "%s, which this release does not know, %s", member->key,
                         other ? "changed" : if_absent)
                ->item = member->key;
    }
}

static void compare_unknown_keys(Arena *arena, Findings *findings, ExtraAnswers before,
                                 ExtraAnswers after)
{
    note_unknown_keys(arena, findings, before.properties, after.properties,
                      "is only in the old report", true);
    note_unknown_keys(arena, findings, after.properties, before.properties,
                      "is only in the new report", false);
}

static Strings known_on_one_side(Arena *arena, const Answers *before, const Answers *after)
{
    Strings keys = {0};
    FOR_EACH_PROPERTY (property) {
        PropertyId id = property_id(property);
        if (!before->of[id] != !after->of[id] && property_is_comparable(property) &&
            answers_state(before->of[id] ? after : before, property) == STATE_UNKNOWN)
            strings_add(arena, &keys, property->key);
    }
    return keys;
}

static uint64_t subject_key(const Platform *platform, Direction direction, const char *subject)
{
    return hash_string(hash_number((uintptr_t)platform, direction), subject);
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
    compare_unknown_keys(arena, &findings, before->extra_answers, after->extra_answers);
    note_doubts(arena, &findings, pair);
    pair->not_compared = known_on_one_side(arena, &before->answers, &after->answers);
    FOR_EACH (Finding, finding, findings) {
        if (!finding->device)
            finding_set_device(arena, finding, named);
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

    if (!map_mark(arena, &differ->platforms_seen, hash_number((uintptr_t)before, (uintptr_t)after)))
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
} Namesakes;

static Namesakes *namesakes_of(Arena *arena, Map *by_name, const Platform *platform)
{
    return map_obtain(arena, by_name, hash_string(0, platform_name(platform)), sizeof(Namesakes));
}

static Map index_empty_platforms(Arena *arena, const Report *report)
{
    Map by_name = {0};
    FOR_EACH (const Platform, platform, report->platforms) {
        Namesakes *namesakes = namesakes_of(arena, &by_name, platform);
        if (platform->devices.count == 0)
            *namesakes = (Namesakes){platform, namesakes->count + 1};
    }
    return by_name;
}

/* Platforms are paired through their devices. Those without any go by name, if it is unique. */
static void compare_empty_platforms(Differ *differ, const Report *before, const Report *after)
{
    Arena *arena = differ->arena;
    Map earlier = index_empty_platforms(arena, before), later = index_empty_platforms(arena, after);
    FOR_EACH (const Platform, platform, before->platforms) {
        const Namesakes *was = namesakes_of(arena, &earlier, platform),
                        *is = namesakes_of(arena, &later, platform);
        if (was->count == 1 && is->count == 1 && differ->policy->device_filter.count == 0)
            compare_platforms(differ, was->platform, is->platform);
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

Diff diff_reports(Arena *arena, const Report *before, const Report *after, Policy *policy)
{
    Differ differ = {.arena = arena, .policy = policy};
    Diff diff = {.before = before,
                 .after = after,
                 .pairing = pair_devices(arena, before, after),
                 .host_changes = find_host_changes(arena, before, after)};
    drop_pairs_that_do_not_matter(&diff.pairing, policy);
    FOR_EACH (Pair, pair, diff.pairing.pairs)
        compare_devices(&differ, pair);
    FOR_EACH (const Pair, pair, diff.pairing.pairs)
        compare_platforms(&differ, pair->before.platform, pair->after.platform);
    compare_empty_platforms(&differ, before, after);
    diff.devices_not_compared =
        find_lost_and_added(arena, before, after, &diff.pairing, policy, &differ.raw);
    diff.findings = findings_settle(arena, &differ.raw, policy);

    diff.verdict = report_is_incomplete(after) ? VERDICT_INCOMPLETE : VERDICT_PASSED;
    FOR_EACH (const Finding, finding, diff.findings)
        if (policy_fails(policy, finding))
            diff.verdict = VERDICT_FAILED;
    return diff;
}
