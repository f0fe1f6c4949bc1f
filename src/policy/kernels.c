/* The entries under `kernels`, and whether a saved report has a record of them. */
#include "base/str.h"
#include "format/format.h"
#include "policy/internal.h"

static bool read_pattern(Arena *arena, const Node *node, KernelSet *set, Error *error)
{
    const char *unused;
    *VECTOR_PUSH(arena, set->patterns) = node;
    return read_nonblank_text(node, &unused, error);
}

static bool read_set(Arena *arena, const Node *entry, KernelSet *set, Error *error)
{
    const Node *files;
    set->options = "";
    if (entry->kind != NODE_MAP)
        return read_pattern(arena, entry, set, error);
    if (!shape_only_members(entry, KEYS("files", "options", "name"), error) ||
        !shape_require(entry, "files", &files, error) ||
        !shape_string(node_get(entry, "options"), &set->options, error) ||
        !read_nonblank_text(node_get(entry, "name"), &set->name, error))
        return false;
    /* A block of YAML has line ends, which not every driver takes for blanks. */
    Strings lines = str_split(arena, str_or(set->options, ""), "\n");
    set->options = strings_join_with(arena, &lines, " ");
    if (files->kind != NODE_LIST)
        return read_pattern(arena, files, set, error);
    FOR_EACH_CHILD (pattern, files)
        if (!read_pattern(arena, pattern, set, error))
            return false;
    return files->first || FAIL_AT(error, files->place, "files names no file");
}

bool kernel_sets_read(Arena *arena, const Node *node, KernelSets *sets, Error *error)
{
    if (node && node->kind != NODE_LIST)
        return read_set(arena, node, VECTOR_PUSH(arena, *sets), error);
    FOR_EACH_CHILD (entry, node)
        if (!read_set(arena, entry, VECTOR_PUSH(arena, *sets), error))
            return false;
    return true;
}

static bool is_build_of(const Build *build, const KernelSource *source)
{
    return build && str_equal(build->digest, source->digest) &&
           str_equal(build->source_digest, source->source_digest);
}

/* Under any name, and with any outcome. */
static bool has_build_of(const Device *device, const KernelSource *source)
{
    const Builds *builds = answers_builds(&device->answers);
    if (is_build_of(builds_find_path(builds, source->file), source))
        return true;
    FOR_EACH (const Build, build, *builds)
        if (is_build_of(build, source))
            return true;
    return false;
}

static void require_build(Arena *arena, const Listings *listings, const KernelSource *source,
                          Gaps *gaps)
{
    FOR_EACH (const Listing, listing, *listings) {
        if (has_build_of(listing->device, source) && !source->has_unknown_includes)
            continue;
        gaps_add(arena, gaps, GAP_NOT_RECORDED,
                 arena_printf(arena,
                              source->has_unknown_includes
                                  ? "%s, whose included files cannot all be told"
                                  : "%s as it is now, with these options",
                              source->file));
        return;
    }
}

Verdict policy_require_recorded(Arena *arena, const Policy *policy, const Report *report,
                                Gaps *gaps, Verdict verdict)
{
    if (policy->recorded & NEEDS_PROBES && !report_has_answer(report, DEEP_probe_kernel))
        gaps_add(arena, gaps, GAP_NOT_RECORDED, "the probes of --deep");
    if (policy->recorded & NEEDS_MEASURING && !report_has_answer(report, DEEP_probe_speed))
        gaps_add(arena, gaps, GAP_NOT_RECORDED, "the figures of --measure");
    Listings listings =
        policy->kernels.count ? policy_listings(arena, policy, report, NULL) : (Listings){0};
    FOR_EACH (const KernelSource, source, policy->kernels)
        require_build(arena, &listings, source, gaps);
    return gaps->of[GAP_NOT_RECORDED].is_present ? verdict_worse(verdict, VERDICT_INCOMPLETE)
                                                 : verdict;
}
