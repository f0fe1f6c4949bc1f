/* Findings about cards and drivers that offer no device. */
#include "base/str.h"
#include "doctor/doctor.h"
#include "doctor/internal.h"

static void give_diagnosis(Finding *finding, Diagnosis diagnosis)
{
    finding->severity = diagnosis.severity;
    finding->cause = diagnosis.cause;
    finding->remedy = diagnosis.remedy;
}

void find_cards_not_offered(Arena *arena, Findings *findings, const Report *report)
{
    FOR_EACH (const Card, card, report->cards) {
        if (card->is_offered == ANSWER_YES)
            continue;
        Diagnosis diagnosis =
            diagnose(&(DoctorInput){arena, report, card, installation_for_card(report, card)});
        bool is_sure = card->is_offered == ANSWER_NO;
        Finding *finding = findings_add(arena, findings, RULE_CARD_NOT_OFFERED, "%s %s",
                                        card_describe(arena, card),
                                        is_sure ? "is not offered"
                                                : "may not be offered: its vendor has more cards "
                                                  "than devices, and those give no address");
        if (!is_sure && diagnosis.severity == SEVERITY_REGRESSION)
            diagnosis.severity = SEVERITY_WARNING;
        give_diagnosis(finding, diagnosis);
        finding->item = card_address(card);
        strings_add(arena, &finding->places, finding->item);
    }
}

static const Card *find_card_of(const Report *report, const Runtime *runtime)
{
    const Card *found = NULL;
    FOR_EACH (const Card, card, report->cards)
        if (runtime_serves(runtime, card) && (!found || card->is_offered != ANSWER_YES))
            found = card;
    return found;
}

static void add_idle(Arena *arena, Findings *findings, const Report *report,
                     Installation installation)
{
    const Card *card = find_card_of(report, installation.runtime);
    if ((card && card->is_offered != ANSWER_YES) ||
        (installation.driver &&
         (driver_failed(installation.driver) || installation.driver->status == DRIVER_IGNORED)))
        return; /* that has a finding of its own */
    bool is_mesa = !installation.runtime->package;
    Diagnosis diagnosis =
        diagnose(&(DoctorInput){arena, report, is_mesa ? NULL : card, installation});
    if (!diagnosis.is_known && !card) {
        diagnosis.cause =
            report->knows_cards ? "there is no card for it on the PCI bus" : "not known";
        diagnosis.remedy = report->knows_cards
                               ? "None is needed, unless lspci ought to show such a card."
                               : "If the machine has a card for it, see clreport doctor there.";
    }
    if (is_mesa || (!diagnosis.is_known && !card))
        diagnosis.severity = SEVERITY_INFO;
    else if (card && diagnosis.severity == SEVERITY_REGRESSION)
        diagnosis.severity = SEVERITY_WARNING; /* another driver offers the card */
    Finding *finding = findings_add(
        arena, findings, RULE_PLATFORM_EMPTY, "%s offers no device%s", installation.runtime->name,
        installation.driver && installation.driver->detail
            ? arena_printf(arena, " (%s)", driver_describe(arena, installation.driver))
            : "");
    finding->platform = installation.platform ? platform_name(installation.platform) : NULL;
    finding->item = installation.driver ? installation.driver->library : NULL;
    give_diagnosis(finding, diagnosis);
}

static Finding *add_other_idle(Arena *arena, Findings *findings, const char *message,
                               const Driver *driver)
{
    Finding *finding = findings_add(arena, findings, RULE_PLATFORM_EMPTY, "%s", message);
    finding->item = driver ? driver->library : NULL;
    give_diagnosis(finding,
                   (Diagnosis){.cause = unknown_cause(arena, driver),
                               .remedy = "If it has hardware here, see what the driver needs.",
                               .severity = SEVERITY_INFO});
    return finding;
}

static void add_empty_platform(Arena *arena, Findings *findings, const Report *report,
                               const Platform *platform)
{
    const char *name = platform_name(platform);
    const Driver *driver = report_find_driver(report, platform->driver);
    if (driver && driver_failed(driver))
        return;
    Finding *finding =
        add_other_idle(arena, findings, arena_printf(arena, "%s offers no device", name), driver);
    finding->platform = name;
    if (str_equal(name, "Portable Computing Language"))
        finding->remedy = "See that POCL_DEVICES is right, and that PoCL can write to its cache "
                          "folder (POCL_CACHE_DIR).";
}

void find_idle_drivers(Arena *arena, Findings *findings, const Report *report)
{
    Installations idle = idle_installations(arena, report);
    FOR_EACH (const Installation, installation, idle)
        add_idle(arena, findings, report, *installation);
    FOR_EACH (const Platform, platform, report->platforms)
        if (platform->devices.count == 0 && !installation_for_platform(report, platform, 0).runtime)
            add_empty_platform(arena, findings, report, platform);
    FOR_EACH (const Driver, driver, report->drivers)
        if (driver->status == DRIVER_NO_PLATFORMS && !driver_has_runtime(driver))
            add_other_idle(arena, findings, driver_describe(arena, driver), driver);
}

void explain_missing_device(Arena *arena, Finding *finding, const Report *report,
                            const Listing *lost, const Card *card)
{
    Installation installation =
        installation_for_platform(report, lost->platform, device_card_vendor(lost->device));
    if (!installation.runtime && card)
        installation = installation_for_card(report, card);
    Diagnosis diagnosis = diagnose(&(DoctorInput){arena, report, card, installation});
    if (diagnosis.is_known || card) {
        finding->cause = diagnosis.cause;
        finding->remedy = diagnosis.remedy;
    }
}
