/* Cards on the PCI bus, and which device belongs to which card. */
#include "base/hash.h"
#include "base/str.h"
#include "model/device.h"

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

uint64_t card_model_key(const Card *card)
{
    return hash_number(hash_number(0, card_vendor(card)),
                       answers_number(&card->answers, CARD_device_id, 0));
}

bool card_is_virtual_function(const Card *card)
{
    return answers_number(&card->answers, CARD_virtual_function, false);
}

bool card_uses_nvidia_module(const Card *card)
{
    return str_equal(answers_text(&card->answers, CARD_kernel_driver), "nvidia");
}

bool card_is_in_display_class(const Card *card)
{
    const Value *code = answers_value(&card->answers, CARD_class);
    return !code || code->number >> 16 == PCI_CLASS_DISPLAY;
}

/* Intel's and NVIDIA's GPUs are in the display class. Only AMD's can be in another. */
bool card_is_not_gpu(const Card *card)
{
    uint64_t vendor = card_vendor(card);
    return (vendor == VENDOR_INTEL || vendor == VENDOR_NVIDIA) && !card_is_in_display_class(card);
}

bool node_is_of_one_card(const DeviceNode *node)
{
    const char *rest = node->path;
    return (scan_literal(&rest, "/dev/nvidia") && is_digit(*rest)) ||
           str_starts(node->path, "/dev/dri/");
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

bool device_is_gpu(const Device *device)
{
    return str_equal(device_kind(device), "gpu") && !device_is_emulated(device);
}

bool report_lists_gpu(const Report *report)
{
    FOR_EACH (const Platform, platform, report->platforms)
        FOR_EACH (const Device, device, platform->devices)
            if (device_is_gpu(device))
                return true;
    return false;
}

uint64_t device_card_vendor(const Device *device)
{
    const char *kind = device_kind(device);
    bool is_card =
        (str_equal(kind, "gpu") || str_equal(kind, "accelerator")) && !device_is_emulated(device);
    return is_card ? answers_number(&device->answers, DEVICE_vendor_id, 0) : 0;
}

bool listing_is_in_slot(const Listing *listing, const Card *card)
{
    PciAddress listed, found;
    return listing->address && pci_parse(listing->address, &listed) &&
           pci_parse(card_address(card), &found) && listed.bus == found.bus &&
           listed.device == found.device &&
           (listing->lacks_domain || listed.domain == found.domain);
}

typedef VECTOR(Card *) CardList;

static Key slot_key(const char *address)
{
    PciAddress parts;
    return address && pci_parse(address, &parts) ? (Key){.numbers = {parts.device, parts.bus + 1}}
                                                 : (Key){{1}, {address}};
}

/* Indexes the cards by UUID, slot and model, so that a listing is not compared with every card. */
static Map index_cards(Arena *arena, const Report *report)
{
    Map index = {0};
    FOR_EACH (Card, card, report->cards) {
        Key keys[] = {text_key(answers_text(&card->answers, CARD_uuid)),
                      slot_key(card_address(card)),
                      number_key(answers_number(&card->answers, CARD_device_id, 0))};
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            CardList *cards = map_get_or_add(arena, &index, keys[i], sizeof *cards);
            *VECTOR_PUSH(arena, *cards) = card;
        }
    }
    return index;
}

/* The ways to match a listing with a card, most reliable first. */
typedef enum { BY_UUID, BY_ADDRESS, BY_SLOT, BY_MODEL, MATCH_KIND_COUNT } MatchKind;

static const CardList *find_candidates(const Map *index, const Listing *listing, MatchKind kind)
{
    if (kind == BY_UUID)
        return listing->unique_id ? map_get(index, text_key(listing->unique_id)) : NULL;
    if (kind == BY_MODEL)
        return listing->model.pci_id ? map_get(index, number_key(listing->model.pci_id)) : NULL;
    return map_get(index, slot_key(listing->address));
}

static bool matches(const Listing *listing, const Card *card, MatchKind kind)
{
    switch (kind) {
    case BY_UUID:
        return str_equal(listing->unique_id, answers_text(&card->answers, CARD_uuid));
    case BY_ADDRESS:
        return str_equal(listing->address, card_address(card));
    case BY_SLOT:
        return listing_is_in_slot(listing, card);
    default:
        return card->is_offered == ANSWER_NO &&
               listing->model.pci_id == answers_number(&card->answers, CARD_device_id, 0);
    }
}

/* The matching card of the listing's vendor, or NULL unless there is exactly one. */
static Card *only_match(const Map *index, const Listing *listing, MatchKind kind)
{
    Card *match = NULL;
    uint64_t vendor = device_card_vendor(listing->device);
    const CardList *candidates = find_candidates(index, listing, kind);
    for (size_t i = 0; candidates && i < candidates->count; i++) {
        Card *card = candidates->items[i];
        if (card_vendor(card) != vendor || !matches(listing, card, kind))
            continue;
        if (match)
            return NULL;
        match = card;
    }
    return match;
}

/* The numbers of one vendor's physical devices and cards that have no match. */
typedef struct {
    size_t devices, cards;
    size_t partitions;  /* those of the devices that are a further part of a card */
    size_t unreachable; /* those of the cards whose own node does not open */
    const Card *last_card;
} Unmatched;

static Unmatched *unmatched_of(Arena *arena, Map *by_vendor, uint64_t vendor)
{
    return map_get_or_add(arena, by_vendor, number_key(vendor), sizeof(Unmatched));
}

/* A card that is bound to vfio-pci belongs to a virtual machine, so no driver here can list it. */
static bool is_unmatched_gpu(const Card *card)
{
    return card->is_offered != ANSWER_YES && !card_is_not_gpu(card) &&
           !str_equal(answers_text(&card->answers, CARD_kernel_driver), "vfio-pci");
}

static bool is_unreachable(const Card *card)
{
    FOR_EACH (const DeviceNode, node, card->nodes)
        if (node_is_of_one_card(node) && node->access != ACCESS_OK)
            return true;
    return false;
}

/* AMD's driver gives the partitions of a card the card's slot, with functions from 0 up. */
static bool is_further_partition(const Report *report, const Device *device)
{
    PciAddress listed, found;
    bool has_first = false;
    if (!pci_parse(str_or(answers_text(&device->answers, DEVICE_topology_amd), ""), &listed) ||
        listed.function == 0)
        return false;
    FOR_EACH (const Card, card, report->cards) {
        if (!pci_parse(card_address(card), &found) || found.bus != listed.bus ||
            found.device != listed.device)
            continue;
        if (found.function == listed.function)
            return false;
        has_first = true;
    }
    return has_first;
}

static void infer_offer(Card *card, const Unmatched *rest)
{
    size_t listed = rest->devices - rest->partitions;
    if (listed >= rest->cards) {
        card->is_offered = ANSWER_YES;
    } else if (listed && !is_unreachable(card)) {
        card->is_offered = listed >= rest->cards - rest->unreachable ? ANSWER_YES : ANSWER_UNKNOWN;
        card->devices_in_doubt = listed;
    }
}

/* Infers what it can from the numbers of unmatched devices and cards. `card_of` is indexed by the
 * number of a physical device. */
static void match_by_count(Arena *arena, Report *report, const Listings *listings,
                           const Card **card_of)
{
    Map by_vendor = {0};
    Listings devices = listings_one_per_device(arena, listings);
    FOR_EACH (const Listing, listing, devices) {
        uint64_t vendor = device_card_vendor(listing->device);
        Unmatched *rest = unmatched_of(arena, &by_vendor, vendor);
        if (card_of[listing->physical] || !vendor)
            continue;
        rest->partitions += rest->devices && is_further_partition(report, listing->device);
        rest->devices++;
    }
    FOR_EACH (const Card, card, report->cards) {
        Unmatched *rest = unmatched_of(arena, &by_vendor, card_vendor(card));
        if (!is_unmatched_gpu(card))
            continue;
        rest->cards++;
        rest->unreachable += is_unreachable(card);
        rest->last_card = card;
    }
    FOR_EACH (Card, card, report->cards)
        if (is_unmatched_gpu(card))
            infer_offer(card, unmatched_of(arena, &by_vendor, card_vendor(card)));
    FOR_EACH (const Listing, listing, devices) {
        const Unmatched *rest =
            unmatched_of(arena, &by_vendor, device_card_vendor(listing->device));
        if (!card_of[listing->physical] && rest->cards == 1 && rest->devices == 1)
            card_of[listing->physical] = rest->last_card;
    }
}

void report_link_cards(Arena *arena, Report *report)
{
    report->cards_by_address = (Map){0};
    if (report->cards.count == 0)
        return;
    /* This runs backwards, so that the first of several cards with one address is kept. */
    for (size_t i = report->cards.count; i-- > 0;)
        *(size_t *)map_get_or_add(arena, &report->cards_by_address,
                                  text_key(card_address(&report->cards.items[i])), sizeof i) = i;
    Listings listings = report_all_listings(arena, report);
    Map index = index_cards(arena, report);
    const Card **card_of = ARENA_ARRAY(arena, const Card *, listings.count);
    FOR_EACH (Card, card, report->cards)
        card->is_offered = ANSWER_NO;
    for (MatchKind kind = 0; kind < MATCH_KIND_COUNT; kind++) {
        FOR_EACH (const Listing, listing, listings) {
            Card *card = card_of[listing->physical] ? NULL : only_match(&index, listing, kind);
            if (card) {
                card->is_offered = ANSWER_YES;
                card_of[listing->physical] = card;
            }
        }
    }
    match_by_count(arena, report, &listings, card_of);
    const Listing *listing = listings.items;
    FOR_EACH (Platform, platform, report->platforms)
        FOR_EACH (Device, device, platform->devices)
            device->card = card_of[listing++->physical];
}
