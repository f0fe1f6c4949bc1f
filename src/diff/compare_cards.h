/* Findings about the cards on the bus, whether or not a platform lists them. */
#ifndef CLREPORT_DIFF_COMPARE_CARDS_H
#define CLREPORT_DIFF_COMPARE_CARDS_H

#include "diff/card_pairing.h"
#include "policy/policy.h"

/* How a card differs from `peers`, which holds facts of a card. The findings name its device among
 * the listings, which are all of its report's. A card whose devices do not matter gives none. */
Findings compare_card(Arena *arena, const Answers *peers, const Card *card,
                      const Listings *listings, const Policy *policy);

void compare_buses(Arena *arena, const Report *before, const Report *after, const CardPairs *pairs,
                   const Policy *policy, Findings *findings, Gaps *gaps);

#endif
