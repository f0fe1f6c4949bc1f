#include "diff/lost_and_added.h"

#include "base/hash.h"
#include "base/str.h"

/* One driver, as the two reports have it. */
typedef struct {
    const Driver *old, *new;
    bool had_devices, had_devices_that_matter;
    Strings casualties; /* its devices that have no partner */
} Lineage;

typedef struct {
    Arena *arena;
    Diff *diff;
    const Policy *policy;
    Findings *findings;
    Map by_family;
    VECTOR(Lineage *) lineages;
} Roster;

void finding_set_device(Arena *arena, Finding *finding, const DeviceRef *ref)
{
    const char *location = device_location(arena, ref->device);
    finding->platform = platform_name(ref->platform);
    finding->device = device_name(ref->device);
    finding->uuid = device_uuid(ref->device);
    if (location)
        strings_add(arena, &finding->places, location);
}

static Lineage *lineage_of(const Roster *roster, const Platform *platform)
{
    return platform->driver ? map_get(&roster->by_family, driver_family(platform->driver)) : NULL;
}

/* Of several registrations of one driver, the one that says most about what it can do. */
static const Driver *more_telling(const Driver *known, const Driver *other)
{
    static const int ranks[DRIVER_STATUS_COUNT] = {
        [DRIVER_CRASHED] = 5,      [DRIVER_TIMED_OUT] = 5,   [DRIVER_OK] = 4,
        [DRIVER_NO_PLATFORMS] = 3, [DRIVER_LOAD_FAILED] = 2, [DRIVER_IGNORED] = 1,
    };
    return known && ranks[known->status] >= ranks[other->status] ? known : other;
}

static Lineage *enlist(Roster *roster, const Driver *driver)
{
    uint64_t family = driver_family(driver->library), origin = hash_string(1, driver->origin);
    Lineage *lineage = *driver->library ? map_get(&roster->by_family, family) : NULL;
    /* An .icd file that now names another library, or none, is still the same registration. */
    bool has_own_file = driver->origin && str_ends(driver->origin, ".icd");
    if (!lineage && has_own_file)
        lineage = map_get(&roster->by_family, origin);
    if (!lineage) {
        lineage = ARENA_NEW(roster->arena, Lineage);
        *VECTOR_PUSH(roster->arena, roster->lineages) = lineage;
    }
    map_put(roster->arena, &roster->by_family, family, lineage);
    if (has_own_file)
        map_put(roster->arena, &roster->by_family, origin, lineage);
    return lineage;
}

static void enlist_all(Roster *roster)
{
    FOR_EACH (const Driver, driver, roster->diff->old->drivers) {
        Lineage *lineage = enlist(roster, driver);
        lineage->old = more_telling(lineage->old, driver);
    }
    FOR_EACH (const Driver, driver, roster->diff->new->drivers) {
        Lineage *lineage = enlist(roster, driver);
        lineage->new = more_telling(lineage->new, driver);
    }
    FOR_EACH (const Platform, platform, roster->diff->old->platforms) {
        Lineage *lineage = lineage_of(roster, platform);
        FOR_EACH (const Device, device, platform->devices) {
            if (!lineage)
                break;
            lineage->had_devices = true;
            lineage->had_devices_that_matter |=
                policy_covers(roster->policy, platform, device) != ANSWER_NO;
        }
    }
}

static bool has_newly_failed(const Lineage *lineage)
{
    return lineage && lineage->old && lineage->new && lineage->old->status == DRIVER_OK &&
           !driver_broke_off_in_probe(lineage->new) &&
           (driver_failed(lineage->new) || lineage->new->status == DRIVER_IGNORED);
}

/* Whether a device of this lineage could be in the report without being listed. */
static bool could_hide(const Roster *roster, const Report *report, const Lineage *lineage)
{
    bool is_new = report == roster->diff->new;
    const Driver *own = !lineage ? NULL : is_new ? lineage->new : lineage->old;
    if (report->incomplete.count)
        return true;
    if (own)
        return driver_broke_off(own) && !driver_broke_off_in_probe(own);
    /* A driver that the other report does not know may be the device's own under another name. */
    for (size_t i = 0; i < roster->lineages.count; i++) {
        const Lineage *other = roster->lineages.items[i];
        const Driver *here = is_new ? other->new : other->old,
                     *there = is_new ? other->old : other->new;
        if (here && !there && driver_broke_off(here))
            return true;
    }
    return false;
}

static const char *describe_device(Arena *arena, const DeviceRef *ref)
{
    const char *address = device_pci_address(arena, ref->device), *uuid = device_uuid(ref->device);
    return arena_printf(arena, "%s%s%s%s%s%s", device_name(ref->device), address ? " at " : "",
                        str_or(address, ""), uuid ? " (UUID " : "", str_or(uuid, ""),
                        uuid ? ")" : "");
}

static void account_for_missing(Roster *roster, const DeviceRef *ref)
{
    Arena *arena = roster->arena;
    Lineage *lineage = lineage_of(roster, ref->platform);
    const char *description = describe_device(arena, ref);
    if (has_newly_failed(lineage)) {
        strings_add(arena, &lineage->casualties, description);
    } else if (could_hide(roster, roster->diff->new, lineage)) {
        strings_add(arena, &roster->diff->devices_not_compared, description);
    } else {
        const char *why = lineage && lineage->new && lineage->new->detail
                              ? arena_printf(arena, "; %s", driver_describe(arena, lineage->new))
                              : "";
        finding_set_device(arena,
                           findings_add(arena, roster->findings, RULE_DEVICE_LOST, "%s is gone%s",
                                        description, why),
                           ref);
    }
}

static void account_for_new(Roster *roster, const DeviceRef *ref)
{
    Arena *arena = roster->arena;
    const char *description = describe_device(arena, ref);
    if (could_hide(roster, roster->diff->old, lineage_of(roster, ref->platform)))
        strings_add(arena, &roster->diff->devices_not_compared, description);
    else
        finding_set_device(
            arena,
            findings_add(arena, roster->findings, RULE_DEVICE_ADDED, "%s is new", description),
            ref);
}

static void add_driver_finding(Roster *roster, Rule rule, const Driver *driver, const char *prefix,
                               const Strings *related)
{
    Finding *finding = findings_add(roster->arena, roster->findings, rule, "%s%s", prefix,
                                    driver_describe(roster->arena, driver));
    finding->item = driver->library;
    finding->related = *related;
    strings_sort_unique(&finding->related);
}

static void compare_driver(Roster *roster, const Lineage *lineage)
{
    const Driver *old = lineage->old, *new = lineage->new;
    const Strings *related = &lineage->casualties;
    bool matters = lineage->had_devices_that_matter || !lineage->had_devices;
    bool both_list_drivers =
        roster->diff->old->source == SOURCE_LIVE && roster->diff->new->source == SOURCE_LIVE;
    if (old && driver_broke_off(old))
        add_driver_finding(roster, RULE_INPUT_INCOMPLETE, old,
                           "the old report is incomplete: ", &(Strings){0});
    if (has_newly_failed(lineage) && matters)
        add_driver_finding(roster, RULE_DRIVER_FAILED, new, "", related);
    else if (new &&driver_broke_off(new))
        add_driver_finding(roster, RULE_INPUT_INCOMPLETE, new,
                           "the new report is incomplete: ", related);
    else if (old && new &&driver_failed(old) && new->status == DRIVER_OK)
        add_driver_finding(roster, RULE_DRIVER_RECOVERED, new, "working again: ", related);
    else if (old && new && old->status != new->status)
        add_driver_finding(roster, RULE_DRIVER_CHANGED, new, "new status: ", related);
    else if (both_list_drivers && new && !old)
        add_driver_finding(roster, RULE_DRIVER_CHANGED, new, "newly registered: ", related);
    else if (both_list_drivers && old && !new)
        findings_add(roster->arena, roster->findings, RULE_DRIVER_CHANGED,
                     "no longer registered: %s", old->library)
            ->item = old->library;
}

void note_cut_dump(Arena *arena, Findings *findings, const Report *report, const char *subject)
{
    if (report->incomplete.count)
        findings_add(arena, findings, RULE_INPUT_INCOMPLETE, "%s is incomplete: %s", subject,
                     strings_join(arena, &report->incomplete, 3));
}

void compare_presence(Arena *arena, Diff *diff, const Policy *policy, Findings *findings)
{
    Roster roster = {.arena = arena, .diff = diff, .policy = policy, .findings = findings};
    enlist_all(&roster);
    FOR_EACH (const DeviceRef, ref, diff->pairing.only_old)
        if (policy_covers(policy, ref->platform, ref->device) != ANSWER_NO)
            account_for_missing(&roster, ref);
    FOR_EACH (const DeviceRef, ref, diff->pairing.only_new)
        if (policy_covers(policy, ref->platform, ref->device) != ANSWER_NO)
            account_for_new(&roster, ref);
    for (size_t i = 0; i < roster.lineages.count; i++)
        compare_driver(&roster, roster.lineages.items[i]);
    note_cut_dump(arena, findings, diff->old, "the old report");
    note_cut_dump(arena, findings, diff->new, "the new report");
}
