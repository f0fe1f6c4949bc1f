#include "diff/compare_builds.h"

#include "base/hash.h"
#include "base/str.h"
#include "doctor/failures.h"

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
        map_mark(arena, &repeated,
                 hash_number(0, (uintptr_t)builds_find(earlier, build->file, later)));
    FOR_EACH (const Build, build, *earlier)
        if (build->status == PROBE_PASSED && !map_get(&repeated, hash_number(0, (uintptr_t)build)))
            strings_add(arena, &files, build->file);
    return files;
}
