/* The result of `doctor` in words. */
#include "base/str.h"
#include "doctor/doctor.h"

static const char *conclude(Arena *arena, const DoctorResult *result, size_t hidden)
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

Summary doctor_summary(Arena *arena, const DoctorResult *result, const Policy *policy,
                       const char *title, bool with_info)
{
    Summary summary = {.command = "doctor", .title = title, .verdict = result->verdict};
    size_t hidden = 0;
    FOR_EACH (const Finding, finding, result->findings) {
        Entry entry = entry_of_finding(arena, finding, policy);
        if (!entry.is_accepted)
            entry.label = doctor_severity_name(finding->severity);
        if (with_info || entry.fails || entry.is_accepted ||
            !severity_exceeds(SEVERITY_WARNING, finding->severity))
            *VECTOR_PUSH(arena, summary.entries) = entry;
        else
            hidden++;
    }
    for (size_t i = 0; i < result->messages.count; i++)
        strings_add(arena, &summary.notes,
                    arena_printf(arena, "Printed into the dump: %s", result->messages.items[i]));
    note_gaps(arena, &summary.notes, "Not looked at", &result->gaps, with_info ? SIZE_MAX : 3);
    note_unused_acceptances(arena, &summary.notes, policy);
    summary.conclusion = conclude(arena, result, hidden);
    return summary;
}
