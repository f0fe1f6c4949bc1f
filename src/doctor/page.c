/* The result of `doctor` in words. */
#include "base/str.h"
#include "doctor/doctor.h"

enum { MAX_NAMED = 8 };

static const char *conclusion(Arena *arena, const DoctorResult *result, size_t hidden)
{
    SeverityCounts counts = findings_count(&result->findings);
    size_t faults = counts.of[SEVERITY_REGRESSION], warnings = counts.of[SEVERITY_WARNING];
    Text words = {0};
    size_t usable = result->usable.count;
    text_printf(&words, "%zu usable device%s%s, %zu fault%s", usable, str_plural(usable),
                usable && result->lacks_gpu ? ", but no GPU is usable" : "", faults,
                str_plural(faults));
    if (warnings)
        text_printf(&words, ", %zu warning%s", warnings, str_plural(warnings));
    if (hidden)
        text_printf(&words, ", %zu info (shown by --all)", hidden);
    if (counts.accepted)
        text_printf(&words, ", %zu accepted", counts.accepted);
    text_add(&words, why_incomplete(arena, result->verdict, &result->gaps));
    return text_finish(&words, arena);
}

static void list_usable_devices(Arena *arena, Strings *lines, const Listings *usable)
{
    Tally counts = {0};
    Strings models = {0};
    FOR_EACH (const Listing, listing, *usable) {
        const char *model = arena_printf(arena, "%s [%s]", device_name(listing->device),
                                         platform_name(listing->platform));
        if (tally_add(arena, &counts, text_key(model), 1) == 1)
            strings_add(arena, &models, model);
    }
    FOR_EACH (const char *, model, models)
        if (tally_of(&counts, text_key(*model)) > 1)
            *model = arena_printf(arena, "%zu x %s", tally_of(&counts, text_key(*model)), *model);
    if (models.count)
        strings_add(arena, lines,
                    arena_printf(arena, "Usable: %s", strings_join(arena, &models, MAX_NAMED)));
}

static const char *describe_scope(Arena *arena, const Report *report)
{
    Strings parts = {0}, nodes = {0};
    FOR_EACH (const Card, card, report->cards)
        FOR_EACH (const DeviceNode, node, card->nodes)
            strings_add(arena, &nodes, node->path);
    strings_sort_unique(&nodes);
    strings_add(arena, &parts,
                report_lists_drivers(report)
                    ? describe_count(arena, report->drivers.count, "driver")
                    : describe_count(arena, report->platforms.count, "platform"));
    if (report->knows_cards)
        strings_add(arena, &parts,
                    arena_printf(arena, "%s on the PCI bus",
                                 describe_count(arena, report->cards.count, "card")));
    if (nodes.count)
        strings_add(arena, &parts, describe_count(arena, nodes.count, "device node"));
    if (node_get(report->host, "environment"))
        strings_add(arena, &parts, "the drivers' variables");
    if (report_has_answer(report, DEEP_probe_kernel))
        strings_add(arena, &parts, "a test kernel");
    if (report->together.was_tried)
        strings_add(arena, &parts, "the drivers in one process");
    if (report_device_count(report) && !report->incomplete.count)
        strings_add(arena, &parts, "the specification's limits");
    return arena_printf(arena, "Looked at: %s", strings_join(arena, &parts, SIZE_MAX));
}

/* A card that is missing for a harmless reason may still be the one that the user asks about. */
static const char *describe_unused(Arena *arena, const Finding *finding)
{
    return arena_printf(arena, "Not used: %s, since %s",
                        finding->names.count > 1
                            ? arena_printf(arena, "the cards at %s",
                                           strings_join(arena, &finding->names, MAX_NAMED))
                            : finding->part->card,
                        finding->cause.is_unknown ? "no driver lists it" : finding->cause.text);
}

Page doctor_page(Arena *arena, const DoctorResult *result, const Policy *policy, const char *title,
                 bool in_full)
{
    Page page = {"doctor", title, .has_verdict = true, .verdict = result->verdict};
    Section section = {0};
    Strings idle_drivers = {0};
    list_usable_devices(arena, &page.preamble, &result->usable);
    FOR_EACH (const Finding, finding, result->findings) {
        Entry entry = entry_of_finding(arena, finding, policy, for_operator(in_full));
        if (!entry.is_accepted)
            entry.label = doctor_severity_name(finding->severity);
        if (in_full || entry.fails || entry.is_accepted ||
            !severity_exceeds(SEVERITY_WARNING, finding->severity))
            section_add_finding(arena, &section, finding, entry);
        else if (finding->rule == RULE_CARD_NOT_OFFERED)
            strings_add(arena, &page.preamble, describe_unused(arena, finding));
        else if (finding->message == MESSAGE_NO_DEVICE_OFFERED)
            strings_add(arena, &idle_drivers, finding->details[0]);
    }
    if (idle_drivers.count)
        strings_add(arena, &page.preamble,
                    arena_printf(arena, "No device from: %s",
                                 strings_join(arena, &idle_drivers, MAX_NAMED)));
    strings_add(arena, &page.preamble, describe_scope(arena, result->report));
    page_add_section(arena, &page, section);
    FOR_EACH (const char *, message, result->report->messages)
        strings_add(arena, &page.notes, arena_printf(arena, "Printed into the dump: %s", *message));
    note_gaps(arena, &page.notes, "Not looked at", &result->gaps, in_full ? SIZE_MAX : 3);
    note_unused_acceptances(arena, &page.notes, policy);
    page.conclusion = conclusion(arena, result, result->findings.count - section.entries.count);
    return page;
}

static bool has_missing_card(const DoctorResult *result)
{
    FOR_EACH (const Finding, finding, result->findings)
        if (finding->rule == RULE_CARD_NOT_OFFERED && finding_is_unaccepted_problem(finding))
            return true;
    return false;
}

static const char *headline_of(Arena *arena, const DoctorResult *result,
                               const GradedSections *sections)
{
    size_t problems = section_shown_entries(&sections->problems)->count,
           warnings = section_shown_entries(&sections->warnings)->count,
           usable = result->usable.count;
    Text words = {0};
    if (problems || warnings)
        text_printf(&words, "%s%s%s found.",
                    problems ? describe_count(arena, problems, "problem") : "",
                    problems && warnings ? " and " : "",
                    warnings ? describe_count(arena, warnings, "warning") : "");
    else
        text_add(&words, result->verdict == VERDICT_PASSED ? "Nothing is wrong."
                                                           : "Not everything could be checked.");
    text_printf(&words, " %s can be used%s.",
                usable ? describe_count(arena, usable, "device") : "No device",
                usable && result->lacks_gpu          ? ", but no GPU"
                : usable && has_missing_card(result) ? ", but not every card"
                                                     : "");
    return text_finish(&words, arena);
}

Page doctor_recipient_page(Arena *arena, const DoctorResult *result, const Policy *policy,
                           const char *name)
{
    const Report *report = result->report;
    Page page = {"doctor",
                 arena_printf(arena, "Diagnosis of %s", str_or(report_host_name(report), name)),
                 .has_verdict = true, .verdict = result->verdict};
    GradedSections sections = {0};
    page_date_by_report(arena, &page, report);
    list_usable_devices(arena, &page.preamble, &result->usable);
    FOR_EACH (const Finding, finding, result->findings) {
        Entry entry = entry_of_finding(arena, finding, policy, FOR_RECIPIENT);
        graded_add(arena, &sections, finding, entry);
        if (finding->rule == RULE_CARD_NOT_OFFERED && !entry.health && !entry.is_accepted)
            strings_add(arena, &page.preamble, describe_unused(arena, finding));
    }
    strings_add(arena, &page.preamble, describe_scope(arena, report));
    strings_add(arena, &page.answer, headline_of(arena, result, &sections));
    page_add_graded(arena, &page, sections);
    page_add_section(
        arena, &page,
        section_of_lines(arena, "Messages in the report", "Message", &report->messages));
    page_add_section(arena, &page, section_of_gaps(arena, &result->gaps, FOR_RECIPIENT));
    note_unused_acceptances(arena, &page.notes, policy);
    return page;
}
