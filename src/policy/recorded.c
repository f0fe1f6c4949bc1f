/* Whether a saved report has a record of the probes, figures and builds that are asked for. */
#include "base/str.h"
#include "policy/policy.h"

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
        gaps_add(arena, gaps, GAP_NOT_RECORDED, "the probes");
    if (policy->recorded & NEEDS_MEASURING && !report_has_answer(report, DEEP_probe_speed))
        gaps_add(arena, gaps, GAP_NOT_RECORDED, "the figures of speed");
    Listings listings =
        policy->kernels.count ? policy_listings(arena, policy, report, NULL) : (Listings){0};
    FOR_EACH (const KernelSource, source, policy->kernels)
        require_build(arena, &listings, source, gaps);
    return gaps->of[GAP_NOT_RECORDED].is_present ? verdict_worse(verdict, VERDICT_INCOMPLETE)
                                                 : verdict;
}
