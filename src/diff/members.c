/* Compares values that have members: flags, sets, image formats and builds. */
#include <inttypes.h>

#include "diff/internal.h"
#include "doctor/doctor.h"
#include "model/display.h"
#include "model/extension.h"

/* More changes than this in one list are told in one finding. Extensions never are, since a
 * script or a policy may look for any one of them. */
enum { MAX_SEPARATE_MEMBERS = 12 };

/* One direction of a comparison: what `from` has and `to` lacks. */
typedef struct {
    Comparison *comparison;
    const Property *property;
    const Value *from, *to;
    Direction direction; /* worse when going from old to new */
} Pass;

static Finding *add(const Pass *pass, Rule rule, const char *item, const char *message)
{
    Finding *finding = comparison_add(pass->comparison, pass->property, rule, message);
    finding->item = item;
    return finding;
}

static const char *verb(const Pass *pass)
{
    return pass->direction == DIRECTION_WORSE
               ? comparison_words(pass->comparison, "lost", "lacks its peers'")
               : comparison_words(pass->comparison, "gained", "has, unlike its peers',");
}

static const char *presence(const Pass *pass)
{
    return pass->direction == DIRECTION_WORSE
               ? comparison_words(pass->comparison, "is gone", "is missing, unlike on its peers")
               : comparison_words(pass->comparison, "is new", "is there, unlike on its peers");
}

static const char *lead_of(const Pass *pass)
{
    return arena_printf(pass->comparison->arena, "%s %s", pass->property->key, verb(pass));
}

static void add_member(const Pass *pass, Direction direction, const char *member)
{
    const char *lead = lead_of(pass);
    add(pass, rule_for(pass->property, direction), member,
        arena_printf(pass->comparison->arena, "%s %s", lead, member))
        ->lead = lead;
}

static void add_extension(const Pass *pass, const char *name)
{
    const Comparison *comparison = pass->comparison;
    Arena *arena = comparison->arena;
    if (pass->direction == DIRECTION_BETTER) {
        add(pass, RULE_EXTENSION_GAINED, name, arena_printf(arena, "%s %s", name, presence(pass)))
            ->lead = lead_of(pass);
        return;
    }
    const char *successor = extension_successor(arena, pass->to, name);
    const char *excuse =
        successor ? arena_printf(arena, ", but its successor %s is there", successor)
        : extension_is_experimental(comparison->before, name)
            ? comparison_words(comparison, "; it was experimental", "; it is experimental")
            : "";
    Finding *finding = add(pass, RULE_EXTENSION_LOST, name,
                           arena_printf(arena, "%s %s%s", name, presence(pass), excuse));
    if (*excuse)
        finding->severity = SEVERITY_WARNING;
    if (!successor)
        finding->lead =
            arena_printf(arena, "%s%s", lead_of(pass), *excuse ? " the experimental" : "");
}

static void compare_bits(const Pass *pass, uint64_t from, uint64_t to, const char *prefix)
{
    Arena *arena = pass->comparison->arena;
    const Property *property = pass->property;
    const Vocabulary *vocabulary = property->vocabulary;
    for (uint64_t bits = from & ~to; bits; bits &= bits - 1) {
        uint64_t bit = bits & -bits;
        bool is_drawback =
            property->judgement == JUDGE_RESTRICTION || (bit & vocabulary->drawbacks);
        Direction opposite =
            pass->direction == DIRECTION_WORSE ? DIRECTION_BETTER : DIRECTION_WORSE;
        const char *name =
            arena_printf(arena, "%s%s", prefix, vocabulary_name(arena, vocabulary, bit));
        add_member(pass, is_drawback ? opposite : pass->direction, name);
        /* Emulated arithmetic is slower, but still there. */
        if (bit & vocabulary->drawbacks) {
            Finding *finding =
                &pass->comparison->findings.items[pass->comparison->findings.count - 1];
            finding->rule =
                opposite == DIRECTION_WORSE ? RULE_PERFORMANCE_REDUCED : RULE_PERFORMANCE_RAISED;
            finding->severity = rule_severity(finding->rule);
            finding->direction = pass->direction;
        }
    }
}

static void compare_flag_lists(const Pass *pass)
{
    for (size_t i = 0; i < pass->from->count; i++)
        compare_bits(pass, pass->from->items[i].number,
                     i < pass->to->count ? pass->to->items[i].number : 0,
                     arena_printf(pass->comparison->arena, "[%zu] ", i));
}

static void compare_queue_families(const Pass *pass)
{
    Arena *arena = pass->comparison->arena;
    Map others = {0};
    FOR_EACH (Item, other, *pass->to)
        map_put(arena, &others, text_key(other->name), other);
    FOR_EACH_ITEM (family, pass->from) {
        const Item *other = map_get(&others, text_key(family->name));
        /* No capability bits at all stands for "can do everything". */
        bool lacks_capability =
            other && family->queue_capabilities != QUEUE_CAPABILITIES_UNKNOWN &&
            other->queue_capabilities &&
            (family->queue_capabilities ? family->queue_capabilities : UINT64_MAX) &
                ~other->queue_capabilities;
        if (!other)
            add_member(pass, pass->direction, family->name);
        else if (other->number < family->number ||
                 family->queue_properties & ~other->queue_properties || lacks_capability)
            add(pass, rule_for(pass->property, pass->direction), family->name,
                arena_printf(arena, "%s %s queues or abilities in %s", pass->property->key,
                             verb(pass), family->name));
    }
}

static void compare_image_formats(const Pass *pass)
{
    Arena *arena = pass->comparison->arena;
    FOR_EACH_ITEM (format, pass->from) {
        const Item *other = value_find_name(pass->to, format->name);
        Strings uses = display_image_uses(arena, format->number & ~(other ? other->number : 0));
        if (uses.count == 0)
            continue;
        const char *extent =
            other ? arena_printf(arena, " for %s", strings_join(arena, &uses, 3)) : "";
        add(pass, rule_for(pass->property, pass->direction), format->name,
            arena_printf(arena, "image format %s %s%s", format->name, presence(pass), extent))
            ->lead = arena_printf(arena, "%s%s%s", lead_of(pass), extent, other ? ":" : "");
    }
}

static void add_revision(const Pass *pass, const Item *before, const Item *after)
{
    Arena *arena = pass->comparison->arena;
    const char *from = version_format(arena, before->number),
               *to = version_format(arena, after->number);
    bool fell = after->number < before->number && pass->property->judgement == JUDGE_EXTENSIONS;
    add(pass, fell ? RULE_REVISION_REDUCED : RULE_VALUE_CHANGED, before->name,
        pass->comparison->is_with_peers
            ? arena_printf(arena, "%s is at revision %s, unlike its peers' %s", before->name, to,
                           from)
            : arena_printf(arena, "%s went from revision %s to %s", before->name, from, to));
}

/* A language is spelt as in il_version, so that the two lists' findings can be matched. */
static const char *member_name(const Pass *pass, const Item *item)
{
    Arena *arena = pass->comparison->arena;
    if (!item->name)
        return arena_printf(arena, "%" PRIu64, item->number);
    if (pass->property->type != TYPE_VERSIONED_NAMES ||
        pass->property->judgement != JUDGE_LANGUAGES)
        return item->name;
    Version version = version_unpack(item->number);
    return arena_printf(arena, "%s%c%u.%u", item->name, pass->property->twin ? '_' : ' ',
                        version.major, version.minor);
}

/* Names the first `most` of them, and leaves the rest as NULL, just to be counted. */
static Strings missing_members(const Pass *pass, size_t limit)
{
    bool name_is_all = pass->property->type == TYPE_VERSIONED_NAMES &&
                       pass->property->judgement != JUDGE_LANGUAGES;
    Strings missing = {0};
    FOR_EACH_ITEM (item, pass->from) {
        if (value_find_item(pass->to, item))
            continue;
        const Item *revised = name_is_all ? value_find_name(pass->to, item->name) : NULL;
        if (!revised)
            strings_add(pass->comparison->arena, &missing,
                        missing.count < limit ? member_name(pass, item) : NULL);
        else if (pass->direction == DIRECTION_WORSE)
            add_revision(pass, item, revised);
    }
    return missing;
}

static void compare_members(const Pass *pass)
{
    const Property *property = pass->property;
    Arena *arena = pass->comparison->arena;
    bool are_extensions = property->judgement == JUDGE_EXTENSIONS;
    size_t limit = property_lists_features(property) ? SIZE_MAX : MAX_SEPARATE_MEMBERS;
    Strings missing = missing_members(pass, limit);
    if (missing.count > limit) {
        add(pass, rule_for(property, pass->direction), NULL,
            arena_printf(arena, "%s %s %zu members: %s", property->key, verb(pass), missing.count,
                         strings_join(arena, &missing, MEMBERS_SHOWN)));
        return;
    }
    for (size_t i = 0; i < missing.count; i++) {
        if (are_extensions)
            add_extension(pass, missing.items[i]);
        else
            add_member(pass, pass->direction, missing.items[i]);
    }
}

static void run_pass(const Pass *pass)
{
    switch (pass->property->type) {
    case TYPE_FLAGS:
    case TYPE_SWITCHES:
        compare_bits(pass, pass->from->number, pass->to->number | pass->to->unknown_bits, "");
        break;
    case TYPE_FLAGS_LIST:
        compare_flag_lists(pass);
        break;
    case TYPE_QUEUE_FAMILIES:
        compare_queue_families(pass);
        break;
    case TYPE_IMAGE_FORMATS:
        compare_image_formats(pass);
        break;
    default:
        compare_members(pass);
    }
}

void compare_sets(Comparison *comparison, const Property *property, const Value *before,
                  const Value *after)
{
    run_pass(&(Pass){comparison, property, before, after, DIRECTION_WORSE});
    run_pass(&(Pass){comparison, property, after, before, DIRECTION_BETTER});
}

/* One file on both sides. */
typedef struct {
    Comparison *comparison;
    const Build *before, *after; /* the first may be NULL */
    const char *remark;
} Rebuild;

static Finding *add_build_finding(const Rebuild *rebuild, PropertyId id, Rule rule,
                                  const char *item, const char *what)
{
    Comparison *comparison = rebuild->comparison;
    Finding *finding =
        comparison_add(comparison, &property_table[id], rule,
                       arena_printf(comparison->arena, "%s%s", what, rebuild->remark));
    finding->item = item;
    return finding;
}

static void add_failure(const Rebuild *rebuild, bool built_before)
{
    const Comparison *comparison = rebuild->comparison;
    const Build *build = rebuild->after;
    const char *verb = is_over_launch_limit(build) ? "builds, but cannot be launched"
                       : built_before ? comparison_words(comparison, "no longer builds",
                                                         "does not build, unlike on its peers")
                                      : "does not build";
    Finding *finding =
        add_build_finding(rebuild, DEEP_user_kernels, RULE_KERNEL_FAILED, build->file,
                          arena_printf(comparison->arena, "%s %s", build->file, verb));
    explain_failed_build(comparison->arena, finding, build);
    if (!built_before)
        finding->severity = SEVERITY_WARNING;
}

static void compare_figure(const Rebuild *rebuild, const char *item, PropertyId id, uint64_t before,
                           uint64_t after)
{
    const Comparison *comparison = rebuild->comparison;
    const Property *property = &property_table[id];
    Arena *arena = comparison->arena;
    if (before == after || before == FIGURE_UNKNOWN || after == FIGURE_UNKNOWN)
        return;
    Rule rule = comparison_judge_numbers(comparison, property, before, after);
    const char *movement = comparison_number_movement(comparison, property, before, after);
    Finding *finding = add_build_finding(
        rebuild, id, rule, item, arena_printf(arena, "%s of %s %s", property->key, item, movement));
    finding->before = value_finish(arena, property, (Value){.number = before});
    finding->now = finding->after = value_finish(arena, property, (Value){.number = after});
}

/* A kernel under an #ifdef goes without an error. If the source changed, its author took it out. */
static void compare_kernels(const Rebuild *rebuild)
{
    Arena *arena = rebuild->comparison->arena;
    FOR_EACH (const BuiltKernel, before, rebuild->before->kernels) {
        const BuiltKernel *after = build_find_kernel(rebuild->after, before->name);
        const char *item = arena_printf(arena, "%s:%s", rebuild->after->file, before->name);
        if (!after)
            add_build_finding(rebuild, DEEP_user_kernels,
                              *rebuild->remark ? RULE_VALUE_CHANGED : RULE_KERNEL_FAILED, item,
                              arena_printf(arena, "%s builds without its kernel %s",
                                           rebuild->after->file, before->name));
        for (size_t i = 0; after && i < KERNEL_FIGURES; i++)
            compare_figure(rebuild, item, kernel_figures[i], before->figures[i], after->figures[i]);
    }
}

static void compare_build(Comparison *comparison, const Build *before, const Build *after)
{
    Arena *arena = comparison->arena;
    ProbeStatus was = before ? before->status : PROBE_SKIPPED;
    bool is_other_source = before && build_source_differs(before, after);
    Rebuild rebuild = {comparison, before, after,
                       is_other_source
                           ? comparison_words(comparison, "; its source or options changed too",
                                              "; its source or options differ too")
                           : ""};
    if (after->status == PROBE_FAILED && was != PROBE_FAILED)
        add_failure(&rebuild, was == PROBE_PASSED);
    else if (after->status == PROBE_PASSED && was == PROBE_FAILED)
        add_build_finding(
            &rebuild, DEEP_user_kernels, RULE_PROBE_PASSED, after->file,
            arena_printf(
                arena, "%s %s", after->file,
                is_over_launch_limit(before)
                    ? comparison_words(comparison, "can be launched now",
                                       "can be launched, unlike on its peers")
                    : comparison_words(comparison, "builds now", "builds, unlike on its peers")));
    else if (after->status == PROBE_PASSED && was == PROBE_PASSED)
        compare_kernels(&rebuild);
}

void compare_builds(Comparison *comparison)
{
    const Builds *earlier = answers_builds(comparison->before),
                 *later = answers_builds(comparison->after);
    FOR_EACH (const Build, build, *later)
        compare_build(comparison, builds_find(earlier, build->file, later), build);
}

Strings builds_not_repeated(Arena *arena, const Answers *before, const Answers *after)
{
    const Builds *earlier = answers_builds(before), *later = answers_builds(after);
    Strings files = {0};
    Map repeated = {0};
    FOR_EACH (const Build, build, *later)
        map_mark(arena, &repeated, pointer_key(builds_find(earlier, build->file, later)));
    FOR_EACH (const Build, build, *earlier)
        if (build->status == PROBE_PASSED && !map_get(&repeated, pointer_key(build)))
            strings_add(arena, &files, build->file);
    return files;
}
