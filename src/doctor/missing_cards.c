/* Findings about cards and drivers that offer no device. */
#include "base/str.h"
#include "doctor/doctor.h"
#include "doctor/internal.h"

void find_cards_not_offered(Arena *arena, Findings *findings, const Report *report)
{
    FOR_EACH (const Card, card, report->cards) {
        if (card->is_offered == ANSWER_YES)
            continue;
        Diagnosis diagnosis =
            diagnose(&(DoctorInput){arena, report, card, installation_for_card(report, card)});
        bool is_sure = card->is_offered == ANSWER_NO;
        Finding *finding =
            findings_add(arena, findings, RULE_CARD_NOT_OFFERED,
                         is_sure ? MESSAGE_CARD_NOT_OFFERED : MESSAGE_CARD_MAYBE_NOT_OFFERED,
                         part_of_card(arena, card, NULL));
        finding->item = card_address(card);
        finding->cause = diagnosis.cause;
        finding->severity = !is_sure && diagnosis.severity == SEVERITY_REGRESSION
                                ? SEVERITY_WARNING
                                : diagnosis.severity;
    }
}

static const Card *find_card_of(const Report *report, const Runtime *runtime)
{
    const Card *found = NULL;
    FOR_EACH (const Card, card, report->cards)
        if (runtime_supports_card(runtime, card) && (!found || card->is_offered != ANSWER_YES))
            found = card;
    return found;
}

/* The platform and the driver may each be NULL. */
static Finding *add_no_device(Arena *arena, Findings *findings, const Platform *platform,
                              const Driver *driver)
{
    Finding *finding = findings_add(arena, findings, RULE_PLATFORM_EMPTY, MESSAGE_NO_DEVICE_OFFERED,
                                    platform ? part_of_platform(arena, platform) : &whole_host);
    finding->severity = SEVERITY_INFO;
    finding->details[0] = finding->part->platform;
    finding->item = driver ? driver->library : NULL;
    finding->cause =
        unknown_cause(arena, driver, "If it has hardware here, see what the driver needs.");
    return finding;
}

static void add_installation_without_devices(Arena *arena, Findings *findings, const Report *report,
                                             Installation installation)
{
    const Card *card = find_card_of(report, installation.runtime);
    const Driver *driver = installation.driver;
    if ((card && card->is_offered != ANSWER_YES) || (driver && driver_is_unusable(driver)))
        return; /* each of those has a finding of its own */
    bool is_mesa = !installation.runtime->package;
    Diagnosis diagnosis =
        diagnose(&(DoctorInput){arena, report, is_mesa ? NULL : card, installation});
    Finding *finding = add_no_device(arena, findings, installation.platform, driver);
    finding->details[0] = installation.runtime->name;
    finding->driver = driver && driver->detail ? driver : NULL;

    bool has_cause = diagnosis.has_match || card;
    if (has_cause)
        finding->cause = diagnosis.cause;
    else if (report->knows_cards)
        finding->cause =
            (Cause){"there is no card for it on the PCI bus",
                    .remedy = "None is needed, unless lspci ought to show such a card."};
    else
        finding->cause = unknown_cause(
            arena, NULL, "If the machine has a card for it, see clreport doctor there.");
    /* If another driver offers the card, this driver's lack of devices is only a warning. */
    if (has_cause && !is_mesa)
        finding->severity = card && diagnosis.severity == SEVERITY_REGRESSION ? SEVERITY_WARNING
                                                                              : diagnosis.severity;
}

static void add_empty_platform(Arena *arena, Findings *findings, const Report *report,
                               const Platform *platform)
{
    const Driver *driver = report_find_driver(report, platform->driver);
    if (driver && driver_failed(driver))
        return;
    Finding *finding = add_no_device(arena, findings, platform, driver);
    if (str_equal(platform_name(platform), "Portable Computing Language"))
        finding->cause.remedy =
            "See that POCL_DEVICES is right, and that PoCL can write to its cache "
            "folder (POCL_CACHE_DIR).";
}

void find_drivers_without_devices(Arena *arena, Findings *findings, const Report *report)
{
    Installations installations = installations_without_devices(arena, report);
    FOR_EACH (const Installation, installation, installations)
        add_installation_without_devices(arena, findings, report, *installation);
    FOR_EACH (const Platform, platform, report->platforms)
        if (platform->devices.count == 0 && !installation_for_platform(report, platform, 0).runtime)
            add_empty_platform(arena, findings, report, platform);
    FOR_EACH (const Driver, driver, report->drivers) {
        if (driver->status != DRIVER_NO_PLATFORMS || driver_has_runtime(driver))
            continue;
        Finding *finding = add_no_device(arena, findings, NULL, driver);
        finding->message = MESSAGE_DRIVER_STATUS;
        finding->driver = driver;
    }
}

Cause cause_of_missing_device(Arena *arena, const Report *report, const Listing *lost,
                              const Card *card)
{
    Installation installation =
        installation_for_platform(report, lost->platform, device_card_vendor(lost->device));
    if (!installation.runtime && card)
        installation = installation_for_card(report, card);
    Diagnosis diagnosis = diagnose(&(DoctorInput){arena, report, card, installation});
    return diagnosis.has_match || card ? diagnosis.cause : (Cause){0};
}
