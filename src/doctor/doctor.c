/* Examines one report. */
#include "base/str.h"
#include "doctor/internal.h"
#include "os/text.h"

static bool is_usable(const Device *device)
{
    return answers_number(&device->answers, DEVICE_available, true) &&
           answers_number(&device->answers, DEEP_probe_kernel, PROBE_PASSED) != PROBE_FAILED;
}

/* The files that register the driver's library. The one to keep comes first, which is that of the
 * driver's package if there is one. */
static Strings origins_of(Arena *arena, const Report *report, const Driver *driver)
{
    const Runtime *runtime = installation_for_driver(driver).runtime;
    Strings usual = {0}, others = {0};
    FOR_EACH (const Driver, other, report->drivers) {
        const char *origin = str_or(other->origin, "a registration");
        bool is_usual = runtime && any_pattern_matches(runtime->icd_file, str_basename(origin));
        if ((other->status == DRIVER_OK || other->status == DRIVER_DUPLICATE) &&
            str_equal(str_or(other->path, other->library), str_or(driver->path, driver->library)))
            strings_add(arena, is_usual ? &usual : &others, origin);
    }
    strings_append(arena, &usual, &others);
    return usual;
}

static Cause cause_of_duplicate(Arena *arena, const Report *report, const Platform *first,
                                const Platform *second)
{
    const Driver *driver = report_find_driver(report, second->driver);
    Strings origins = driver ? origins_of(arena, report, driver) : (Strings){0};
    if (origins.count > 1) {
        Strings spare = {origins.items + 1, .count = origins.count - 1};
        return CAUSE(arena_printf(arena, "%s is registered %zu times, by %s", driver->library,
                                  origins.count, strings_join(arena, &origins, SIZE_MAX)),
                     arena_printf(arena, "Remove %s.", strings_join(arena, &spare, SIZE_MAX)));
    }
    return CAUSE(
        first->driver && second->driver && !str_equal(first->driver, second->driver)
            ? arena_printf(arena, "both %s and %s are registered", first->driver, second->driver)
            : "its driver is registered more than once, or several releases of it are installed",
        "Keep one registration: an .icd file, or on Windows a value in the registry.");
}

static void find_duplicates(Arena *arena, Findings *findings, const Report *report)
{
    if (report->platforms.count < 2)
        return;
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
        finding->cause = cause_of_duplicate(arena, report, *first, listing->platform);
    }
}

/* A driver for the processor that conda lacks is no loss, as long as it has some driver. */
static void find_drivers_unseen_by_conda(Arena *arena, Findings *findings, const Report *report)
{
    FOR_EACH (const Platform, platform, report->platforms) {
        const Observation *unseen =
            evidence_find(&report->evidence, EVIDENCE_UNSEEN_BY_CONDA, platform->driver);
        if (!unseen || !platform->devices.count)
            continue;
        bool has_none = str_equal(unseen->text, "0");
        Finding *finding = findings_add(arena, findings, RULE_DRIVER_UNSEEN,
                                        MESSAGE_UNSEEN_BY_CONDA, part_of_platform(arena, platform));
        finding->item = platform->driver;
        finding->cause = CAUSE(
            arena_printf(arena, "they use its own loader, which reads %s and finds %s",
                         unseen->source, has_none ? "no platform at all" : "only other drivers"),
            CONDA_REMEDY);
        if (!has_none && answers_are_of_host_processor(&platform->devices.items[0].answers))
            finding->severity = SEVERITY_INFO;
    }
}

/* A driver that aborted in a probe is left to find_failed_probes. */
static void find_failed_drivers(Arena *arena, Findings *findings, const Report *report,
                                const MissingDevices *missing)
{
    FOR_EACH (const Driver, driver, report->drivers)
        if (driver_is_unusable_before_probes(driver))
            add_failed_driver(arena, findings, report, driver)->severity =
                severity_of_failed_driver(arena, report, missing, driver);
}

static Cause cause_of_unusable_device(Arena *arena, const Device *device)
{
    Cause mode = is_in_other_mode(&(DoctorInput){.card = device->card});
    if (mode.text)
        return mode;
    if (answers_number(&device->answers, DEVICE_available, true))
        return CAUSE(arena_printf(arena, "no kernel runs on %s", device_name(device)),
                     "See the finding about its probe.");
    return CAUSE(
        arena_printf(arena, "its driver says that %s is not available", device_name(device)),
        "See whether another process holds the device, and what the kernel's log says.");
}

static const char *remedy_for_no_device(Arena *arena, const Report *report, const Findings *others)
{
    if (runs_in(report, "conda"))
        return CONDA_REMEDY;
    FOR_EACH (const Finding, other, *others)
        if (other->severity != SEVERITY_INFO || other->rule == RULE_CARD_NOT_OFFERED)
            return "See the other findings.";
    return arena_printf(
        arena, "A GPU needs its vendor's driver. %s",
        remedy_to_install_package(arena, report, "PoCL for the processor", PACKAGE_POCL));
}

static Cause cause_of_no_device(Arena *arena, const Report *report, const Listings *covered,
                                const Findings *others)
{
    const char *no_loader = node_string(node_get(report->loader, "error"));
    const char *folder = report_vendors_folder(report);
    const char *remedy = remedy_for_no_device(arena, report, others);
    if (no_loader)
        return CAUSE(arena_printf(arena, "there is no OpenCL loader (%s)", no_loader),
                     str_starts(str_or(node_string(node_get(report->host, "os")), ""), "Windows")
                         ? "Install one. On Windows, it comes with a GPU's driver."
                         : remedy_to_install_package(arena, report, "a loader", PACKAGE_LOADER));
    if (report->source == SOURCE_LIVE && report->drivers.count == 0)
        return CAUSE(arena_printf(arena, "no OpenCL driver is registered%s",
                                  folder ? arena_printf(arena, " in '%s'", folder) : ""),
                     remedy);
    if (covered->count)
        return cause_of_unusable_device(arena, covered->items[0].device);
    if (report_device_count(report))
        return CAUSE("no device is one that the policy's 'devices' covers",
                     "Bring back a card that is not offered, or correct the policy.");
    return CAUSE(others->count ? "no driver offers one" : "not known: no driver offers one",
                 remedy);
}

/* With no device at all, findings that are info elsewhere are the explanation, and become warnings.
 */
static void add_no_usable_device(Arena *arena, Findings *findings, const Report *report,
                                 const Listings *covered)
{
    Cause cause = cause_of_no_device(arena, report, covered, findings);
    FOR_EACH (Finding, finding, *findings)
        if (finding->severity == SEVERITY_INFO)
            finding->severity = SEVERITY_WARNING;
    findings_add(arena, findings, RULE_NO_USABLE_DEVICE, MESSAGE_NO_USABLE_DEVICE, &whole_host)
        ->cause = cause;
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

/* An FPGA or an NPU is no GPU, unlike AMD's accelerators. */
static bool lacks_gpu(const Report *report, const MissingDevices *missing, const Listings *usable)
{
    bool has_gpu = report_lists_gpu(report);
    FOR_EACH (const MissingDevice, each, *missing)
        has_gpu |= each->is_of_card && (card_vendor(each->input.card) == VENDOR_AMD ||
                                        card_is_in_display_class(each->input.card));
    FOR_EACH (const Listing, listing, *usable)
        if (device_is_gpu(listing->device))
            return false;
    return has_gpu;
}

static Findings examine_machine(Arena *arena, const Report *report, const Policy *policy,
                                const MissingDevices *missing)
{
    Findings findings = {0};
    find_failed_drivers(arena, &findings, report, missing);
    add_missing_devices(arena, &findings, report, missing);
    find_drivers_unseen_by_conda(arena, &findings, report);
    find_duplicates(arena, &findings, report);
    find_small_bars(arena, &findings, report);
    find_row_remaps(arena, &findings, report, policy);
    return findings;
}

Findings doctor_find_warnings(Arena *arena, const Report *report, const Policy *policy,
                              bool with_answers)
{
    MissingDevices missing = find_missing_devices(arena, report);
    Findings findings = examine_machine(arena, report, policy, &missing);
    if (with_answers) {
        Listings covered = policy_listings(arena, policy, report, NULL);
        find_spec_violations(arena, &findings, report, &covered);
    }
    VECTOR_FILTER(const Finding, finding, findings, finding->severity != SEVERITY_INFO);
    findings_take_card_uuids(arena, &findings, report);
    return findings;
}

DoctorResult doctor_examine(Arena *arena, const Report *report, Policy *policy)
{
    DoctorResult result = {.report = report};
    Map usable = {0};
    Listings covered = policy_listings(arena, policy, report, &result.gaps);
    MissingDevices missing = find_missing_devices(arena, report);
    Findings raw = examine_machine(arena, report, policy, &missing);
    if (drivers_clash(report))
        add_clash(arena, &raw, report);
    FOR_EACH (const Listing, listing, covered) {
        size_t first = raw.count;
        find_failed_probes(arena, &raw, listing);
        if (raw.count > first)
            explain_failed_probes(arena, &raw, first, report, listing);
        if (is_usable(listing->device) && map_mark(arena, &usable, number_key(listing->physical)))
            *VECTOR_PUSH(arena, result.usable) = *listing;
    }
    find_failed_contexts(arena, &raw, report);
    if (result.usable.count == 0 && report->incomplete.count == 0)
        add_no_usable_device(arena, &raw, report, &covered);
    find_spec_violations(arena, &raw, report, &covered);
    note_gaps_of_report(arena, &result.gaps, report);
    findings_take_card_uuids(arena, &raw, report);
    result.lacks_gpu = lacks_gpu(report, &missing, &result.usable);
    result.findings = findings_finish(arena, &raw, policy);
    join_missing_cards(arena, &result.findings, report);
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
    return finding->rule != RULE_SPEC_VIOLATED && finding->severity != SEVERITY_INFO;
}

Strings doctor_advise(Arena *arena, const Report *report, uint32_t scope)
{
    DoctorResult result = doctor_examine(arena, report, ARENA_NEW(arena, Policy));
    Strings lines = {0};
    FOR_EACH (const Finding, finding, result.findings)
        if (belongs_in_advice(finding, scope & ADVICE_WITH_HIDDEN || !result.usable.count) &&
            !(scope & ADVICE_WITHOUT_FAILURES && is_failure(finding)))
            strings_add(arena, &lines,
                        arena_printf(arena, "%s. Cause: %s. %s%s",
                                     finding_message(arena, finding, false),
                                     finding_cause(arena, finding), finding->cause.remedy,
                                     finding->cause.is_verified ? " That is verified." : ""));
    return lines;
}
