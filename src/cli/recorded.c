#include "cli/recorded.h"

#include "base/str.h"
#include "cli/kernel_files.h"

/* Under any name, and with any outcome. */
static bool has_build_of(const Device *device, const KernelSource *source)
{
    FOR_EACH (const Build, build, *answers_builds(&device->answers))
        if (str_equal(build->digest, source->digest) &&
            str_equal(build->source_digest, source->source_digest))
            return !source->has_unknown_includes;
    return false;
}

static const char *describe_source(Arena *arena, const KernelSource *source)
{
    return arena_printf(arena,
                        source->has_unknown_includes ? "%s, whose included files cannot all be told"
                                                     : "%s as it is now, with these options",
                        source->file);
}

bool require_recorded(Arena *arena, const Options *options, const Report *report,
                      const Policy *policy, Gaps *gaps, Verdict *verdict)
{
    KernelSources sources = options->collect.kernels;
    if (!kernel_files_read(arena, &options->kernel_files, &sources))
        return false;
    if ((options->given & OPTION(DEEP)) && !report_has_answer(report, DEEP_probe_kernel))
        gaps_add(arena, gaps, GAP_NOT_RECORDED, "the probes of --deep");
    if ((options->given & OPTION(MEASURE)) && !report_has_answer(report, DEEP_probe_speed))
        gaps_add(arena, gaps, GAP_NOT_RECORDED, "the figures of --measure");
    Listings listings = policy_listings(arena, policy, report, NULL);
    FOR_EACH (const KernelSource, source, sources)
        FOR_EACH (const Listing, listing, listings)
            if (!has_build_of(listing->device, source))
                gaps_add(arena, gaps, GAP_NOT_RECORDED, describe_source(arena, source));
    if (*verdict == VERDICT_PASSED && gaps->of[GAP_NOT_RECORDED].is_present)
        *verdict = VERDICT_INCOMPLETE;
    return true;
}
