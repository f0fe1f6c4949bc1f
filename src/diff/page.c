/* The result of `diff` in words. */
#include "base/str.h"
#include "diff/diff.h"

static void add_if_changed(Text *line, const char *what, const char *before, const char *after)
{
    if (before && after && !str_equal(before, after))
        text_printf(line, "; %s %s -> %s", what, before, after);
}

static const char *describe_pair(Arena *arena, const Pair *pair)
{
    static const char *const bases[BASIS_COUNT] = {
        [BASIS_UUID] = "UUID",
        [BASIS_PCI_ADDRESS] = "PCI address",
        [BASIS_NAME] = "name",
        [BASIS_TYPE] = "type, as the only one left",
    };
    const Answers *before = &pair->before.device->answers, *after = &pair->after.device->answers;
    Text line = {0};
    text_printf(&line, "%s: paired by %s", device_name(pair->before.device), bases[pair->basis]);
    if (answers_text(after, DEVICE_name) &&
        !str_equal(device_name(pair->before.device), device_name(pair->after.device)))
        text_printf(&line, "; now %s", device_name(pair->after.device));
    add_if_changed(&line, "platform", platform_name(pair->before.platform),
                   platform_name(pair->after.platform));
    add_if_changed(&line, "driver", answers_text(before, DEVICE_driver_version),
                   answers_text(after, DEVICE_driver_version));
    return text_finish(&line, arena);
}

static void describe_pairs(Arena *arena, Strings *legend, const Pairing *pairing)
{
    Tally counts = {0};
    FOR_EACH (const Pair, pair, pairing->pairs) {
        const char *line = describe_pair(arena, pair);
        if (tally_add(arena, &counts, text_key(line), 1) == 1)
            strings_add(arena, legend, line);
    }
    FOR_EACH (const char *, line, *legend)
        if (tally_of(&counts, text_key(*line)) > 1)
            *line = arena_printf(arena, "%zu x %s", tally_of(&counts, text_key(*line)), *line);
}

/* Each line names a platform, and a device only by a name that it no longer has. */
static Strings describe_driver_changes(Arena *arena, const Pairing *pairing)
{
    Strings lines = {0};
    FOR_EACH (const Pair, pair, pairing->pairs) {
        const Answers *before = &pair->before.device->answers,
                      *after = &pair->after.device->answers;
        const char *platform = platform_name(pair->after.platform),
                   *former = platform_name(pair->before.platform),
                   *from = answers_text(before, DEVICE_driver_version),
                   *to = answers_text(after, DEVICE_driver_version);
        if (!str_equal(former, platform))
            strings_add(arena, &lines,
                        arena_printf(arena, "Driver: %s %s -> %s %s", former, str_or(from, "?"),
                                     platform, str_or(to, "?")));
        else if (from && to && !str_equal(from, to))
            strings_add(arena, &lines,
                        arena_printf(arena, "Driver: %s %s -> %s", platform, from, to));
        if (answers_text(after, DEVICE_name) &&
            !str_equal(device_name(pair->before.device), device_name(pair->after.device)))
            strings_add(arena, &lines,
                        arena_printf(arena, "Former name: %s", device_name(pair->before.device)));
    }
    strings_sort_unique(&lines);
    return lines;
}

/* A problem that only a check fails on did not get worse, so it is counted apart. */
static const char *conclusion(Arena *arena, const Diff *diff, Findings counted, size_t hidden)
{
    size_t total = counted.count;
    VECTOR_FILTER(const Finding, finding, counted, !finding->is_unhealthy || finding->accepted_by);
    SeverityCounts counts = findings_count(&counted);
    Text words = {0};
    if (counted.count < total)
        text_printf(&words, "%zu unhealthy", total - counted.count);
    for (size_t severity = 0; severity < SEVERITY_COUNT; severity++)
        if (counts.of[severity] || severity == SEVERITY_REGRESSION)
            text_printf(&words, "%s%zu %s%s", words.length ? ", " : "", counts.of[severity],
                        severity_names[severity],
                        severity == SEVERITY_INFO ? "" : str_plural(counts.of[severity]));
    if (hidden)
        text_add(&words, " (shown by --all)");
    if (counts.accepted)
        text_printf(&words, ", %zu accepted", counts.accepted);
    text_add(&words, why_incomplete(arena, diff->verdict, &diff->gaps));
    return text_finish(&words, arena);
}

Strings diff_hints(Arena *arena, const Diff *diff)
{
    Strings hints = {0};
    SeverityCounts counts = findings_count(&diff->findings);
    if (diff->verdict == VERDICT_PASSED && !diff->renews_baseline &&
        counts.of[SEVERITY_IMPROVEMENT])
        strings_add(
            arena, &hints,
            arena_printf(arena,
                         "The baseline is behind: these gains are not guarded until diff "
                         "--update renews it%s.",
                         counts.accepted ? ", which would take in what is accepted too" : ""));
    if (diff->suggests_any_machine)
        strings_add(arena, &hints,
                    "Only the processor or its memory differs. If runners vary, judge the driver "
                    "alone, with --any-machine or any_machine: true in the policy.");
    return hints;
}

/* `counted` gets the findings as people count them, with one for a line of formats or of kernels.
 */
static Section section_of_findings(Arena *arena, const Diff *diff, const Policy *policy,
                                   bool in_full, Findings *counted)
{
    enum { MAX_PLACES = 8 };
    Section section = {0}, hidden = {0};
    FOR_EACH (const Finding, finding, diff->findings) {
        /* The legend has the driver's version. */
        bool is_minor =
            finding->property ? finding->severity == SEVERITY_INFO : !finding_is_notable(finding);
        bool is_hidden =
            is_minor && !in_full && !policy_fails(policy, finding) && !finding->accepted_by;
        Entry entry = entry_of_finding(arena, finding, policy, in_full);
        /* If only some devices have the finding, the reader needs their locations. */
        if (finding->count < diff->pairing.pairs.count && finding->places.count &&
            finding->property && finding->part->device)
            strings_add(arena, &entry.details,
                        arena_printf(arena, "at %s",
                                     strings_join(arena, &finding->places,
                                                  in_full ? SIZE_MAX : MAX_PLACES)));
        if (section_add_finding(arena, is_hidden ? &hidden : &section, finding, entry))
            *VECTOR_PUSH(arena, *counted) = *finding;
    }
    return section;
}

Page diff_page(Arena *arena, const Diff *diff, const Policy *policy, const char *title,
               bool in_full)
{
    Page page = {"diff", title, .short_legend = describe_driver_changes(arena, &diff->pairing),
                 .has_verdict = true, .verdict = diff->verdict};
    Findings counted = {0};
    Section section = section_of_findings(arena, diff, policy, in_full, &counted);
    SeverityCounts counts = findings_count(&diff->findings);
    bool is_worse = counts.of[SEVERITY_REGRESSION] || counts.of[SEVERITY_WARNING];
    describe_pairs(arena, &page.legend, &diff->pairing);
    page_add_section(arena, &page, section);
    FOR_EACH (const HostChange, change, diff->host_changes)
        strings_add(arena, &page.notes,
                    arena_printf(arena, "%s: %s", is_worse ? "Likely cause" : "Also changed",
                                 host_change_describe(arena, change)));
    Gaps gaps = diff->gaps;
    gaps_remove(&gaps, GAP_BASELINE_KEPT);
    note_gaps(arena, &page.notes, "Not compared", &gaps, in_full ? SIZE_MAX : 3);
    FOR_EACH (const char *, why, diff->gaps.of[GAP_BASELINE_KEPT].items)
        strings_add(arena, &page.notes,
                    arena_printf(arena, "The baseline is not renewed, as %s", *why));
    note_unused_acceptances(arena, &page.notes, policy);
    Strings hints = diff_hints(arena, diff);
    strings_append(arena, &page.notes, &hints);
    page.conclusion =
        conclusion(arena, diff, counted, diff->findings.count - section.entries.count);
    return page;
}
