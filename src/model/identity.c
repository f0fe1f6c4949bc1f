#include "model/identity.h"

#include <string.h>

#include "base/hash.h"
#include "base/map.h"
#include "base/str.h"
#include "base/text.h"
#include "os/search.h"

const char *pci_format(Arena *arena, PciAddress address)
{
    return arena_printf(arena, "%04x:%02x:%02x.%x", address.domain, address.bus, address.device,
                        address.function);
}

bool pci_parse(const char *text, PciAddress *address)
{
    uint64_t parts[4] = {0};
    size_t count = 0;
    do {
        if (count == 3 || !scan_digits(&text, 16, &parts[++count]))
            return false;
    } while (scan_literal(&text, ":"));
    uint64_t function;
    if (count < 2 || !scan_literal(&text, ".") || !scan_digits(&text, 16, &function) || *text ||
        (parts[1] | parts[2] | parts[3] | function) > UINT32_MAX)
        return false;
    *address = (PciAddress){(uint32_t)parts[count - 2], (uint32_t)parts[count - 1],
                            (uint32_t)parts[count], (uint32_t)function};
    return true;
}

const char *uuid_format(Arena *arena, const uint8_t *bytes, size_t size)
{
    Text text = {0};
    for (size_t i = 0; i < size; i++) {
        bool starts_group = size == UUID_SIZE && i >= 4 && i <= 10 && i % 2 == 0;
        text_printf(&text, "%s%02x", starts_group ? "-" : "", bytes[i]);
    }
    return text_finish(&text, arena);
}

bool uuid_parse(const char *text, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++, text += 2) {
        scan_literal(&text, "-");
        if (!text[0] || !text[1])
            return false;
        char pair[] = {'0', 'x', text[0], text[1], '\0'};
        uint64_t byte;
        if (!str_to_uint(pair, &byte))
            return false;
        bytes[i] = (uint8_t)byte;
    }
    return !*text;
}

const char *device_name(const Device *device)
{
    return str_or(answers_text(&device->answers, DEVICE_name), "(unnamed device)");
}

const char *platform_name(const Platform *platform)
{
    return str_or(answers_text(&platform->answers, PLATFORM_name), "(unnamed platform)");
}

const char *device_kind(const Device *device)
{
    static const Term kinds[] = {{"gpu", 4}, {"cpu", 2}, {"accelerator", 8}, {"custom", 16}};
    uint64_t type = answers_number(&device->answers, DEVICE_type, 0);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (type & kinds[i].value)
            return kinds[i].name;
    return "unknown";
}

static const char *unless_zeros(const char *text)
{
    return text && text[strspn(text, "0-:.")] ? text : NULL;
}

const char *device_uuid(const Device *device)
{
    return unless_zeros(answers_text(&device->answers, DEVICE_uuid));
}

const char *device_pci_address(Arena *arena, const Device *device)
{
    const Answers *answers = &device->answers;
    const char *address = unless_zeros(answers_text(answers, DEVICE_pci_bus_info_khr));
    if (!address)
        address = unless_zeros(answers_text(answers, DEVICE_topology_amd));
    if (address || !answers_value(answers, DEVICE_pci_bus_id_nv))
        return address;
    PciAddress parts = {.domain = (uint32_t)answers_number(answers, DEVICE_pci_domain_id_nv, 0),
                        .bus = (uint32_t)answers_number(answers, DEVICE_pci_bus_id_nv, 0),
                        .device = (uint32_t)answers_number(answers, DEVICE_pci_slot_id_nv, 0)};
    return unless_zeros(pci_format(arena, parts));
}

/* PoCL puts its back end, and often a code name, before the processor's name. */
static const char *without_driver_prefix(const char *name)
{
    if (scan_literal(&name, "pthread-") || scan_literal(&name, "cpu-") ||
        scan_literal(&name, "basic-")) {
        size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz" DIGITS "-");
        const char *dash = name[length] ? search_last_byte(name, '-', length) : NULL;
        return dash ? dash + 1 : name;
    }
    scan_literal(&name, "NVIDIA ");
    return name;
}

const char *device_model(Arena *arena, const Device *device)
{
    const char *name = without_driver_prefix(device_name(device));
    /* AMD appends the target's options: "gfx906+sram-ecc", "gfx902:xnack-". */
    size_t length = str_starts(name, "gfx") ? strcspn(name, ":+-") : strlen(name);
    char *model = arena_alloc(arena, length + 1);
    size_t kept = 0, depth = 0;
    /* Brackets hold trademark signs, and Mesa's kernel and LLVM versions. */
    for (size_t i = 0; i < length; i++) {
        if (name[i] == '(' || name[i] == '[')
            depth++;
        else if ((name[i] == ')' || name[i] == ']') && depth)
            depth--;
        else if (!depth && (name[i] != ' ' || (kept && model[kept - 1] != ' ')))
            model[kept++] = to_lower(name[i]);
    }
    return kept ? str_trim(arena, model, kept) : name;
}

static bool is_in_fingerprint(const Property *property)
{
    return property->scope == SCOPE_DEVICE && property_is_comparable(property);
}

uint64_t device_fingerprint(const Device *device)
{
    return answers_core_hash(&device->answers, is_in_fingerprint);
}

bool property_is_individual(const Property *property)
{
    return !property_is_comparable(property) || property_is_memory_size(property);
}

static bool is_shared(const Property *property)
{
    return !property_is_individual(property);
}

uint64_t device_shared_hash(const Device *device)
{
    return answers_hash(&device->answers, is_shared);
}

const char *device_location(Arena *arena, const Device *device)
{
    return str_or(device_pci_address(arena, device), device_uuid(device));
}

/* Equal for two listings of one card by platforms of the same name. */
static uint64_t card_key(Arena *arena, const Listing *listing, Map *twins)
{
    const Device *device = listing->device;
    uint64_t key =
        hash_string(hash_string(0, platform_name(listing->platform)), device_name(device));
    const char *identity = str_or(device_uuid(device), device_pci_address(arena, device));
    key = identity ? hash_string(key, identity) : hash_number(key, listing->fingerprint);
    /* Twins within one platform are two devices, even at one address. */
    size_t *earlier_twins = map_obtain(arena, twins, key, sizeof *earlier_twins);
    return hash_number(key, (*earlier_twins)++);
}

Listings report_listings(Arena *arena, const Report *report)
{
    Listings devices = {0};
    Map listed = {0};
    FOR_EACH (const Platform, platform, report->platforms) {
        Map twins = {0};
        FOR_EACH (const Device, device, platform->devices) {
            Listing listing = {platform, device, device_fingerprint(device), 0};
            listing.card = card_key(arena, &listing, &twins);
            if (map_mark(arena, &listed, hash_number(listing.card, listing.fingerprint)))
                *VECTOR_PUSH(arena, devices) = listing;
        }
    }
    return devices;
}

Listings report_cards(Arena *arena, const Report *report)
{
    Listings listings = report_listings(arena, report);
    Map cards = {0};
    size_t kept = 0;
    FOR_EACH (const Listing, listing, listings)
        if (map_mark(arena, &cards, listing->card))
            listings.items[kept++] = *listing;
    listings.count = kept;
    return listings;
}
