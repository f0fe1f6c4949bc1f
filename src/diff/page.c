/* The result of `diff` in words. */
#include "base/str.h"
#include "diff/diff.h"
#include "model/display.h"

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
static Strings describe_driver_changes(Arena *arena, const Pairing *pairing, const char *arrow)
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
                        arena_printf(arena, "Driver: %s %s%s%s %s", former, str_or(from, "?"),
                                     arrow, platform, str_or(to, "?")));
        else if (from && to && !str_equal(from, to))
            strings_add(arena, &lines,
                        arena_printf(arena, "Driver: %s %s%s%s", platform, from, arrow, to));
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

/* If only some devices have the finding, the reader needs their locations. */
static bool needs_places(const Diff *diff, const Finding *finding)
{
    return finding->count < diff->pairing.pairs.count && finding->places.count &&
           finding->property && finding->part->device;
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
        Entry entry = entry_of_finding(arena, finding, policy, for_operator(in_full));
        if (needs_places(diff, finding))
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
    Page page = {"diff", title,
                 .short_legend = describe_driver_changes(arena, &diff->pairing, " -> "),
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

/* The page for a recipient */

static const char *plain_name_of(const HostChange *change)
{
    const Property *property = property_by_name(change->name);
    return str_or(property ? property_plain_name(property) : NULL, change->name);
}

const char *host_change_as_suspect(Arena *arena, const HostChange *change)
{
    return arena_printf(arena, "%s %s", plain_name_of(change), describe_setting(change->after));
}

static const char *describe_host_change(Arena *arena, const HostChange *change,
                                        bool is_unlike_peers)
{
    const char *name = plain_name_of(change), *before = describe_setting(change->before),
               *after = describe_setting(change->after);
    return is_unlike_peers
               ? arena_printf(arena, "%s is %s, where its peers have %s", name, after, before)
               : arena_printf(arena, "%s went from %s to %s", name, before, after);
}

void entry_add_shared_change(Arena *arena, Entry *entry, const SharedChange *shared,
                             bool is_unlike_peers)
{
    enum { MAX_NAMED = 3 };
    const char *words = describe_host_change(arena, &shared->change, is_unlike_peers);
    if (shared->hosts.count < entry->hosts.count)
        words = arena_printf(arena, "%s, on %s", words,
                             shared->hosts.count > MAX_NAMED
                                 ? describe_count(arena, shared->hosts.count, "host")
                                 : strings_join(arena, &shared->hosts, MAX_NAMED));
    entry_explain(arena, entry, is_unlike_peers ? "Likely cause" : "At the same time", words);
}

static const char *describe_taking(Arena *arena, const Report *report)
{
    Period period = {0};
    period_add_report(&period, report);
    return period.dated ? describe_period(arena, FOR_RECIPIENT, period) : "at an unknown time";
}

static const char *title_of(Arena *arena, const Diff *diff)
{
    const char *before = report_host_name(diff->before), *after = report_host_name(diff->after);
    if (before && after && !str_equal(before, after))
        return arena_printf(arena, "What changed from %s to %s", before, after);
    return after ? arena_printf(arena, "What changed on %s", after)
                 : "What changed between two reports";
}

static const char *describe_version(Arena *arena, const Listing *listing)
{
    return arena_printf(arena, "%s %s", platform_name(listing->platform),
                        str_or(answers_text(&listing->device->answers, DEVICE_driver_version),
                               "(unknown version)"));
}

static Section section_of_pairs(Arena *arena, const Pairing *pairing)
{
    Section section = section_of_table(
        arena, "Devices compared", STRING_LIST("Device", "Driver before", "Driver now", "Count"));
    Tally counts = {0};
    Map positions = {0};
    FOR_EACH (const Pair, pair, pairing->pairs) {
        const char *name = device_name(pair->after.device),
                   *former = device_name(pair->before.device),
                   *before = describe_version(arena, &pair->before),
                   *after = describe_version(arena, &pair->after);
        if (!str_equal(name, former))
            name = arena_printf(arena, "%s, formerly %s", name, former);
        Key key = {.texts = {name, before, after}};
        size_t position = map_position(arena, &positions, key, &(size_t){section.rows.count});
        if (position == section.rows.count)
            section_add_row(arena, &section, STRING_LIST(name, before, after, ""));
        section.rows.items[position].cells.items[3].text =
            format_uint(arena, tally_add(arena, &counts, key, 1));
    }
    return section;
}

static void add_count(Arena *arena, Strings *counts, const Section *section, const char *noun)
{
    if (section->entries.count)
        strings_add(arena, counts,
                    describe_count(arena, section_shown_entries(section)->count, noun));
}

static Strings answer_of(Arena *arena, const Diff *diff, const GradedSections *sections)
{
    Strings answer = {0}, bad = {0}, other = {0};
    add_count(arena, &bad, &sections->problems, "problem");
    add_count(arena, &bad, &sections->warnings, "warning");
    add_count(arena, &other, &sections->gains, "improvement");
    add_count(arena, &other, &sections->accepted, "accepted change");
    const char *words =
        diff->before == diff->after ? "There is no earlier report to compare with"
        : findings_count(&diff->findings).of[SEVERITY_REGRESSION] ? "Something got worse"
        : diff->verdict == VERDICT_INCOMPLETE ? "It cannot be told whether anything got worse"
        : bad.count || sections->accepted.entries.count ? "Something changed"
                                                        : "Nothing got worse";
    strings_add(arena, &answer,
                arena_printf(arena, "%s%s%s.", words, bad.count ? ": " : "",
                             strings_join_with(arena, &bad, " and ")));
    if (other.count)
        strings_add(
            arena, &answer,
            arena_printf(arena, "Also found: %s.", strings_join_with(arena, &other, " and ")));
    return answer;
}

Page diff_recipient_page(Arena *arena, const Diff *diff, const Policy *policy, const char *old_name,
                         const char *new_name)
{
    Page page = {"diff", .has_verdict = true, .verdict = diff->verdict};
    GradedSections sections = {0};
    FOR_EACH (const Finding, finding, diff->findings) {
        Entry entry = entry_of_finding(arena, finding, policy, FOR_RECIPIENT);
        if (needs_places(diff, finding))
            entry_explain(arena, &entry, "Where", strings_join(arena, &finding->places, SIZE_MAX));
        graded_add(arena, &sections, finding, entry);
    }
    page.title = title_of(arena, diff);
    page.answer = answer_of(arena, diff, &sections);
    page_date_by_report(arena, &page, diff->after);
    if (diff->before != diff->after) {
        if (diff->before->collected_at || diff->after->collected_at)
            page.dates = arena_printf(arena, "The new report was taken %s, and the earlier one %s.",
                                      describe_taking(arena, diff->after),
                                      describe_taking(arena, diff->before));
        else
            page.dates = describe_report_times(arena, (Period){.undated = 2});
        strings_add(arena, &page.notes,
                    arena_printf(arena, "The earlier report is %s, and the new one is %s.",
                                 old_name, new_name));
    }
    strings_add(arena, &page.preamble, "A report says what a machine's devices offer to programs.");
    Strings changes = describe_driver_changes(arena, &diff->pairing, " to ");
    strings_append(arena, &page.preamble, &changes);
    page_add_graded(arena, &page, sections);
    FOR_EACH (const HostChange, change, diff->host_changes)
        strings_add(arena, &changes, describe_host_change(arena, change, false));
    Section context =
        section_of_lines(arena, "What else changed on the machine", "Change", &changes);
    context.lead = sections.problems.entries.count ? "One of these may be the cause." : NULL;
    page_add_section(arena, &page, context);
    page_add_section(arena, &page, section_of_gaps(arena, &diff->gaps, FOR_RECIPIENT));
    page_add_section(arena, &page, section_of_pairs(arena, &diff->pairing));
    note_unused_acceptances(arena, &page.notes, policy);
    return page;
}
