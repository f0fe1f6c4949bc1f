/* Listings, and the physical devices behind them. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "model/device.h"
#include "model/size_groups.h"

/* Mesa's UUID for an AMD card is its domain, bus, device and function as four 32-bit numbers. */
static bool uuid_spells_address(const char *uuid, PciAddress *address)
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

static Listing describe(Arena *arena, const Platform *platform, const Device *device)
{
    const Answers *answers = &device->answers;
    Listing listing = {.platform = platform,
                       .device = device,
                       .model = device_model(arena, device),
                       .address = null_if_zeros(answers_text(answers, DEVICE_pci_bus_info_khr)),
                       .unique_id = device_uuid(device),
                       .fingerprint = device_fingerprint(device)};
    PciAddress spelt;
    if (uuid_spells_address(listing.unique_id, &spelt)) {
        listing.unique_id = NULL;
        listing.address = str_or(listing.address, pci_format(arena, spelt));
    }
    if (!listing.address) {
        const char *from_amd = null_if_zeros(answers_text(answers, DEVICE_topology_amd));
        listing.address = from_amd ? from_amd : nvidia_address(arena, answers);
        listing.lacks_domain = from_amd || !answers_value(answers, DEVICE_pci_domain_id_nv);
    }
    return listing;
}

static size_t *uses_of(Arena *arena, Map *uses, const char *address)
{
    return map_get_or_add(arena, uses, text_key(strchr(address, ':')), sizeof(size_t));
}

/* Cards can differ in the domain alone, as four MI300A do. An address without a domain names no
 * card if another device has it too, or if several cards on the bus do. */
static void forget_shared_addresses(Arena *arena, const Report *report, Listings *listings)
{
    Map by_devices = {0}, by_cards = {0};
    FOR_EACH (const Listing, listing, *listings)
        if (listing->address && listing->lacks_domain)
            ++*uses_of(arena, &by_devices, listing->address);
    if (by_devices.count == 0)
        return;
    FOR_EACH (const Card, card, report->cards)
        ++*uses_of(arena, &by_cards, str_or(answers_text(&card->answers, CARD_address), ""));
    FOR_EACH (Listing, listing, *listings)
        if (listing->address && listing->lacks_domain &&
            (*uses_of(arena, &by_devices, listing->address) > 1 ||
             *uses_of(arena, &by_cards, listing->address) > 1))
            listing->address = NULL;
}

static Listings platform_listings(Arena *arena, const Report *report, const Platform *platform)
{
    Listings listings = {.items = ARENA_ARRAY(arena, Listing, platform->devices.count),
                         .capacity = platform->devices.count};
    FOR_EACH (const Device, device, platform->devices)
        listings.items[listings.count++] = describe(arena, platform, device);
    forget_shared_addresses(arena, report, &listings);
    return listings;
}

const char *listing_location(const Listing *listing)
{
    return str_or(listing->address, device_uuid(listing->device));
}

static bool have_one_address(const Listing *a, const Listing *b)
{
    if (!a->address || !b->address)
        return false;
    if (a->lacks_domain || b->lacks_domain)
        return str_equal(strchr(a->address, ':'), strchr(b->address, ':'));
    return str_equal(a->address, b->address);
}

static bool have_one_unique_id(const Listing *a, const Listing *b)
{
    return a->unique_id && str_equal(a->unique_id, b->unique_id);
}

static bool have_one_fingerprint(const Listing *a, const Listing *b)
{
    return a->fingerprint == b->fingerprint;
}

/* One driver's name for a card can be another's name for its board. */
static bool have_one_name(const Listing *a, const Listing *b)
{
    const DeviceModel *left = &a->model, *right = &b->model;
    return *left->name && *right->name &&
           (str_equal(left->name, right->name) || str_equal(left->name, right->board) ||
            str_equal(left->board, right->name));
}

static bool have_one_name_and_type(const Listing *a, const Listing *b)
{
    return have_one_name(a, b) && str_equal(device_kind(a->device), device_kind(b->device));
}

/* A vendor that is not known may be any. An emulator stands for no card of its vendor's. */
static bool have_one_vendor_and_type(const Listing *a, const Listing *b)
{
    const Value *left = answers_value(&a->device->answers, DEVICE_vendor_id),
                *right = answers_value(&b->device->answers, DEVICE_vendor_id);
    bool is_emulated = strstr(a->model.name, "emulation") || strstr(b->model.name, "emulation");
    return !is_emulated && answers_value(&a->device->answers, DEVICE_type) &&
           str_equal(device_kind(a->device), device_kind(b->device)) &&
           (!left || !right || left->number == right->number);
}

/* Each driver makes up UUIDs in its own way, so only one driver's can disagree. */
static bool are_surely_two(const Listing *a, const Listing *b)
{
    if (a->address && b->address)
        return !have_one_address(a, b);
    if (a->model.pci_id && b->model.pci_id && a->model.pci_id != b->model.pci_id)
        return true;
    return a->unique_id && b->unique_id && !have_one_unique_id(a, b) &&
           str_equal(platform_name(a->platform), platform_name(b->platform));
}

typedef struct {
    Listing known;           /* the first listing of it, or the first with an address */
    const Platform *claimed; /* by which it was listed last */
    uint64_t slot;           /* see slot_of */
} PhysicalDevice;
typedef VECTOR(PhysicalDevice) PhysicalDevices;

typedef bool (*Likeness)(const Listing *, const Listing *);

#define NOT_MATCHED SIZE_MAX

/* A hash of the address without its domain, or 0. Listings in two slots are surely two cards. */
static uint64_t slot_of(const Listing *listing)
{
    return listing->address ? hash_string(0, strchr(listing->address, ':')) : 0;
}

static void match_device(PhysicalDevices *physicals, Listing *listing, Likeness are_alike)
{
    uint64_t slot = physicals->count ? slot_of(listing) : 0;
    FOR_EACH (PhysicalDevice, physical, *physicals) {
        if (physical->claimed == listing->platform ||
            (slot && physical->slot && slot != physical->slot) ||
            !are_alike(&physical->known, listing) || are_surely_two(&physical->known, listing))
            continue;
        listing->physical = (size_t)(physical - physicals->items);
        physical->claimed = listing->platform;
        if (listing->address && !physical->known.address)
            *physical = (PhysicalDevice){*listing, listing->platform, slot};
        return;
    }
}

/* The listings are those of one platform. */
static void match_platform(Arena *arena, PhysicalDevices *physicals, Listings *listings)
{
    static const Likeness surest_first[] = {have_one_unique_id, have_one_address,
                                            have_one_fingerprint, have_one_name_and_type,
                                            have_one_vendor_and_type};
    FOR_EACH (Listing, listing, *listings)
        listing->physical = NOT_MATCHED;
    for (size_t i = 0; i < COUNT_OF(surest_first); i++)
        FOR_EACH (Listing, listing, *listings)
            if (listing->physical == NOT_MATCHED)
                match_device(physicals, listing, surest_first[i]);
    FOR_EACH (Listing, listing, *listings) {
        if (listing->physical == NOT_MATCHED) {
            listing->physical = physicals->count;
            *VECTOR_PUSH(arena, *physicals) =
                (PhysicalDevice){*listing, listing->platform, slot_of(listing)};
        }
        listing->offer = hash_string(listing->physical, platform_name(listing->platform));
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
    Listings all = {0};
    FOR_EACH (const Platform, platform, report->platforms) {
        Listings own = platform_listings(arena, report, platform);
        FOR_EACH (const Listing, listing, own)
            *VECTOR_PUSH(arena, all) = *listing;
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
        if (map_mark(arena, &seen, (Key){.numbers = {listing->offer, listing->fingerprint}}))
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

/* Between two releases of a driver the first stays, since applications mostly take that one. */
static bool says_more(const Listing *listing, const Listing *other)
{
    uint64_t is_available = answers_number(&listing->device->answers, DEVICE_available, false);
    if (is_available != answers_number(&other->device->answers, DEVICE_available, false))
        return is_available;
    if (listing->offer == other->offer)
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
    Map by_card = {0};
    FOR_EACH (const Listing, listing, *listings) {
        Listing *earlier = map_get(&by_card, number_key(listing->physical));
        if (!earlier) {
            chosen.items[chosen.count] = *listing;
            map_put(arena, &by_card, number_key(listing->physical), &chosen.items[chosen.count++]);
        } else if (says_more(listing, earlier)) {
            *earlier = *listing;
        }
    }
    return chosen;
}

Listings report_physical_devices(Arena *arena, const Report *report)
{
    Listings listings = report_listings(arena, report);
    return listings_one_per_device(arena, &listings);
}

static bool have_one_size(const Listing *a, const Listing *b)
{
    const Answers *left = &a->device->answers, *right = &b->device->answers;
    uint64_t units = answers_number(left, DEVICE_max_compute_units, 0);
    return units && units == answers_number(right, DEVICE_max_compute_units, 0) &&
           sizes_nearly_equal(answers_number(left, DEVICE_global_mem_size, 0),
                              answers_number(right, DEVICE_global_mem_size, 0));
}

/* Drivers rename cards and chips, so a name counts only where nothing better agrees. */
bool listings_differ_in_model(const Listing *before, const Listing *after)
{
    const DeviceModel *was = &before->model, *is = &after->model;
    if (was->pci_id && is->pci_id)
        return was->pci_id != is->pci_id;
    if (!*was->name || !*is->name || was->is_redacted || is->is_redacted)
        return false;
    bool is_same_board =
        *was->board && str_equal(was->board, is->board) && have_one_address(before, after);
    bool is_same_product = str_equal(was->name, is->name) && strpbrk(is->name, DIGITS);
    if (have_one_size(before, after) &&
        (is_same_board || is_same_product || have_one_unique_id(before, after)))
        return false;
    return !have_one_name(before, after) ||
           (*was->chip && *is->chip && !str_equal(was->chip, is->chip));
}
