/* The result of `doctor` in words. */
#include "base/str.h"
#include "doctor/doctor.h"

static const char *conclusion(Arena *arena, const DoctorResult *result, size_t hidden)
{
    SeverityCounts counts = findings_count(&result->findings);
    size_t faults = counts.of[SEVERITY_REGRESSION], warnings = counts.of[SEVERITY_WARNING];
    Text words = {0};
    text_printf(&words, "%zu usable device%s, %zu fault%s", result->usable,
                str_plural(result->usable), faults, str_plural(faults));
    if (warnings)
        text_printf(&words, ", %zu warning%s", warnings, str_plural(warnings));
    if (hidden)
        text_printf(&words, ", %zu info (shown by --all)", hidden);
    if (counts.accepted)
        text_printf(&words, ", %zu accepted", counts.accepted);
    text_add(&words, why_incomplete(arena, result->verdict, &result->gaps));
    return text_finish(&words, arena);
}

Page doctor_page(Arena *arena, const DoctorResult *result, const Policy *policy, const char *title,
                 bool in_full)
{
    Page page = {"doctor", title, .has_verdict = true, .verdict = result->verdict};
    Section section = {0};
    FOR_EACH (const Finding, finding, result->findings) {
        Entry entry = entry_of_finding(arena, finding, policy, in_full);
        if (!entry.is_accepted)
            entry.label = doctor_severity_name(finding->severity);
        if (in_full || entry.fails || entry.is_accepted ||
            !severity_exceeds(SEVERITY_WARNING, finding->severity))
            section_add_finding(arena, &section, finding, entry);
    }
    page_add_section(arena, &page, section);
    FOR_EACH (const char *, message, result->messages)
        strings_add(arena, &page.notes, arena_printf(arena, "Printed into the dump: %s", *message));
    note_gaps(arena, &page.notes, "Not looked at", &result->gaps, in_full ? SIZE_MAX : 3);
    note_unused_acceptances(arena, &page.notes, policy);
    page.conclusion = conclusion(arena, result, result->findings.count - section.entries.count);
    return page;
}
