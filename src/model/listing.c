#include "model/listing.h"

#include <string.h>

#include "base/hash.h"
#include "base/map.h"
#include "base/str.h"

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
    return map_get_or_add(arena, uses, hash_string(0, strchr(address, ':')), sizeof(size_t));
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

Listings platform_listings(Arena *arena, const Report *report, const Platform *platform)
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
