/* Listings, and the physical devices behind them. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "model/device.h"
#include "model/size_groups.h"

/* Mesa's UUID for an AMD card is its domain, bus, device and function as four 32-bit numbers. */
static bool uuid_encodes_address(const char *uuid, PciAddress *address)
{
    uint8_t bytes[UUID_SIZE];
    if (!uuid || !uuid_parse(uuid, bytes, sizeof bytes))
        return false;
    *address = (PciAddress){bytes[0] | (uint32_t)bytes[1] << 8, bytes[4], bytes[8], bytes[12]};
    bytes[0] = bytes[1] = bytes[4] = bytes[8] = bytes[12] = 0;
    return memcmp(bytes, (uint8_t[UUID_SIZE]){0}, sizeof bytes) == 0;
}

static const char *nvidia_address(Arena *arena, const Answers *answers)
{
    if (!answers_value(answers, DEVICE_pci_bus_id_nv))
        return NULL;
    PciAddress parts = {.domain = (uint32_t)answers_number(answers, DEVICE_pci_domain_id_nv, 0),
                        .bus = (uint32_t)answers_number(answers, DEVICE_pci_bus_id_nv, 0),
                        .device = (uint32_t)answers_number(answers, DEVICE_pci_slot_id_nv, 0)};
    return null_if_zeros(pci_format(arena, parts));
}

static Listing make_listing(Arena *arena, const Platform *platform, const Device *device)
{
    const Answers *answers = &device->answers;
    Listing listing = {.platform = platform,
                       .device = device,
                       .model = device_model(arena, device),
                       .address = null_if_zeros(answers_text(answers, DEVICE_pci_bus_info_khr)),
                       .unique_id = device_uuid(device)};
    PciAddress encoded;
    if (uuid_encodes_address(listing.unique_id, &encoded)) {
        listing.unique_id = NULL;
        listing.address = str_or(listing.address, pci_format(arena, encoded));
    }
    if (!listing.address) {
        const char *from_amd = null_if_zeros(answers_text(answers, DEVICE_topology_amd));
        listing.address = from_amd ? from_amd : nvidia_address(arena, answers);
        listing.lacks_domain = from_amd || !answers_value(answers, DEVICE_pci_domain_id_nv);
    }
    return listing;
}

/* ":03:00.0" of "0000:03:00.0" */
static const char *without_domain(const char *address)
{
    return strchr(address, ':');
}

/* Cards can differ in the domain alone, as four MI300A do. An address without a domain is dropped
 * if another device has it too, or if several cards on the bus do. */
static void drop_ambiguous_addresses(Arena *arena, const Report *report, Listings listings)
{
    Tally devices = {0}, cards = {0};
    FOR_EACH (const Listing, listing, listings)
        if (listing->address && listing->lacks_domain)
            tally_add(arena, &devices, text_key(without_domain(listing->address)), 1);
    if (devices.votes.count == 0)
        return;
    FOR_EACH (const Card, card, report->cards)
        tally_add(arena, &cards, text_key(without_domain(card_address(card))), 1);
    FOR_EACH (Listing, listing, listings) {
        if (!listing->address || !listing->lacks_domain)
            continue;
        Key key = text_key(without_domain(listing->address));
        if (tally_of(&devices, key) > 1 || tally_of(&cards, key) > 1)
            listing->address = NULL;
    }
}

const char *listing_location(const Listing *listing)
{
    return str_or(listing->address, device_uuid(listing->device));
}

static bool same_address(const Listing *a, const Listing *b)
{
    if (!a->address || !b->address)
        return false;
    if (a->lacks_domain || b->lacks_domain)
        return str_equal(without_domain(a->address), without_domain(b->address));
    return str_equal(a->address, b->address);
}

static bool same_unique_id(const Listing *a, const Listing *b)
{
    return a->unique_id && str_equal(a->unique_id, b->unique_id);
}

static bool same_fingerprint(const Listing *a, const Listing *b)
{
    return a->match_key == b->match_key;
}

/* One driver's device name can be another driver's board name. */
static bool same_name(const Listing *a, const Listing *b)
{
    const DeviceModel *left = &a->model, *right = &b->model;
    return *left->name && *right->name &&
           (str_equal(left->name, right->name) || str_equal(left->name, right->board) ||
            str_equal(left->board, right->name));
}

static bool same_name_and_type(const Listing *a, const Listing *b)
{
    return same_name(a, b) && str_equal(device_kind(a->device), device_kind(b->device));
}

/* An unknown vendor matches any vendor. An emulator never matches, since it has no hardware. */
static bool same_vendor_and_type(const Listing *a, const Listing *b)
{
    const Value *left = answers_value(&a->device->answers, DEVICE_vendor_id),
                *right = answers_value(&b->device->answers, DEVICE_vendor_id);
    bool is_emulated = strstr(a->model.name, "emulation") || strstr(b->model.name, "emulation");
    return !is_emulated && answers_value(&a->device->answers, DEVICE_type) &&
           str_equal(device_kind(a->device), device_kind(b->device)) &&
           (!left || !right || left->number == right->number);
}

/* Each driver derives UUIDs in its own way, so they can conflict only within one driver. */
static bool known_to_differ(const Listing *a, const Listing *b)
{
    if (a->address && b->address)
        return !same_address(a, b);
    if (a->model.pci_id && b->model.pci_id && a->model.pci_id != b->model.pci_id)
        return true;
    return a->unique_id && b->unique_id && !same_unique_id(a, b) &&
           str_equal(platform_name(a->platform), platform_name(b->platform));
}

typedef struct {
    Listing listing;               /* its first listing, or the first with an address */
    const Platform *last_platform; /* the last platform that listed it */
    uint64_t slot;                 /* see slot_hash */
} PhysicalDevice;
typedef VECTOR(PhysicalDevice) PhysicalDevices;

typedef bool (*Matcher)(const Listing *, const Listing *);

#define NOT_MATCHED SIZE_MAX

/* A hash of the address without its domain, or 0. Comparing these quickly rules out most pairs. */
static uint64_t slot_hash(const Listing *listing)
{
    return listing->address ? hash_string(0, without_domain(listing->address)) : 0;
}

static void match_device(PhysicalDevices *physicals, Listing *listing, Matcher matches)
{
    uint64_t slot = physicals->count ? slot_hash(listing) : 0;
    FOR_EACH (PhysicalDevice, physical, *physicals) {
        if (physical->last_platform == listing->platform ||
            (slot && physical->slot && slot != physical->slot) ||
            !matches(&physical->listing, listing) || known_to_differ(&physical->listing, listing))
            continue;
        listing->physical = (size_t)(physical - physicals->items);
        physical->last_platform = listing->platform;
        if (listing->address && !physical->listing.address)
            *physical = (PhysicalDevice){*listing, listing->platform, slot};
        return;
    }
}

/* Matches the listings of one platform with the known physical devices, and adds the others. */
static void match_platform(Arena *arena, PhysicalDevices *physicals, Listings *listings)
{
    static const Matcher most_reliable_first[] = {same_unique_id, same_address, same_fingerprint,
                                                  same_name_and_type, same_vendor_and_type};
    FOR_EACH (Listing, listing, *listings)
        listing->physical = NOT_MATCHED;
    for (size_t i = 0; i < COUNT_OF(most_reliable_first); i++)
        FOR_EACH (Listing, listing, *listings)
            if (listing->physical == NOT_MATCHED)
                match_device(physicals, listing, most_reliable_first[i]);
    FOR_EACH (Listing, listing, *listings) {
        if (listing->physical == NOT_MATCHED) {
            listing->physical = physicals->count;
            *VECTOR_PUSH(arena, *physicals) =
                (PhysicalDevice){*listing, listing->platform, slot_hash(listing)};
        }
        listing->platform_device_key =
            hash_string(listing->physical, platform_name(listing->platform));
    }
}

void listings_match_devices(Arena *arena, Listings *listings)
{
    PhysicalDevices physicals = {0};
    for (size_t start = 0, end; start < listings->count; start = end) {
        for (end = start; end < listings->count &&
                          listings->items[end].platform == listings->items[start].platform;)
            end++;
        match_platform(arena, &physicals,
                       &(Listings){.items = listings->items + start, .count = end - start});
    }
}

Listings report_all_listings(Arena *arena, const Report *report)
{
    size_t count = report_device_count(report);
    Listings all = {.items = ARENA_ARRAY(arena, Listing, count), .capacity = count};
    FOR_EACH (const Platform, platform, report->platforms) {
        Listings own = {.items = all.items + all.count, .count = platform->devices.count};
        FOR_EACH (const Device, device, platform->devices)
            all.items[all.count++] = make_listing(arena, platform, device);
        drop_ambiguous_addresses(arena, report, own);
        /* Fingerprints take long to make, and only tell the listings of several platforms apart. */
        FOR_EACH (Listing, listing, own)
            listing->match_key = own.count < count ? device_fingerprint(listing->device) : 0;
    }
    listings_match_devices(arena, &all);
    return all;
}

Listings report_listings(Arena *arena, const Report *report)
{
    Listings all = report_all_listings(arena, report);
    Map seen = {0};
    size_t kept = 0;
    FOR_EACH (const Listing, listing, all)
        if (map_mark(arena, &seen,
                     (Key){.numbers = {listing->platform_device_key, listing->match_key}}))
            all.items[kept++] = *listing;
    all.count = kept;
    return all;
}

static size_t count_answers(const Listing *listing)
{
    size_t count = 0;
    FOR_EACH_PROPERTY (property)
        count += property->scope == SCOPE_DEVICE &&
                 answers_value(&listing->device->answers, property_id(property));
    return count;
}

/* Between two releases of one driver the first is preferred, since most applications take it. */
static bool is_preferred(const Listing *listing, const Listing *other)
{
    uint64_t is_available = answers_number(&listing->device->answers, DEVICE_available, false);
    if (is_available != answers_number(&other->device->answers, DEVICE_available, false))
        return is_available;
    if (listing->platform_device_key == other->platform_device_key)
        return false;
    int by_answers = ORDER_OF(count_answers(listing), count_answers(other));
    return by_answers
               ? by_answers > 0
               : strcmp(platform_name(listing->platform), platform_name(other->platform)) < 0;
}

Listings listings_one_per_device(Arena *arena, const Listings *listings)
{
    Listings chosen = {.items = ARENA_ARRAY(arena, Listing, listings->count),
                       .capacity = listings->count};
    Map index = {0};
    FOR_EACH (const Listing, listing, *listings) {
        Listing *best = VECTOR_GET_OR_ADD(arena, chosen, &index, number_key(listing->physical));
        if (!best->device || is_preferred(listing, best))
            *best = *listing;
    }
    return chosen;
}

Listings report_physical_devices(Arena *arena, const Report *report)
{
    Listings listings = report_listings(arena, report);
    return listings_one_per_device(arena, &listings);
}

static bool same_size(const Listing *a, const Listing *b)
{
    const Answers *left = &a->device->answers, *right = &b->device->answers;
    uint64_t units = answers_number(left, DEVICE_max_compute_units, 0);
    return units && units == answers_number(right, DEVICE_max_compute_units, 0) &&
           sizes_nearly_equal(answers_number(left, DEVICE_global_mem_size, 0),
                              answers_number(right, DEVICE_global_mem_size, 0));
}

/* Drivers rename devices and chips, so names decide only if nothing more reliable matches. */
bool listings_differ_in_model(const Listing *before, const Listing *after)
{
    const DeviceModel *old = &before->model, *new = &after->model;
    if (old->pci_id && new->pci_id)
        return old->pci_id != new->pci_id;
    if (!*old->name || !*new->name || old->is_redacted || new->is_redacted)
        return false;
    bool is_same_board =
        *old->board && str_equal(old->board, new->board) && same_address(before, after);
    bool is_same_product = str_equal(old->name, new->name) && strpbrk(new->name, DIGITS);
    if (same_size(before, after) &&
        (is_same_board || is_same_product || same_unique_id(before, after)))
        return false;
    return !same_name(before, after) ||
           (*old->chip && *new->chip && !str_equal(old->chip, new->chip));
}
