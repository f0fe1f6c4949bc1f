/* Changes of hardware: another machine, a replaced card, or a card that is divided anew. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "diff/internal.h"
#include "os/clock.h"

static CardId card_id_of(const Listing *listing, const char *id)
{
    return listing ? (CardId){id, .platform = platform_name(listing->platform),
                              .device = device_name(listing->device)}
                   : (CardId){.id = id};
}

static void add_ids_of_card(Arena *arena, CardIds *ids, const Card *card, const Listing *listing)
{
    for (size_t i = 0; i < CARD_ID_COUNT; i++) {
        CardId found = card_id_of(listing, answers_text(&card->answers, card_id_facts[i]));
        found.type = card_id_facts[i];
        found.slot = card_address(card);
        if (!is_blank_id(found.id))
            *VECTOR_PUSH(arena, *ids) = found;
    }
}

/* NVIDIA's UUID identifies the card, except for a MIG slice. Intel's encodes only the model and the
 * address. Any other driver may make its UUIDs in another way with each release. */
static void add_id_of_device(Arena *arena, CardIds *ids, const Listing *listing)
{
    const Device *device = listing->device;
    uint64_t vendor = device_card_vendor(device);
    if (!vendor || vendor == VENDOR_INTEL || device_is_mig_slice(device) ||
        (device->card && answers_value(&device->card->answers, CARD_uuid)) ||
        is_blank_id(listing->unique_id))
        return;
    CardId found = card_id_of(listing, listing->unique_id);
    found.type = vendor == VENDOR_NVIDIA && strstr(found.platform, "NVIDIA")
                     ? CARD_uuid
                     : hash_string(hash_string(0, found.platform),
                                   answers_text(&device->answers, DEVICE_driver_version));
    found.slot = device->card ? card_address(device->card) : listing->address;
    found.lacks_domain = !device->card && listing->lacks_domain;
    *VECTOR_PUSH(arena, *ids) = found;
}

CardIds report_card_ids(Arena *arena, const Report *report, const Policy *policy)
{
    Listings listings = report_listings(arena, report),
             covered = policy_listings(arena, policy, report, NULL),
             physical = listings_one_per_device(arena, &covered);
    Map listed = listings_by_card(arena, &listings),
        covered_by_card = listings_by_card(arena, &covered);
    CardIds ids = {0};
    FOR_EACH (const Card, card, report->cards) {
        const Listing *listing = listings_of_card(&covered_by_card, card)->items;
        if (listing || listings_of_card(&listed, card)->count == 0)
            add_ids_of_card(arena, &ids, card, listing);
    }
    FOR_EACH (const Listing, listing, physical)
        add_id_of_device(arena, &ids, listing);
    return ids;
}

/* The ids that the other report does not have. */
static CardIds ids_only_in(Arena *arena, CardIds own, const CardIds *other)
{
    Map present = {0};
    FOR_EACH (const CardId, id, *other)
        map_mark(arena, &present, (Key){{id->type}, {id->id}});
    VECTOR_CLONE(arena, own);
    VECTOR_FILTER(const CardId, id, own,
                  id->slot && !map_get(&present, (Key){{id->type}, {id->id}}));
    return own;
}

static void find_replaced_cards(Arena *arena, Diff *diff, const Policy *policy, bool has_same_key)
{
    CardIds before = report_card_ids(arena, diff->before, policy),
            after = report_card_ids(arena, diff->after, policy),
            gone = ids_only_in(arena, before, &after), arrived = ids_only_in(arena, after, &before);
    Map gone_by_slot = {0}, reported = {0};
    Tally per_slot = {0}; /* a partitioned card has several ids of one type */
    /* Without a key to say otherwise, several cards that all differ are another machine's. */
    if (!has_same_key && gone.count == before.count && diff->pairing.pairs.count > 1)
        return;
    FOR_EACH (const CardId, id, gone)
        map_put(arena, &gone_by_slot, (Key){{id->type}, {id->slot}}, id);
    FOR_EACH (const CardId, id, before)
        tally_add(arena, &per_slot, (Key){{id->type}, {id->slot}}, 1);
    FOR_EACH (const CardId, id, after)
        tally_add(arena, &per_slot, (Key){{id->type}, {id->slot}}, 1);
    FOR_EACH (const CardId, id, arrived) {
        Key slot = {{id->type}, {id->slot}};
        const CardId *former = map_get(&gone_by_slot, slot);
        if (!former || tally_of(&per_slot, slot) > 2 ||
            !map_mark(arena, &reported, text_key(id->slot)))
            continue;
        Finding *finding =
            findings_add(arena, &diff->raw_findings, RULE_CARD_REPLACED, MESSAGE_CARD_REPLACED_AT,
                         part_new(arena, (Part){PART_CARD, id->platform, id->device,
                                                .address = id->slot, .uuid = id->id}));
        finding->details[0] = former->id;
        finding->details[1] = id->id;
    }
}

/* This spares most diffs the search. */
static bool has_other_ids(const Diff *diff, const Identity *before, const Identity *after)
{
    FOR_EACH (const Pair, pair, diff->pairing.pairs)
        if (!str_equal(pair->before.unique_id, pair->after.unique_id))
            return true;
    for (size_t i = 0; i < MIN(before->cards.count, after->cards.count); i++)
        if (before->cards.items[i] != after->cards.items[i])
            return true;
    return false;
}

static bool are_of_one_round(const Report *a, const Report *b)
{
    int64_t first, second;
    return a->collected_at && b->collected_at && timestamp_parse(a->collected_at, &first) &&
           timestamp_parse(b->collected_at, &second) &&
           MAX(first, second) - MIN(first, second) <= ROUND_SECONDS;
}

/* The cards of two machines differ as a matter of course, as they do against a golden report. */
void compare_hardware(Arena *arena, Diff *diff, const Policy *policy)
{
    const char *old_name = report_host_name(diff->before), *name = report_host_name(diff->after);
    Identity before = report_identity(arena, diff->before),
             after = report_identity(arena, diff->after);
    bool has_same_name = name && str_equal(name, old_name);
    if (has_same_name && is_other_hardware(&before, &after)) {
        findings_add(arena, &diff->raw_findings, RULE_HOST_REPLACED,
                     are_of_one_round(diff->before, diff->after) ? MESSAGE_NAME_CLASH
                                                                 : MESSAGE_HOST_REPLACED,
                     &whole_host);
        return;
    }
    if (!has_same_name && !is_same_machine(&before, &after))
        return;
    if (!has_same_name && name && old_name) {
        Finding *rename = findings_add(arena, &diff->raw_findings, RULE_HOST_RENAMED,
                                       MESSAGE_HOST_RENAMED, &whole_host);
        rename->details[0] = old_name;
        rename->details[1] = name;
    }
    if (has_other_ids(diff, &before, &after))
        find_replaced_cards(arena, diff, policy, before.key && str_equal(before.key, after.key));
}

/* A driver may offer a card as another number of devices than before, as Intel's does with the
 * stacks of one card and AMD's with its partitions. */

/* The devices that one platform has in one slot. */
typedef struct {
    size_t devices;
    uint64_t compute_units;
} Slot;

static Slot *slot_of(Arena *arena, Map *slots, const char *platform, const char *address)
{
    /* The parts of a card may differ in the PCI function. */
    const char *without_function = str_before(arena, address, ".");
    return map_get_or_add(arena, slots, (Key){.texts = {platform, without_function}}, sizeof(Slot));
}

static Map index_slots(Arena *arena, const Report *report)
{
    Map slots = {0};
    Listings listings = report_listings(arena, report);
    FOR_EACH (const Listing, listing, listings) {
        if (!listing->address)
            continue;
        Slot *slot = slot_of(arena, &slots, platform_name(listing->platform), listing->address);
        slot->devices++;
        slot->compute_units +=
            answers_number(&listing->device->answers, DEVICE_max_compute_units, 0);
    }
    return slots;
}

/* If compute units went with a device, that part of the card is lost. */
static bool is_divided_anew(const Slot *before, const Slot *after)
{
    enum { RESERVED_PERCENT = 10 };
    return before->devices != after->devices && before->compute_units &&
           numbers_are_close(before->compute_units, after->compute_units, RESERVED_PERCENT);
}

/* Returns false for a finding to drop: the new devices of one card are one finding. */
static bool explain_division(Arena *arena, Finding *finding, const Slot *before, const Slot *after,
                             Map *named)
{
    bool is_smaller = after->devices > before->devices && finding->rule == RULE_LIMIT_REDUCED;
    if (is_smaller || finding->rule == RULE_DEVICE_LOST)
        finding->cause = (Cause){
            arena_printf(arena, "the card is now %s%zu device%s, where it was %zu",
                         after->devices > 1 ? "divided into " : "", after->devices,
                         str_plural(after->devices), before->devices),
            .remedy =
                is_smaller ? NULL : "Unless that is meant, set the card's partition mode back."};
    if (finding->rule != RULE_DEVICE_ADDED)
        return true;
    *finding = *findings_add(arena, &(Findings){0}, RULE_CARD_DIVIDED, MESSAGE_CARD_DIVIDED,
                             finding->part);
    finding->devices = after->devices;
    finding->expected_devices = before->devices;
    return map_mark(arena, named, pointer_key(after));
}

void explain_divided_cards(Arena *arena, Diff *diff)
{
    if (!diff->pairing.only_old.count && !diff->pairing.only_new.count)
        return;
    Map earlier = index_slots(arena, diff->before), later = index_slots(arena, diff->after),
        named = {0};
    Findings kept = {0};
    FOR_EACH (Finding, finding, diff->raw_findings) {
        const Part *part = finding->part;
        if (part->kind == PART_DEVICE && part->address) {
            const Slot *before = slot_of(arena, &earlier, part->platform, part->address),
                       *after = slot_of(arena, &later, part->platform, part->address);
            if (is_divided_anew(before, after) &&
                !explain_division(arena, finding, before, after, &named))
                continue;
        }
        *VECTOR_PUSH(arena, kept) = *finding;
    }
    diff->raw_findings = kept;
}
