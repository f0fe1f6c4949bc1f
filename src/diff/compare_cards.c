#include "diff/compare_cards.h"

#include "diff/compare_answers.h"
#include "diff/unknown_keys.h"
#include "diff/whereabouts.h"
#include "model/bus.h"

typedef struct {
    const Listing *listing; /* the first that the policy covers, or NULL */
    bool is_left_out;       /* it has listings, and the policy covers none */
} Front;

static Front front_of(const Card *card, const Listings *listings, const Policy *policy)
{
    Front front = {0};
    FOR_EACH (const Listing, listing, *listings) {
        if (listing->device->card != card)
            continue;
        if (policy_may_cover(policy, listing->platform, listing->device))
            return (Front){.listing = listing};
        front.is_left_out = true;
    }
    return front;
}

static void name_card(Arena *arena, Finding *finding, const Card *card, const Listing *listing)
{
    if (listing)
        finding_set_device(arena, finding, listing);
    else
        finding->message =
            arena_printf(arena, "%s: %s", card_describe(arena, card), finding->message);
    /* A driver's idea of the address may lack the domain. */
    finding->places = (Strings){0};
    strings_add(arena, &finding->places, card_address(card));
}

static Findings attribute(Arena *arena, Findings findings, const Card *card, Front front)
{
    FOR_EACH (Finding, finding, findings)
        name_card(arena, finding, card, front.listing);
    return front.is_left_out ? (Findings){0} : findings;
}

Findings compare_card(Arena *arena, const Answers *peers, const Card *card,
                      const Listings *listings, const Policy *policy)
{
    return attribute(arena, compare_with_peers(arena, peers, &card->answers, NULL, policy), card,
                     front_of(card, listings, policy));
}

/* A card without a kernel driver is known to have none. */
static void note_one_sided_facts(Arena *arena, Gaps *gaps, const CardPair *pair)
{
    FOR_EACH_PROPERTY (property) {
        PropertyId id = property_id(property);
        if (property->scope == SCOPE_CARD && property_is_comparable(property) &&
            id != CARD_kernel_driver &&
            !pair->before->answers.of[id] != !pair->after->answers.of[id])
            gaps_add(arena, gaps, GAP_PROPERTIES_UNKNOWN, property_full_key(arena, property));
    }
}

/* A card that gave a device is told of with that device. */
static void note_departure(Arena *arena, Findings *findings, const Card *card)
{
    if (card->is_offered != ANSWER_NO)
        return;
    Finding *finding =
        findings_add(arena, findings, RULE_DEVICE_LOST, "%s, which no platform listed, is gone",
                     card_describe(arena, card));
    finding->severity = SEVERITY_WARNING;
    finding->cause = LEFT_THE_BUS;
    finding->remedy = LEFT_THE_BUS_REMEDY;
    strings_add(arena, &finding->places, card_address(card));
}

void compare_buses(Arena *arena, const Report *before, const Report *after, const CardPairs *pairs,
                   const Policy *policy, Findings *findings, Gaps *gaps)
{
    if (before->knows_cards != after->knows_cards && (before->cards.count || after->cards.count))
        gaps_add(arena, gaps, GAP_PROPERTIES_UNKNOWN, "cards");
    if (!after->knows_cards || pairs->count == 0)
        return;
    Listings old = report_all_listings(arena, before), now = report_all_listings(arena, after);
    Map earlier = listings_by_card(arena, &old), later = listings_by_card(arena, &now);
    FOR_EACH (const CardPair, pair, *pairs) {
        if (!pair->after) {
            note_departure(arena, findings, pair->before);
            continue;
        }
        if (pair->is_guess) {
            gaps_add(arena, gaps, GAP_PROPERTIES_UNKNOWN,
                     arena_printf(arena, "the card at %s", card_address(pair->before)));
            continue;
        }
        Front front = front_of(pair->after, listings_of_card(&later, pair->after), policy),
              former = front_of(pair->before, listings_of_card(&earlier, pair->before), policy);
        if (!front.listing && (former.listing || former.is_left_out))
            front = former;
        Findings own =
            compare_answers(arena, &pair->before->answers, &pair->after->answers, NULL, policy);
        compare_unknown_keys(arena, &own, pair->before->extra_answers, pair->after->extra_answers);
        own = attribute(arena, own, pair->after, front);
        FOR_EACH (const Finding, finding, own)
            *VECTOR_PUSH(arena, *findings) = *finding;
        note_one_sided_facts(arena, gaps, pair);
    }
}
