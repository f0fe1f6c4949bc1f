/* Compares the values that have members: flags, sets, image formats, queue families and builds. */
#include "diff/internal.h"
#include "doctor/doctor.h"
#include "model/display.h"
#include "model/extension.h"

Finding *comparison_add(Comparison *comparison, const Property *property, Rule rule,
                        Message message)
{
    const Part *part = comparison->part;
    bool is_excused = is_due_to_machine(comparison->policy, part, property) &&
                      rule_severity(rule) != SEVERITY_INFO && rule != RULE_VALUE_UNREADABLE;
    Finding *finding = findings_add(comparison->arena, &comparison->findings,
                                    is_excused ? RULE_MACHINE_CHANGED : rule, message, part);
    const char *extension = property->since ? NULL : property->extensions[0];
    finding->property = property;
    finding->now = part->after->of[property_id(property)];
    finding->is_among_peers = comparison->is_among_peers;
    if (finding->severity == SEVERITY_REGRESSION &&
        ((property->scope == SCOPE_PLATFORM && rule == RULE_VERSION_REDUCED) ||
         (extension && extension_is_experimental(part->before, extension))))
        finding->severity = SEVERITY_WARNING;
    return finding;
}

/* One direction of a comparison: what `from` has and `to` lacks. */
typedef struct {
    Comparison *comparison;
    const Property *property;
    const Value *from, *to;
    bool is_loss; /* `from` is the old side */
} MemberDiff;

static Finding *add_member(const MemberDiff *diff, const char *item, Message if_lost,
                           Message if_gained)
{
    Finding *finding =
        comparison_add(diff->comparison, diff->property,
                       rule_for(diff->property, diff->is_loss ? DIRECTION_WORSE : DIRECTION_BETTER),
                       diff->is_loss ? if_lost : if_gained);
    finding->item = item;
    return finding;
}

static void add_flag(const MemberDiff *diff, const Member *flag)
{
    const Property *property = diff->property;
    bool is_emulation = flag->item.number & property->vocabulary->drawbacks,
         is_worse = diff->is_loss != (is_emulation || property->judgement == JUDGE_RESTRICTION);
    /* Emulated arithmetic is slower, but still there. */
    Rule rule = !is_emulation ? rule_for(property, is_worse ? DIRECTION_WORSE : DIRECTION_BETTER)
                : is_worse    ? RULE_PERFORMANCE_REDUCED
                              : RULE_PERFORMANCE_RAISED;
    Finding *finding = comparison_add(diff->comparison, property, rule,
                                      diff->is_loss ? MESSAGE_MEMBER_LOST : MESSAGE_MEMBER_GAINED);
    finding->item = member_name(diff->comparison->arena, flag);
    if (is_emulation)
        finding->direction = diff->is_loss ? DIRECTION_WORSE : DIRECTION_BETTER;
}

static void add_extension(const MemberDiff *diff, const char *name)
{
    Finding *finding = add_member(diff, name, MESSAGE_EXTENSION_LOST, MESSAGE_EXTENSION_GAINED);
    if (!diff->is_loss)
        return;
    finding->details[0] = extension_successor(diff->comparison->arena, diff->to, name);
    if (!finding->details[0] && extension_is_experimental(finding->part->before, name))
        finding->message = MESSAGE_EXPERIMENTAL_LOST;
    if (finding->details[0] || finding->message == MESSAGE_EXPERIMENTAL_LOST)
        finding->severity = SEVERITY_WARNING;
}

static void add_revision(const MemberDiff *diff, const Item *before, const Item *after)
{
    Arena *arena = diff->comparison->arena;
    bool fell = after->number < before->number && diff->property->judgement == JUDGE_EXTENSIONS;
    Finding *finding =
        comparison_add(diff->comparison, diff->property,
                       fell ? RULE_REVISION_REDUCED : RULE_VALUE_CHANGED, MESSAGE_REVISED);
    finding->item = before->name;
    finding->details[0] = version_format(arena, before->number);
    finding->details[1] = version_format(arena, after->number);
}

/* Both sides have the member. */
static void compare_member(const MemberDiff *diff, const Member *member, const Item *other)
{
    const Item *item = &member->item;
    Type type = diff->property->type;
    if (type == TYPE_VERSIONED_NAMES && diff->is_loss && !value_find_item(diff->to, item))
        add_revision(diff, item, other);
    else if (type == TYPE_QUEUE_FAMILIES && !member_is_covered_by(member, other))
        add_member(diff, item->name, MESSAGE_QUEUES_LOST, MESSAGE_QUEUES_GAINED);
    else if (type == TYPE_IMAGE_FORMATS && !member_is_covered_by(member, other))
        add_member(diff, item->name, MESSAGE_FORMAT_LOST, MESSAGE_FORMAT_GAINED)->names =
            display_image_uses(diff->comparison->arena, item->number & ~other->number);
}

static void diff_members(const MemberDiff *diff)
{
    enum { MAX_SEPARATE_MEMBERS = 12 };
    const Property *property = diff->property;
    Arena *arena = diff->comparison->arena;
    MemberIndex others = member_index_of(arena, property, diff->to);
    Strings missing = {0};
    FOR_EACH_MEMBER (member, property, diff->from) {
        const Item *other = member_index_find(&others, &member);
        if (other)
            compare_member(diff, &member, other);
        else if (member.item.number & diff->to->unknown_bits)
            continue;
        else if (property_has_flags(property))
            add_flag(diff, &member);
        else if (property->judgement == JUDGE_EXTENSIONS)
            add_extension(diff, member.item.name);
        else if (property->type == TYPE_IMAGE_FORMATS)
            add_member(diff, member.item.name, MESSAGE_FORMAT_LOST, MESSAGE_FORMAT_GAINED);
        else
            strings_add(arena, &missing, member_name(arena, &member));
    }

    /* A long list is one finding, unless a script or a policy may look for any one member. */
    if (missing.count > MAX_SEPARATE_MEMBERS && property_is_set(property) &&
        !property_lists_features(property))
        add_member(diff, NULL, MESSAGE_MANY_LOST, MESSAGE_MANY_GAINED)->names = missing;
    else
        FOR_EACH (const char *, name, missing)
            add_member(diff, *name, MESSAGE_MEMBER_LOST, MESSAGE_MEMBER_GAINED);
}

void compare_members(Comparison *comparison, const Property *property, const Value *before,
                     const Value *after)
{
    diff_members(&(MemberDiff){comparison, property, before, after, .is_loss = true});
    diff_members(&(MemberDiff){comparison, property, after, before, .is_loss = false});
}

/* One file on both sides. */
typedef struct {
    Comparison *comparison;
    const Build *before, *after; /* the first may be NULL */
    bool source_differs;
} BuildPair;

static Finding *add_build_finding(const BuildPair *pair, PropertyId id, Rule rule, Message message,
                                  const char *item)
{
    Finding *finding = comparison_add(pair->comparison, &property_table[id], rule, message);
    finding->item = item;
    finding->remark = pair->source_differs ? MESSAGE_SOURCE_DIFFERS : MESSAGE_NONE;
    return finding;
}

static void add_failure(const BuildPair *pair, bool built_before)
{
    const Build *build = pair->after;
    Message message = is_over_launch_limit(build) ? MESSAGE_CANNOT_LAUNCH
                      : built_before              ? MESSAGE_NO_LONGER_BUILDS
                                                  : MESSAGE_DOES_NOT_BUILD;
    Finding *finding =
        add_build_finding(pair, DEEP_user_kernels, RULE_KERNEL_FAILED, message, build->file);
    finding->cause = cause_of_failed_build(pair->comparison->arena, build);
    if (!built_before)
        finding->severity = SEVERITY_WARNING;
}

static void compare_figure(const BuildPair *pair, const char *item, PropertyId id, uint64_t before,
                           uint64_t after)
{
    const Property *property = &property_table[id];
    Arena *arena = pair->comparison->arena;
    if (before == after || before == FIGURE_UNKNOWN || after == FIGURE_UNKNOWN)
        return;
    Rule rule = comparison_number_rule(pair->comparison, property, before, after);
    Finding *finding = add_build_finding(pair, id, rule, MESSAGE_FIGURE_CHANGED, item);
    finding->before = value_finish(arena, property, (Value){.number = before});
    finding->now = finding->after = value_finish(arena, property, (Value){.number = after});
}

static void compare_kernels(const BuildPair *pair)
{
    FOR_EACH (const BuiltKernel, before, pair->before->kernels) {
        const BuiltKernel *after = build_find_kernel(pair->after, before->name);
        const char *item = kernel_member_name(pair->comparison->arena, pair->after, before);
        for (size_t i = 0; after && i < KERNEL_FIGURES; i++)
            compare_figure(pair, item, kernel_figures[i], before->figures[i], after->figures[i]);
        if (after)
            continue;
        /* A kernel under an #ifdef can vanish without an error. If the source changed, its author
         * probably removed it. */
        Finding *finding = add_build_finding(
            pair, DEEP_user_kernels, pair->source_differs ? RULE_VALUE_CHANGED : RULE_KERNEL_FAILED,
            MESSAGE_KERNEL_MISSING, item);
        finding->details[0] = pair->after->file;
        finding->details[1] = before->name;
    }
}

void compare_builds(Comparison *comparison)
{
    const Builds *earlier = answers_builds(comparison->part->before),
                 *later = answers_builds(comparison->part->after);
    FOR_EACH (const Build, after, *later) {
        const Build *before = builds_find(earlier, after->file, later);
        BuildPair pair = {comparison, before, after, before && build_source_differs(before, after)};
        ProbeStatus was = before ? before->status : PROBE_SKIPPED;
        if (after->status == PROBE_FAILED && was != PROBE_FAILED)
            add_failure(&pair, was == PROBE_PASSED);
        else if (after->status == PROBE_PASSED && was == PROBE_FAILED)
            add_build_finding(&pair, DEEP_user_kernels, RULE_PROBE_PASSED,
                              is_over_launch_limit(before) ? MESSAGE_CAN_LAUNCH : MESSAGE_BUILDS,
                              after->file);
        else if (after->status == PROBE_PASSED && was == PROBE_PASSED)
            compare_kernels(&pair);
    }
}
