/* How a fleet's hosts are usually built: how many cards of a model, with what links and BARs. */
#ifndef CLREPORT_FLEET_CARD_BUILDS_H
#define CLREPORT_FLEET_CARD_BUILDS_H

#include "policy/policy.h"

/* Start it zeroed but for the first two members; the arena owns it. It borrows the reports' values.
 */
typedef struct {
    Arena *arena;
    bool are_alike; /* as for device_counts_expect */
    Map by_key, counts_by_model, slots;
} CardLayouts;

/* Add every host, and conclude, before asking about any. */
void card_layouts_add(CardLayouts *layouts, Arena *scratch, const Report *report);
void card_layouts_finish(CardLayouts *layouts);

/* Whether the host has fewer cards of this one's model than hosts of its kind. */
bool has_fewer_cards(const CardLayouts *layouts, const Report *report, const Card *card);

/* Adds a finding for each link that is narrower, and each BAR that is smaller, than is usual. */
void find_degraded_cards(Arena *arena, Findings *findings, const CardLayouts *layouts,
                         const Report *report, const Policy *policy);

#endif
