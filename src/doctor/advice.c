#include "doctor/advice.h"

#include "doctor/doctor.h"

static bool is_breakdown(const Report *report, const Finding *finding)
{
    const Driver *driver =
        finding->rule == RULE_DRIVER_FAILED ? report_find_driver(report, finding->item) : NULL;
    return finding->rule == RULE_PROBE_FAILED || finding->rule == RULE_KERNEL_FAILED ||
           (driver && driver_aborted(driver));
}

static bool is_worth_saying(const Finding *finding, bool with_hidden)
{
    if (finding->rule == RULE_CARD_NOT_OFFERED || finding->rule == RULE_BAR_TOO_SMALL)
        return with_hidden || finding->severity == SEVERITY_REGRESSION;
    if (finding->rule == RULE_PLATFORM_EMPTY)
        return finding->severity == SEVERITY_REGRESSION ||
               (with_hidden && finding->severity == SEVERITY_WARNING);
    return finding->rule != RULE_SPEC_VIOLATED;
}

Strings doctor_advise(Arena *arena, const Report *report, uint32_t scope)
{
    DoctorResult result = doctor_examine(arena, report, ARENA_NEW(arena, Policy));
    Strings lines = {0};
    FOR_EACH (const Finding, finding, result.findings)
        if (is_worth_saying(finding, scope & ADVICE_WITH_HIDDEN || result.usable == 0) &&
            !(scope & ADVICE_WITHOUT_BREAKDOWNS && is_breakdown(report, finding)))
            strings_add(arena, &lines,
                        arena_printf(arena, "%s. Cause: %s. %s", finding->message, finding->cause,
                                     finding->remedy));
    return lines;
}
