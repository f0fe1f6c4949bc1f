/* Examines one report. */
#include "doctor/doctor.h"
#include "base/str.h"
#include "doctor/internal.h"

static bool is_usable(const Device *device)
{
    return answers_number(&device->answers, DEVICE_available, true) &&
           answers_number(&device->answers, DEEP_probe_kernel, PROBE_PASSED) != PROBE_FAILED;
}

static void explain_duplicate(Arena *arena, Finding *finding, const Report *report,
                              const Platform *first, const Platform *second)
{
    finding->cause.text =
        "its driver is registered more than once, or several releases of it are installed";
    finding->cause.remedy =
        "Keep one registration: an .icd file, or on Windows a value in the registry.";
    if (first->driver && second->driver && !str_equal(first->driver, second->driver))
        finding->cause.text =
            arena_printf(arena, "both %s and %s are registered", first->driver, second->driver);
    FOR_EACH (const Driver, driver, report->drivers) {
        if (driver->status != DRIVER_DUPLICATE || !str_equal(driver->library, second->driver))
            continue;
        finding->cause.text = driver_describe(arena, driver);
        finding->cause.remedy =
            arena_printf(arena, "Remove %s.", str_or(driver->origin, "one registration"));
    }
}

static void find_duplicates(Arena *arena, Findings *findings, const Report *report)
{
    Listings listings = report_all_listings(arena, report);
    Map by_key = {0}, reported = {0};
    FOR_EACH (const Listing, listing, listings) {
        const Platform **first = map_get_or_add(
            arena, &by_key, number_key(listing->platform_device_key), sizeof(const Platform *));
        const char *name = platform_name(listing->platform);
        if (!*first)
            *first = listing->platform;
        if (*first == listing->platform || !map_mark(arena, &reported, text_key(name)))
            continue;
        Finding *finding =
            findings_add(arena, findings, RULE_PLATFORM_DUPLICATED, MESSAGE_PLATFORM_DUPLICATED,
                         part_of_platform(arena, listing->platform));
        finding->details[0] = device_name(listing->device);
        explain_duplicate(arena, finding, report, *first, listing->platform);
    }
}

static void add_small_bar(Arena *arena, Findings *findings, const Report *report, const Card *card)
{
    const char *evidence = small_bar_evidence(arena, report, card);
    if (!evidence)
        return;
    Finding *finding =
        findings_add(arena, findings, RULE_BAR_TOO_SMALL, MESSAGE_SMALL_BAR, &whole_host);
    finding->details[0] = card ? card_describe(arena, card) : "an Intel card";
    finding->item = card ? card_address(card) : NULL;
    finding->cause.text = evidence;
    finding->cause.remedy = SMALL_BAR_REMEDY;
}

/* For a card that is not offered, a small BAR is given as the cause and is no finding of its own.
 */
static void find_small_bars(Arena *arena, Findings *findings, const Report *report)
{
    if (!report->knows_cards)
        add_small_bar(arena, findings, report, NULL);
    FOR_EACH (const Card, card, report->cards)
        if (card->is_offered == ANSWER_YES)
            add_small_bar(arena, findings, report, card);
}

static void find_row_remaps(Arena *arena, Findings *findings, const Report *report,
                            const Policy *policy)
{
    static const struct {
        PropertyId fact;
        Rule rule;
        Message message;
        Cause cause;
    } remaps[] = {
        {CARD_row_remap_failed,
         RULE_ROW_REMAP_FAILED,
         MESSAGE_ROW_REMAP_FAILED,
         {"NVIDIA's driver says that remapping a row has failed",
          .remedy =
              "Take the card out of service, and send its supplier the output of nvidia-smi -q."}},
        {CARD_row_remap_pending,
         RULE_ROW_REMAP_PENDING,
         MESSAGE_ROW_REMAP_PENDING,
         {"NVIDIA's driver says that remapping a row is pending",
          .remedy = "When the card is idle, reset it with nvidia-smi -r, or restart the machine."}},
    };
    Map by_card = {0};
    FOR_EACH (const Card, card, report->cards) {
        for (size_t i = 0; i < COUNT_OF(remaps); i++) {
            if (!answers_number(&card->answers, remaps[i].fact, false))
                continue;
            if (!by_card.count) {
                Listings listings = report_listings(arena, report);
                by_card = listings_by_card(arena, &listings);
            }
            Part *part = covered_card_part(arena, card, listings_of_card(&by_card, card), policy);
            if (!part)
                continue;
            Finding *finding =
                findings_add(arena, findings, remaps[i].rule, remaps[i].message, part);
            finding->details[0] = card_describe(arena, card);
            finding->item = card_address(card);
            finding->cause = remaps[i].cause;
        }
    }
}

static void explain_no_device(Arena *arena, Finding *finding, const Report *report,
                              const Listings *covered, size_t others)
{
    const char *no_loader = node_string(node_get(report->loader, "error"));
    const char *folder = node_string(node_get(report->loader, "vendors"));
    if (no_loader) {
        finding->cause.text = arena_printf(arena, "there is no OpenCL loader (%s)", no_loader);
        finding->cause.remedy =
            "Install one, such as the package ocl-icd-libopencl1. On Windows, it "
            "comes with a GPU's driver.";
    } else if (report->source == SOURCE_LIVE && report->drivers.count == 0) {
        finding->cause.text = arena_printf(arena, "no OpenCL driver is registered%s",
                                           folder ? arena_printf(arena, " in '%s'", folder) : "");
        finding->cause.remedy = "Install or register your GPU's, or pocl-opencl-icd for the CPU.";
    } else if (covered->count && cause_in_card_mode(covered->items[0].device->card).text) {
        finding->cause = cause_in_card_mode(covered->items[0].device->card);
    } else if (covered->count &&
               answers_number(&covered->items[0].device->answers, DEVICE_available, true)) {
        finding->cause.text =
            arena_printf(arena, "no kernel runs on %s", device_name(covered->items[0].device));
        finding->cause.remedy = "See the finding about its probe.";
    } else if (covered->count) {
        finding->cause.text = arena_printf(arena, "its driver says that %s is not available",
                                           device_name(covered->items[0].device));
        finding->cause.remedy =
            "See whether another process holds the device, and what dmesg says.";
    } else if (report_device_count(report)) {
        finding->cause.text = "no device is one that the policy's 'devices' covers";
        finding->cause.remedy = "Bring back a card that is not offered, or correct the policy.";
    } else {
        finding->cause.text = others ? "no driver offers one" : "not known: no driver offers one";
        finding->cause.remedy =
            others ? "See the other findings, or install pocl-opencl-icd for the CPU."
                   : "Install your GPU's driver, or pocl-opencl-icd for the CPU.";
    }
}

/* With no device at all, findings that are info elsewhere are the explanation, and become warnings.
 */
static void add_no_usable_device(Arena *arena, Findings *findings, const Report *report,
                                 const Listings *covered)
{
    size_t others = findings->count;
    FOR_EACH (Finding, finding, *findings)
        if (finding->severity == SEVERITY_INFO)
            finding->severity = SEVERITY_WARNING;
    explain_no_device(
        arena,
        findings_add(arena, findings, RULE_NO_USABLE_DEVICE, MESSAGE_NO_USABLE_DEVICE, &whole_host),
        report, covered, others);
}

static void note_gaps_of_report(Arena *arena, Gaps *gaps, const Report *report)
{
    size_t working = 0;
    FOR_EACH (const Driver, driver, report->drivers)
        working += driver->status == DRIVER_OK;
    for (size_t i = 0; i < report->incomplete.count; i++)
        gaps_add(arena, gaps, GAP_DUMP_CUT, report->incomplete.items[i]);
    if (!report->knows_cards)
        gaps_add(arena, gaps, GAP_CARDS_UNKNOWN, NULL);
    /* A card that cannot remap rows still has a temperature, which NVML is asked for last. */
    FOR_EACH (const Card, card, report->cards)
        if (card_uses_nvidia_module(card) &&
            !answers_value(&card->answers, CARD_row_remap_failed) &&
            !answers_value(&card->answers, CARD_temperature))
            gaps_add(arena, gaps, GAP_CARD_HEALTH_UNKNOWN, card_address(card));
    if (!report_lists_drivers(report))
        gaps_add(arena, gaps, GAP_DRIVERS_UNKNOWN, NULL);
    if (report_device_count(report) && !report_has_answer(report, DEEP_probe_kernel))
        gaps_add(arena, gaps, GAP_NOT_PROBED, NULL);
    if (working > 1 && !report->together.was_tried)
        gaps_add(arena, gaps, GAP_NOT_TRIED_TOGETHER, NULL);
}

DoctorResult doctor_examine(Arena *arena, const Report *report, Policy *policy)
{
    DoctorResult result = {.messages = report->messages};
    Findings raw = {0};
    Map usable = {0};
    Listings covered = policy_listings(arena, policy, report, &result.gaps);
    find_failed_drivers(arena, &raw, report);
    if (drivers_clash(report))
        add_clash(arena, &raw, report);
    find_cards_not_offered(arena, &raw, report);
    if (report->incomplete.count == 0)
        find_drivers_without_devices(arena, &raw, report);
    find_duplicates(arena, &raw, report);
    find_small_bars(arena, &raw, report);
    FOR_EACH (const Listing, listing, covered) {
        size_t first = raw.count;
        Cause mode = cause_in_card_mode(listing->device->card);
        find_failed_probes(arena, &raw, listing);
        for (size_t i = first; mode.text && i < raw.count; i++)
            raw.items[i].cause = mode;
        if (is_usable(listing->device))
            map_mark(arena, &usable, number_key(listing->physical));
    }
    result.usable = usable.count;
    if (result.usable == 0 && report->incomplete.count == 0)
        add_no_usable_device(arena, &raw, report, &covered);
    find_row_remaps(arena, &raw, report, policy);
    find_spec_violations(arena, &raw, report, &covered);
    note_gaps_of_report(arena, &result.gaps, report);
    findings_take_card_uuids(arena, &raw, report);
    result.findings = findings_finish(arena, &raw, policy);
    result.verdict = verdict_of(policy, &result.findings, 0, &result.gaps);
    return result;
}

const char *doctor_severity_name(Severity severity)
{
    return severity == SEVERITY_REGRESSION
               ? "fault"
               : severity_names[severity == SEVERITY_WARNING ? severity : SEVERITY_INFO];
}

static bool is_failure(const Finding *finding)
{
    return finding->rule == RULE_PROBE_FAILED || finding->rule == RULE_KERNEL_FAILED ||
           (finding->rule == RULE_DRIVER_FAILED && driver_aborted(finding->driver));
}

static bool belongs_in_advice(const Finding *finding, bool with_hidden)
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
        if (belongs_in_advice(finding, scope & ADVICE_WITH_HIDDEN || result.usable == 0) &&
            !(scope & ADVICE_WITHOUT_FAILURES && is_failure(finding)))
            strings_add(arena, &lines,
                        arena_printf(arena, "%s. Cause: %s. %s",
                                     finding_message(arena, finding, false),
                                     finding_cause(arena, finding), finding->cause.remedy));
    return lines;
}
