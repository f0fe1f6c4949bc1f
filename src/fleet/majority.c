#include "fleet/majority.h"

#include "base/hash.h"
#include "base/str.h"
#include "diff/compare_answers.h"

typedef struct {
    const Model *model;
    size_t devices;
} Holding;

static void compare_count(Arena *arena, Findings *findings, const Holding *holding,
                          bool may_hide_devices)
{
    const Model *model = holding->model;
    bool has_fewer = holding->devices < model->usual_devices;
    if (holding->devices == model->usual_devices || (has_fewer && may_hide_devices))
        return;
    Finding *finding =
        findings_add(arena, findings, has_fewer ? RULE_DEVICE_LOST : RULE_DEVICE_ADDED,
                     "%zu device%s of this model, where most hosts have %zu", holding->devices,
                     str_plural(holding->devices), model->usual_devices);
    finding->device = model->name;
    finding->platform = model->platform;
}

static void compare_devices(Arena *arena, Findings *findings, const Composition *composition,
                            const Listings *devices, const Policy *policy, bool may_hide_devices)
{
    VECTOR(Holding *) holdings = {0};
    Map by_model = {0};
    FOR_EACH (const Listing, listing, *devices) {
        const Model *model = composition_model(arena, composition, listing);
        Holding *holding =
            map_obtain(arena, &by_model, hash_number(0, (uintptr_t)model), sizeof *holding);
        if (holding->devices++ == 0)
            *VECTOR_PUSH(arena, holdings) = holding;
        holding->model = model;

        /* A nameless device has no peers, so nothing else would show that it is ill. */
        if (answers_state(&listing->device->answers, &property_table[DEVICE_name]) == STATE_ERROR)
            finding_set_device(arena,
                               findings_add(arena, findings, RULE_VALUE_UNREADABLE,
                                            "the device's name cannot be read"),
                               listing);
        Findings differences =
            compare_answers(arena, &model->majority, &listing->device->answers, listing, policy);
        /* The majority has no say on what is only info, so it has nothing to differ from. */
        FOR_EACH (const Finding, finding, differences)
            if (finding->severity != SEVERITY_INFO)
                *VECTOR_PUSH(arena, *findings) = *finding;
    }
    for (size_t i = 0; i < holdings.count; i++)
        compare_count(arena, findings, holdings.items[i], may_hide_devices);
}

/* A driver without hardware is normal, unless it finds some on most hosts that have it. One that
 * works on a minority, and does not even load here, may be either: that is a warning. */
static bool compare_driver(Arena *arena, Findings *findings, const Composition *composition,
                           const Driver *driver, const Listings *devices)
{
    const DriverRecord *record = composition_driver(composition, driver);
    bool works_elsewhere_only =
        2 * record->working >= record->registered && !driver_yields_device(driver, devices);
    bool is_sure = driver_broke_off(driver) || works_elsewhere_only;
    if (!is_sure && !(driver->status == DRIVER_LOAD_FAILED && record->working && !devices->count))
        return false;
    Finding *finding = driver_failed(driver) || driver->status == DRIVER_IGNORED
                           ? findings_add(arena, findings, RULE_DRIVER_FAILED, "%s",
                                          driver_describe(arena, driver))
                           : findings_add(arena, findings, RULE_DEVICE_LOST,
                                          "%s finds no device here, though it does on most hosts",
                                          driver->library);
    finding->item = driver->library;
    if (!is_sure)
        finding->severity = SEVERITY_WARNING;
    return is_sure;
}

Findings compare_with_majority(Arena *arena, const Composition *composition, const Report *report,
                               Policy *policy)
{
    Findings findings = {0};
    Listings devices = counted_devices(arena, report, policy);
    bool is_incomplete = report_is_incomplete(report), blamed_a_driver = false;
    compare_devices(arena, &findings, composition, &devices, policy, is_incomplete);
    FOR_EACH (const Driver, driver, report->drivers)
        blamed_a_driver |= compare_driver(arena, &findings, composition, driver, &devices);
    findings_note_cut_dump(arena, &findings, report, "the report");
    if (!report->incomplete.count && devices.count == 0 && !blamed_a_driver &&
        2 * composition->hosts_with_devices >= composition->hosts)
        findings_add(arena, &findings, RULE_DEVICE_LOST,
                     "no device at all, where most hosts have some");
    return findings_settle(arena, &findings, policy);
}
