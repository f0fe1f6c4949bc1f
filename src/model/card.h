/* A card is the hardware behind one or more listings. Every command counts with these. */
#ifndef CLREPORT_MODEL_CARD_H
#define CLREPORT_MODEL_CARD_H

#include "model/listing.h"

/* Numbers the cards. Two listings of one platform, which must stand together, are two cards. Across
 * platforms they are one by UUID or address; failing that, a vendor has as many cards of a type as
 * its fullest platform lists. */
void listings_match_devices(Arena *arena, Listings *listings);

/* Every listing, with its card, in the order of the report. */
Listings report_all_listings(Arena *arena, const Report *report);
/* The same, less the exact repeats of a duplicated driver. */
Listings report_listings(Arena *arena, const Report *report);

/* One listing for each card among these: an available one, and of those the one that says most.
 * Among all of a report's listings, each card's is at the position of its number. */
Listings listings_one_per_device(Arena *arena, const Listings *listings);
Listings report_physical_devices(Arena *arena, const Report *report);

/* Whether two listings that take one place are known to be different models. */
bool listings_differ_in_model(const Listing *before, const Listing *after);

#endif
