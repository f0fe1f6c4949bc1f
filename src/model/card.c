/* Cards on the PCI bus, and the devices that they offer. */
#include <inttypes.h>

#include "base/str.h"
#include "model/device.h"
#include "os/text.h"

const char *card_address(const Card *card)
{
    return str_or(answers_text(&card->answers, CARD_address), "");
}

uint64_t card_vendor(const Card *card)
{
    static const struct {
        const char *module;
        uint64_t vendor;
    } by_module[] = {{"amdgpu", VENDOR_AMD},     {"radeon", VENDOR_AMD}, {"nvidia", VENDOR_NVIDIA},
                     {"nouveau", VENDOR_NVIDIA}, {"i915", VENDOR_INTEL}, {"xe", VENDOR_INTEL}};
    uint64_t vendor = answers_number(&card->answers, CARD_vendor_id, 0);
    for (size_t i = 0; !vendor && i < COUNT_OF(by_module); i++)
        if (str_equal(answers_text(&card->answers, CARD_kernel_driver), by_module[i].module))
            vendor = by_module[i].vendor;
    return vendor;
}

/* Of the three, only AMD has GPUs of the accelerators' class. */
bool card_is_not_gpu(const Card *card)
{
    enum { DISPLAY = 0x03 };
    uint64_t vendor = card_vendor(card);
    return (vendor == VENDOR_INTEL || vendor == VENDOR_NVIDIA) &&
           answers_number(&card->answers, CARD_class, DISPLAY << 16) >> 16 != DISPLAY;
}

const Card *report_card_at(const Report *report, const char *address)
{
    const size_t *position = map_get(&report->cards_by_address, text_key(address));
    return position ? &report->cards.items[*position] : NULL;
}

Map listings_by_card(Arena *arena, const Listings *listings)
{
    Map groups = {0};
    FOR_EACH (const Listing, listing, *listings) {
        Listings *group =
            map_get_or_add(arena, &groups, pointer_key(listing->device->card), sizeof *group);
        *VECTOR_PUSH(arena, *group) = *listing;
    }
    return groups;
}

const Listings *listings_of_card(const Map *by_card, const Card *card)
{
    static const Listings none = {0};
    const Listings *group = map_get(by_card, pointer_key(card));
    return group ? group : &none;
}

static const char *pci_vendor_name(Arena *arena, uint64_t vendor)
{
    return vendor == VENDOR_AMD      ? "AMD"
           : vendor == VENDOR_NVIDIA ? "NVIDIA"
           : vendor == VENDOR_INTEL  ? "Intel"
                                     : arena_printf(arena, "vendor %04" PRIx64, vendor);
}

const char *card_describe(Arena *arena, const Card *card)
{
    const char *module = answers_text(&card->answers, CARD_kernel_driver);
    return arena_printf(arena, "%s (%s%s%s)", card_address(card),
                        pci_vendor_name(arena, card_vendor(card)), module ? ", " : "",
                        str_or(module, ""));
}

uint64_t device_card_vendor(const Device *device)
{
    const char *kind = device_kind(device);
    bool is_card = (str_equal(kind, "gpu") || str_equal(kind, "accelerator")) &&
                   !search_nocase(device_name(device), "emulation");
    return is_card ? answers_number(&device->answers, DEVICE_vendor_id, 0) : 0;
}

typedef bool (*Likeness)(const Listing *, const Card *);

static bool has_its_uuid(const Listing *listing, const Card *card)
{
    return listing->unique_id &&
           str_equal(device_uuid(listing->device), answers_text(&card->answers, CARD_uuid));
}

static bool has_its_address(const Listing *listing, const Card *card)
{
    return str_equal(listing->address, card_address(card));
}

bool listing_is_in_slot(const Listing *listing, const Card *card)
{
    PciAddress listed, found;
    return listing->address && pci_parse(listing->address, &listed) &&
           pci_parse(card_address(card), &found) && listed.bus == found.bus &&
           listed.device == found.device &&
           (listing->lacks_domain || listed.domain == found.domain);
}

static bool is_its_model(const Listing *listing, const Card *card)
{
    return card->is_offered == ANSWER_NO && listing->model.pci_id &&
           listing->model.pci_id == answers_number(&card->answers, CARD_device_id, 0);
}

typedef VECTOR(Card *) CardList;

static Key slot_key(const char *address)
{
    PciAddress parts;
    return address && pci_parse(address, &parts) ? (Key){.numbers = {parts.device, parts.bus + 1}}
                                                 : (Key){{1}, {address}};
}

/* Files each card under its UUID, its slot and its model, so that no listing is tried on all. */
static Map index_cards(Arena *arena, const Report *report)
{
    Map index = {0};
    FOR_EACH (Card, card, report->cards) {
        Key keys[] = {text_key(answers_text(&card->answers, CARD_uuid)),
                      slot_key(card_address(card)),
                      number_key(answers_number(&card->answers, CARD_device_id, 0))};
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            CardList *filed = map_get_or_add(arena, &index, keys[i], sizeof *filed);
            *VECTOR_PUSH(arena, *filed) = card;
        }
    }
    return index;
}

static const CardList *find_candidates(const Map *index, const Listing *listing, Likeness is_alike)
{
    if (is_alike == has_its_uuid)
        return listing->unique_id ? map_get(index, text_key(listing->unique_id)) : NULL;
    if (is_alike == is_its_model)
        return listing->model.pci_id ? map_get(index, number_key(listing->model.pci_id)) : NULL;
    return map_get(index, slot_key(listing->address));
}

/* The only card of the listing's vendor that is alike, or NULL. */
static Card *only_match(const Map *index, const Listing *listing, Likeness is_alike)
{
    Card *match = NULL;
    uint64_t vendor = device_card_vendor(listing->device);
    const CardList *candidates = find_candidates(index, listing, is_alike);
    for (size_t i = 0; candidates && i < candidates->count; i++) {
        Card *card = candidates->items[i];
        if (card_vendor(card) != vendor || !is_alike(listing, card))
            continue;
        if (match)
            return NULL;
        match = card;
    }
    return match;
}

/* One vendor's devices and cards that nothing ties together. */
typedef struct {
    size_t devices, cards;
    const Card *last_card;
} Leftovers;

static Leftovers *leftovers_of(Arena *arena, Map *by_vendor, uint64_t vendor)
{
    return map_get_or_add(arena, by_vendor, number_key(vendor), sizeof(Leftovers));
}

/* No OpenCL driver reaches a card that a guest has. */
static bool may_be_left_over(const Card *card)
{
    return card->is_offered != ANSWER_YES && !card_is_not_gpu(card) &&
           !str_equal(answers_text(&card->answers, CARD_kernel_driver), "vfio-pci");
}

/* `behind` has a place for each card that the listings are numbered by. */
static void match_by_count(Arena *arena, Report *report, const Listings *listings,
                           const Card **behind)
{
    Map by_vendor = {0};
    Listings devices = listings_one_per_device(arena, listings);
    FOR_EACH (const Listing, listing, devices)
        leftovers_of(arena, &by_vendor, device_card_vendor(listing->device))->devices +=
            !behind[listing->physical] && device_card_vendor(listing->device);
    FOR_EACH (const Card, card, report->cards) {
        Leftovers *left = leftovers_of(arena, &by_vendor, card_vendor(card));
        if (may_be_left_over(card))
            *left = (Leftovers){left->devices, left->cards + 1, card};
    }
    FOR_EACH (Card, card, report->cards) {
        const Leftovers *left = leftovers_of(arena, &by_vendor, card_vendor(card));
        if (may_be_left_over(card) && left->devices)
            card->is_offered = left->devices >= left->cards ? ANSWER_YES : ANSWER_UNKNOWN;
    }
    FOR_EACH (const Listing, listing, devices) {
        const Leftovers *left =
            leftovers_of(arena, &by_vendor, device_card_vendor(listing->device));
        if (!behind[listing->physical] && left->cards == 1 && left->devices == 1)
            behind[listing->physical] = left->last_card;
    }
}

void report_link_cards(Arena *arena, Report *report)
{
    static const Likeness surest_first[] = {has_its_uuid, has_its_address, listing_is_in_slot,
                                            is_its_model};
    report->cards_by_address = (Map){0};
    if (report->cards.count == 0)
        return;
    for (size_t i = report->cards.count; i-- > 0;)
        *(size_t *)map_get_or_add(arena, &report->cards_by_address,
                                  text_key(card_address(&report->cards.items[i])), sizeof i) = i;
    Listings listings = report_all_listings(arena, report);
    Map index = index_cards(arena, report);
    const Card **behind = ARENA_ARRAY(arena, const Card *, listings.count);
    FOR_EACH (Card, card, report->cards)
        card->is_offered = ANSWER_NO;
    for (size_t i = 0; i < COUNT_OF(surest_first); i++) {
        FOR_EACH (const Listing, listing, listings) {
            Card *card =
                behind[listing->physical] ? NULL : only_match(&index, listing, surest_first[i]);
            if (card) {
                card->is_offered = ANSWER_YES;
                behind[listing->physical] = card;
            }
        }
    }
    match_by_count(arena, report, &listings, behind);
    const Listing *listing = listings.items;
    FOR_EACH (Platform, platform, report->platforms)
        FOR_EACH (Device, device, platform->devices)
            device->card = behind[listing++->physical];
}
