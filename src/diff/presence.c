/* Drivers and devices that were lost or added. */
#include "base/hash.h"
#include "base/str.h"
#include "diff/internal.h"
#include "doctor/doctor.h"

/* One driver, as the two reports have it. */
typedef struct {
    const Driver *before, *after;
    bool had_devices, had_covered_devices;
    Strings lost_devices; /* its devices that have no partner */
    Cause loss_cause;     /* of the first of them that has one */
} DriverPair;

typedef struct {
    Arena *arena;
    Diff *diff;
    const Policy *policy;
    Listings lost;
    Map by_family;
    VECTOR(DriverPair *) pairs;
} Drivers;

static Part *part_of_lost(Arena *arena, const Listing *listing)
{
    Part *part = part_of_device(arena, listing);
    part_move_to_old_side(part);
    return part;
}

static DriverPair *pair_of(const Drivers *drivers, const Platform *platform)
{
    return platform->driver
               ? map_get(&drivers->by_family, number_key(driver_family(platform->driver)))
               : NULL;
}

/* A driver that is registered twice is judged by its most informative status. */
static const Driver *more_informative(const Driver *known, const Driver *other)
{
    static const int ranks[DRIVER_STATUS_COUNT] = {
        [DRIVER_CRASHED] = 5,      [DRIVER_TIMED_OUT] = 5,   [DRIVER_OK] = 4,
        [DRIVER_NO_PLATFORMS] = 3, [DRIVER_LOAD_FAILED] = 2, [DRIVER_IGNORED] = 1,
    };
    return known && ranks[known->status] >= ranks[other->status] ? known : other;
}

static DriverPair *pair_for(Drivers *drivers, const Driver *driver)
{
    uint64_t family = driver_family(driver->library), origin = hash_string(1, driver->origin);
    DriverPair *pair = *driver->library ? map_get(&drivers->by_family, number_key(family)) : NULL;
    /* An .icd file that now names another library, or none, is still the same registration. */
    bool has_own_file = driver->origin && str_ends(driver->origin, ".icd");
    if (!pair && has_own_file)
        pair = map_get(&drivers->by_family, number_key(origin));
    if (!pair) {
        pair = ARENA_NEW(drivers->arena, DriverPair);
        *VECTOR_PUSH(drivers->arena, drivers->pairs) = pair;
    }
    map_put(drivers->arena, &drivers->by_family, number_key(family), pair);
    if (has_own_file)
        map_put(drivers->arena, &drivers->by_family, number_key(origin), pair);
    return pair;
}

static void pair_drivers(Drivers *drivers)
{
    FOR_EACH (const Driver, driver, drivers->diff->before->drivers) {
        DriverPair *pair = pair_for(drivers, driver);
        pair->before = more_informative(pair->before, driver);
    }
    FOR_EACH (const Driver, driver, drivers->diff->after->drivers) {
        DriverPair *pair = pair_for(drivers, driver);
        pair->after = more_informative(pair->after, driver);
    }
    FOR_EACH (const Platform, platform, drivers->diff->before->platforms) {
        DriverPair *pair = pair_of(drivers, platform);
        FOR_EACH (const Device, device, platform->devices) {
            if (!pair)
                break;
            pair->had_devices = true;
            pair->had_covered_devices |= policy_may_cover(drivers->policy, platform, device);
        }
    }
}

static bool has_newly_failed(const DriverPair *pair)
{
    return pair && pair->before && pair->after && pair->before->status == DRIVER_OK &&
           !driver_aborted_in_probe(pair->after) && driver_is_unusable(pair->after);
}

/* Whether a device of this driver could be in the report without being listed. */
static bool could_hide(const Drivers *drivers, const Report *report, const DriverPair *pair)
{
    bool is_new = report == drivers->diff->after;
    const Driver *own = !pair ? NULL : is_new ? pair->after : pair->before;
    if (report->incomplete.count)
        return true;
    if (own)
        return driver_aborted(own) && !driver_aborted_in_probe(own);
    /* A driver that the other report does not know may be the device's own under another name. */
    for (size_t i = 0; i < drivers->pairs.count; i++) {
        const DriverPair *other = drivers->pairs.items[i];
        const Driver *here = is_new ? other->after : other->before,
                     *there = is_new ? other->before : other->after;
        if (here && !there && driver_aborted(here))
            return true;
    }
    return false;
}

static int by_platform(const void *left, const void *right)
{
    const Listing *a = left, *b = right;
    return a->platform != b->platform ? ORDER_OF(a->platform, b->platform)
                                      : ORDER_OF(a->device, b->device);
}

/* For each old physical device that is still listed, the first platform that lists it. */
static Map find_other_sources(Arena *arena, const Pairing *pairing)
{
    Map sources = {0};
    FOR_EACH (const Pair, pair, pairing->pairs)
        if (!map_get(&sources, number_key(pair->before.physical)))
            map_put(arena, &sources, number_key(pair->before.physical), pair->after.platform);
    return sources;
}

static void add_loss(Drivers *drivers, const Listing *listing, const Listings *of_same_device,
                     const Platform *other)
{
    Arena *arena = drivers->arena;
    const DriverPair *pair = pair_of(drivers, listing->platform);
    Finding *loss = findings_add(arena, &drivers->diff->unjoined, RULE_DEVICE_LOST,
                                 MESSAGE_DEVICE_GONE, part_of_lost(arena, listing));
    loss->details[0] = other ? platform_name(other) : NULL;
    loss->driver = pair && pair->after && pair->after->detail ? pair->after : NULL;
    loss->cause = cause_of_lost_device(arena, drivers->diff, listing);
    note_side_effects(arena, loss);
    FOR_EACH (const Listing, also, *of_same_device) {
        if (also->device == listing->device)
            continue;
        loss->listings++;
        strings_add(arena, &loss->related,
                    arena_printf(arena, "its listing in %s", platform_name(also->platform)));
    }
}

/* A physical device that is gone is one finding, however many drivers listed it. The lost listings
 * are matched among themselves, since without addresses it is only a guess which of two equal
 * devices was lost. */
static void add_losses(Drivers *drivers, const Pairing *pairing)
{
    Arena *arena = drivers->arena;
    Listings *lost = &drivers->lost;
    if (lost->count == 0)
        return;
    bool has_all_devices = report_physical_devices(arena, drivers->diff->after).count >=
                           report_physical_devices(arena, drivers->diff->before).count;
    Map sources = has_all_devices ? find_other_sources(arena, pairing) : (Map){0}, others = {0};
    FOR_EACH (const Listing, listing, *lost) {
        const Platform *other = map_get(&sources, number_key(listing->physical));
        if (other)
            map_put(arena, &others, pointer_key(listing->device), other);
    }
    VECTOR_SORT(*lost, by_platform);
    listings_match_devices(arena, lost);
    Listings devices = listings_one_per_device(arena, lost);
    Listings *by_device = ARENA_ARRAY(arena, Listings, devices.count);
    FOR_EACH (const Listing, listing, *lost)
        *VECTOR_PUSH(arena, by_device[listing->physical]) = *listing;
    FOR_EACH (const Listing, device, devices)
        add_loss(drivers, device, &by_device[device->physical],
                 map_get(&others, pointer_key(device->device)));
}

/* A dump that ends inside a device may lack the answers that would pair it with a new one. */
static bool may_be_unrecognised(const Drivers *drivers, const Listing *listing)
{
    const Answers *answers = &listing->device->answers;
    const char *name = answers_text(answers, DEVICE_name);
    if (!drivers->diff->before->incomplete.count || answers->of[DEVICE_extensions] ||
        report_device_count(drivers->diff->after) < report_device_count(drivers->diff->before))
        return false;
    FOR_EACH (const Platform, platform, drivers->diff->after->platforms)
        FOR_EACH (const Device, device, platform->devices)
            if (!name || str_equal(name, device_name(device)))
                return true;
    return false;
}

static void account_for_missing(Drivers *drivers, const Listing *listing)
{
    Arena *arena = drivers->arena;
    DriverPair *pair = pair_of(drivers, listing->platform);
    if (has_newly_failed(pair)) {
        if (!pair->loss_cause.text)
            pair->loss_cause = cause_of_lost_device(arena, drivers->diff, listing);
        strings_add(arena, &pair->lost_devices,
                    part_describe_device(arena, part_of_lost(arena, listing)));
    } else if (could_hide(drivers, drivers->diff->after, pair) ||
               may_be_unrecognised(drivers, listing)) {
        *VECTOR_PUSH(arena, drivers->diff->hidden) = part_of_lost(arena, listing);
    } else {
        *VECTOR_PUSH(arena, drivers->lost) = *listing;
    }
}

static void account_for_new(Drivers *drivers, const Listing *listing)
{
    Diff *diff = drivers->diff;
    const Part *part = part_of_device(drivers->arena, listing);
    if (could_hide(drivers, diff->before, pair_of(drivers, listing->platform)))
        *VECTOR_PUSH(drivers->arena, diff->hidden) = part;
    else
        findings_add(drivers->arena, &diff->unjoined, RULE_DEVICE_ADDED, MESSAGE_DEVICE_NEW, part);
}

/* The finding about a driver that the new report has, or NULL. */
static Finding *compare_status(Drivers *drivers, const DriverPair *pair, bool both_list_drivers)
{
    Arena *arena = drivers->arena;
    Findings *findings = &drivers->diff->unjoined;
    const Driver *before = pair->before, *after = pair->after;
    if (has_newly_failed(pair) && (pair->had_covered_devices || !pair->had_devices)) {
        Finding *failure = add_failed_driver(arena, findings, after);
        add_cause_of_device(arena, failure, pair->loss_cause);
        return failure;
    }
    if (driver_aborted(after))
        return findings_add_aborted_driver(arena, findings, after, "new");
    if (before && driver_failed(before) && after->status == DRIVER_OK)
        return findings_add_driver(arena, findings, RULE_DRIVER_RECOVERED, MESSAGE_DRIVER_RECOVERED,
                                   after);
    if (before ? before->status == after->status : !both_list_drivers)
        return NULL;
    return findings_add_driver(arena, findings, RULE_DRIVER_CHANGED,
                               before ? MESSAGE_DRIVER_CHANGED : MESSAGE_DRIVER_REGISTERED, after);
}

static void compare_driver(Drivers *drivers, const DriverPair *pair)
{
    Diff *diff = drivers->diff;
    bool both_list_drivers =
        report_lists_drivers(diff->before) && report_lists_drivers(diff->after);
    if (pair->before && driver_aborted(pair->before))
        findings_add_aborted_driver(drivers->arena, &diff->unjoined, pair->before, "old");
    if (!pair->after && both_list_drivers)
        findings_add(drivers->arena, &diff->unjoined, RULE_DRIVER_CHANGED, MESSAGE_DRIVER_REMOVED,
                     &whole_host)
            ->item = pair->before->library;
    Finding *finding = pair->after ? compare_status(drivers, pair, both_list_drivers) : NULL;
    if (finding)
        finding->related = pair->lost_devices;
}

void find_lost_and_added(Arena *arena, Diff *diff, const Policy *policy)
{
    Drivers drivers = {.arena = arena, .diff = diff, .policy = policy};
    pair_drivers(&drivers);
    FOR_EACH (const Listing, listing, diff->pairing.only_old)
        if (policy_may_cover(policy, listing->platform, listing->device))
            account_for_missing(&drivers, listing);
    add_losses(&drivers, &diff->pairing);
    FOR_EACH (const Listing, listing, diff->pairing.only_new)
        if (policy_may_cover(policy, listing->platform, listing->device))
            account_for_new(&drivers, listing);

    FOR_EACH (DriverPair *, pair, drivers.pairs) {
        strings_sort_unique(&(*pair)->lost_devices);
        compare_driver(&drivers, *pair);
    }
    findings_add_cut_dump(arena, &diff->unjoined, diff->before, "old");
    findings_add_cut_dump(arena, &diff->unjoined, diff->after, "new");
}
