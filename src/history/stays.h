/* Where each card was and when, as far as its UUIDs and serials tell. */
#ifndef CLREPORT_HISTORY_STAYS_H
#define CLREPORT_HISTORY_STAYS_H

#include "history/archive.h"
#include "policy/policy.h"

/* A run of one host's reports that show one id in one slot. A card has a stay for each of its ids.
 */
typedef struct {
    const char *id;
    uint64_t kind; /* only ids of one kind can be held against each other */
    const Chronicle *host;
    const char *slot;                         /* NULL if not known */
    bool lacks_domain;                        /* as in a Listing */
    const char *platform, *device;            /* NULL for a card that no platform lists */
    size_t first, last;                       /* positions */
    bool was_absent_before, was_absent_after; /* from a complete report of that host */
} Placement;
typedef VECTOR(Placement *) Placements;

/* Adds the stays of the cards that the policy covers, in the order in which they began. */
void find_placements(Arena *arena, const Chronicle *host, const Policy *policy,
                     Placements *placements);

#endif
