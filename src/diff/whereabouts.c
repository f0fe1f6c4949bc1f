#include "diff/whereabouts.h"

#include <string.h>

#include "base/str.h"
#include "doctor/missing.h"
#include "model/bus.h"

/* With neither member set, it cannot be told. */
typedef struct {
    const Card *card;
    bool has_left;
} Whereabouts;

static bool is_of_its_vendor(const Listing *listing, const Card *card)
{
    return card_vendor(card) == device_card_vendor(listing->device);
}

/* Devices that give no address are tied to no one card, so any card that changed may be theirs. */
static Whereabouts follow_card(const Listing *lost, const CardPairs *cards)
{
    FOR_EACH (const CardPair, pair, *cards)
        if (pair->before == lost->device->card)
            return (Whereabouts){pair->after, !pair->after};
    Whereabouts found = {0};
    FOR_EACH (const CardPair, pair, *cards) {
        if (!is_of_its_vendor(lost, pair->before) || pair->before->is_offered == ANSWER_NO)
            continue;
        if (!pair->after)
            found.has_left = true;
        else if (pair->after->is_offered != ANSWER_YES)
            found.card = pair->after;
    }
    return found.card && found.has_left ? (Whereabouts){0} : found;
}

static bool has_card_of_its_vendor(const Report *report, const Listing *lost)
{
    FOR_EACH (const Card, card, report->cards)
        if (is_of_its_vendor(lost, card))
            return true;
    return false;
}

/* A sandbox shows devices and none of their cards. */
static bool hides_cards(const Report *report, const Listing *lost)
{
    if (has_card_of_its_vendor(report, lost))
        return false;
    FOR_EACH (const Platform, platform, report->platforms)
        FOR_EACH (const Device, device, platform->devices)
            if (device_card_vendor(device) == device_card_vendor(lost->device))
                return true;
    return false;
}

/* For a baseline without cards, where only the device's own answers say which card it was. */
static Whereabouts search_bus(const Listing *lost, const Report *after)
{
    const Card *in_slot = NULL, *idle = NULL;
    FOR_EACH (const Card, card, after->cards) {
        const char *uuid = answers_text(&card->answers, CARD_uuid);
        if (!is_of_its_vendor(lost, card))
            continue;
        if (uuid && str_equal(uuid, lost->unique_id))
            return (Whereabouts){.card = card};
        /* When a card drops out, the next one may be given its address. */
        bool is_successor = uuid && lost->unique_id && card->is_offered == ANSWER_YES;
        if (listing_is_in_slot(lost, card) && !is_successor &&
            (!in_slot || card->is_offered != ANSWER_YES))
            in_slot = card;
        if (card->is_offered != ANSWER_YES)
            idle = card;
    }
    if (!lost->address)
        return (Whereabouts){.card = idle};
    return (Whereabouts){in_slot, !in_slot && !hides_cards(after, lost)};
}

void explain_lost_device(Arena *arena, Finding *finding, const Listing *lost, const Report *before,
                         const Report *after, const CardPairs *cards)
{
    Whereabouts now = {0};
    if (after->knows_cards && device_card_vendor(lost->device))
        now = before->knows_cards ? follow_card(lost, cards) : search_bus(lost, after);
    /* Without cards on either side this may be a sandbox, which never shows any. */
    if (now.has_left && !before->knows_cards && !has_card_of_its_vendor(after, lost))
        explain_missing_device(arena, finding, after, lost, NULL);
    if (now.has_left && finding->cause)
        return;
    if (now.has_left) {
        finding->cause = LEFT_THE_BUS;
        finding->remedy = LEFT_THE_BUS_REMEDY;
        return;
    }
    explain_missing_device(arena, finding, after, lost, now.card);
    if (now.card)
        finding->cause = arena_printf(arena, "%s: %s",
                                      now.card->is_offered == ANSWER_YES
                                          ? "still on the bus, and offered as another device"
                                          : STILL_ON_THE_BUS,
                                      finding->cause);
}

void add_cause_of_casualty(Arena *arena, Finding *failure, const Finding *casualty,
                           const Driver *driver)
{
    const char *cause = casualty->cause;
    if (!cause || strstr(cause, driver_describe(arena, driver)) || strstr(cause, "not known"))
        return;
    bool was_known = !str_starts(failure->cause, "not known");
    failure->cause = arena_printf(arena, "%s%sits card: %s", was_known ? failure->cause : "",
                                  was_known ? "; " : "", cause);
    failure->remedy = was_known ? arena_printf(arena, "%s %s", casualty->remedy, failure->remedy)
                                : casualty->remedy;
}
