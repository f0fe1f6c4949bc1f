/* Drivers and devices that were lost or added. */
#include "base/hash.h"
#include "base/str.h"
#include "diff/internal.h"
#include "doctor/doctor.h"

/* One driver, as the two reports have it. */
typedef struct {
    const Driver *before, *after;
    bool had_devices, had_devices_that_matter;
    Strings casualties;     /* its devices that have no partner */
    Finding first_casualty; /* only its cause and its remedy */
} DriverPair;

typedef struct {
    Arena *arena;
    const Report *before, *after;
    const CardPairs *cards;
    const Policy *policy;
    Findings *findings;
    Strings hidden;
    Listings lost;
    Map by_family;
    VECTOR(DriverPair *) pairs;
} Drivers;

static DriverPair *pair_of(const Drivers *drivers, const Platform *platform)
{
    return platform->driver
               ? map_get(&drivers->by_family, number_key(driver_family(platform->driver)))
               : NULL;
}

/* A driver that is registered twice is judged by the status that says most about it. */
static const Driver *more_telling(const Driver *known, const Driver *other)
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
    FOR_EACH (const Driver, driver, drivers->before->drivers) {
        DriverPair *pair = pair_for(drivers, driver);
        pair->before = more_telling(pair->before, driver);
    }
    FOR_EACH (const Driver, driver, drivers->after->drivers) {
        DriverPair *pair = pair_for(drivers, driver);
        pair->after = more_telling(pair->after, driver);
    }
    FOR_EACH (const Platform, platform, drivers->before->platforms) {
        DriverPair *pair = pair_of(drivers, platform);
        FOR_EACH (const Device, device, platform->devices) {
            if (!pair)
                break;
            pair->had_devices = true;
            pair->had_devices_that_matter |= policy_may_cover(drivers->policy, platform, device);
        }
    }
}

static bool has_newly_failed(const DriverPair *pair)
{
    return pair && pair->before && pair->after && pair->before->status == DRIVER_OK &&
           !driver_aborted_in_probe(pair->after) &&
           (driver_failed(pair->after) || pair->after->status == DRIVER_IGNORED);
}

/* Whether a device of this driver could be in the report without being listed. */
static bool could_hide(const Drivers *drivers, const Report *report, const DriverPair *pair)
{
    bool is_new = report == drivers->after;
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

static const char *describe_device(Arena *arena, const Listing *listing)
{
    const char *address = listing->address, *uuid = device_uuid(listing->device);
    return arena_printf(arena, "%s%s%s%s%s%s", device_name(listing->device), address ? " at " : "",
                        str_or(address, ""), uuid ? " (UUID " : "", str_or(uuid, ""),
                        uuid ? ")" : "");
}

static int by_platform(const void *left, const void *right)
{
    const Listing *a = left, *b = right;
    return a->platform != b->platform ? ORDER_OF(a->platform, b->platform)
                                      : ORDER_OF(a->device, b->device);
}

/* For each old card that is still listed, the first platform that lists it. */
static Map find_other_sources(Arena *arena, const Pairing *pairing)
{
    Map sources = {0};
    FOR_EACH (const Pair, pair, pairing->pairs)
        if (!map_get(&sources, number_key(pair->before.physical)))
            map_put(arena, &sources, number_key(pair->before.physical), pair->after.platform);
    return sources;
}

static void add_loss(Drivers *drivers, const Listing *listing, const Listings *of_its_card,
                     const Platform *other)
{
    Arena *arena = drivers->arena;
    const DriverPair *pair = pair_of(drivers, listing->platform);
    const char *extent = other
                             ? arena_printf(arena, " from this platform, though %s still lists it",
                                            platform_name(other))
                             : "";
    const char *why = pair && pair->after && pair->after->detail
                          ? arena_printf(arena, "; %s", driver_describe(arena, pair->after))
                          : "";
    Finding *loss = findings_add(arena, drivers->findings, RULE_DEVICE_LOST, "%s is gone%s%s",
                                 describe_device(arena, listing), extent, why);
    finding_set_device(arena, loss, listing);
    explain_lost_device(arena, loss, listing, drivers->before, drivers->after, drivers->cards);
    note_side_effects(arena, loss, listing);
    FOR_EACH (const Listing, twin, *of_its_card) {
        if (twin->device == listing->device)
            continue;
        loss->listings++;
        strings_add(arena, &loss->related,
                    arena_printf(arena, "its listing in %s", platform_name(twin->platform)));
    }
}

/* A card that is gone is one finding, however many drivers listed it. The lost listings are matched
 * among themselves, since which of two twins without an address was lost is only a guess. */
static void add_losses(Drivers *drivers, const Pairing *pairing)
{
    Arena *arena = drivers->arena;
    Listings *lost = &drivers->lost;
    if (lost->count == 0)
        return;
    bool has_all_cards = report_physical_devices(arena, drivers->after).count >=
                         report_physical_devices(arena, drivers->before).count;
    Map sources = has_all_cards ? find_other_sources(arena, pairing) : (Map){0}, others = {0};
    FOR_EACH (const Listing, listing, *lost) {
        const Platform *other = map_get(&sources, number_key(listing->physical));
        if (other)
            map_put(arena, &others, pointer_key(listing->device), other);
    }
    VECTOR_SORT(*lost, by_platform);
    listings_match_devices(arena, lost);
    Listings cards = listings_one_per_device(arena, lost);
    Listings *by_card = ARENA_ARRAY(arena, Listings, cards.count);
    FOR_EACH (const Listing, listing, *lost)
        *VECTOR_PUSH(arena, by_card[listing->physical]) = *listing;
    FOR_EACH (const Listing, card, cards)
        add_loss(drivers, card, &by_card[card->physical],
                 map_get(&others, pointer_key(card->device)));
}

/* A dump that stops inside a device may lack what would pair it with one of the new report's. */
static bool may_be_unrecognised(const Drivers *drivers, const Listing *listing)
{
    const Answers *answers = &listing->device->answers;
    const char *name = answers_text(answers, DEVICE_name);
    if (!drivers->before->incomplete.count || answers->of[DEVICE_extensions] ||
        report_device_count(drivers->after) < report_device_count(drivers->before))
        return false;
    FOR_EACH (const Platform, platform, drivers->after->platforms)
        FOR_EACH (const Device, device, platform->devices)
            if (!name || str_equal(name, device_name(device)))
                return true;
    return false;
}

static void account_for_missing(Drivers *drivers, const Listing *listing)
{
    Arena *arena = drivers->arena;
    DriverPair *pair = pair_of(drivers, listing->platform);
    const char *description = describe_device(arena, listing);

    if (has_newly_failed(pair)) {
        if (!pair->first_casualty.cause)
            explain_lost_device(arena, &pair->first_casualty, listing, drivers->before,
                                drivers->after, drivers->cards);
        strings_add(arena, &pair->casualties, description);
    } else if (could_hide(drivers, drivers->after, pair) || may_be_unrecognised(drivers, listing)) {
        strings_add(arena, &drivers->hidden, description);
    } else {
        *VECTOR_PUSH(arena, drivers->lost) = *listing;
    }
}

static void account_for_new(Drivers *drivers, const Listing *listing)
{
    Arena *arena = drivers->arena;
    const char *description = describe_device(arena, listing);
    if (could_hide(drivers, drivers->before, pair_of(drivers, listing->platform)))
        strings_add(arena, &drivers->hidden, description);
    else
        finding_set_device(
            arena,
            findings_add(arena, drivers->findings, RULE_DEVICE_ADDED, "%s is new", description),
            listing);
}

static Finding *add_driver_finding(Drivers *drivers, Rule rule, const Driver *driver,
                                   const char *prefix, const Strings *related)
{
    Finding *finding = findings_add(drivers->arena, drivers->findings, rule, "%s%s", prefix,
                                    driver_describe(drivers->arena, driver));
    finding->item = driver->library;
    finding->related = *related;
    strings_sort_unique(&finding->related);
    return finding;
}

static void add_failure(Drivers *drivers, const DriverPair *pair)
{
    Finding *failure =
        add_driver_finding(drivers, RULE_DRIVER_FAILED, pair->after, "", &pair->casualties);
    explain_failed_driver(drivers->arena, failure, pair->after);
    add_cause_of_casualty(drivers->arena, failure, &pair->first_casualty, pair->after);
}

static void compare_driver(Drivers *drivers, const DriverPair *pair)
{
    const Driver *before = pair->before, *after = pair->after;
    const Strings *related = &pair->casualties;
    bool matters = pair->had_devices_that_matter || !pair->had_devices;
    bool both_list_drivers =
        report_lists_drivers(drivers->before) && report_lists_drivers(drivers->after);
    if (before && driver_aborted(before))
        add_driver_finding(drivers, RULE_INPUT_INCOMPLETE, before,
                           "the old report is incomplete: ", &(Strings){0});
    if (has_newly_failed(pair) && matters)
        add_failure(drivers, pair);
    else if (after && driver_aborted(after))
        add_driver_finding(drivers, RULE_INPUT_INCOMPLETE, after,
                           "the new report is incomplete: ", related);
    else if (before && after && driver_failed(before) && after->status == DRIVER_OK)
        add_driver_finding(drivers, RULE_DRIVER_RECOVERED, after, "working again: ", related);
    else if (before && after && before->status != after->status)
        add_driver_finding(drivers, RULE_DRIVER_CHANGED, after, "new status: ", related);
    else if (both_list_drivers && after && !before)
        add_driver_finding(drivers, RULE_DRIVER_CHANGED, after, "newly registered: ", related);
    else if (both_list_drivers && before && !after)
        findings_add(drivers->arena, drivers->findings, RULE_DRIVER_CHANGED,
                     "no longer registered: %s", before->library)
            ->item = before->library;
}

Strings find_lost_and_added(Arena *arena, const Report *before, const Report *after,
                            const Pairing *pairing, const CardPairs *cards, const Policy *policy,
                            Findings *findings)
{
    Drivers drivers = {.arena = arena,
                       .before = before,
                       .after = after,
                       .cards = cards,
                       .policy = policy,
                       .findings = findings};
    pair_drivers(&drivers);
    FOR_EACH (const Listing, listing, pairing->only_old)
        if (policy_may_cover(policy, listing->platform, listing->device))
            account_for_missing(&drivers, listing);
    add_losses(&drivers, pairing);
    FOR_EACH (const Listing, listing, pairing->only_new)
        if (policy_may_cover(policy, listing->platform, listing->device))
            account_for_new(&drivers, listing);
    for (size_t i = 0; i < drivers.pairs.count; i++)
        compare_driver(&drivers, drivers.pairs.items[i]);
    findings_note_cut_dump(arena, findings, before, "the old report");
    findings_note_cut_dump(arena, findings, after, "the new report");
    return drivers.hidden;
}
