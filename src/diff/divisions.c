/* Cards that a driver offers as another number of devices than before, as Intel's does with the
 * stacks of one card and AMD's with its partitions. */
#include "base/str.h"
#include "diff/internal.h"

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
static bool explain(Arena *arena, Finding *finding, const Slot *before, const Slot *after,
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
            if (is_divided_anew(before, after) && !explain(arena, finding, before, after, &named))
                continue;
        }
        *VECTOR_PUSH(arena, kept) = *finding;
    }
    diff->raw_findings = kept;
}
