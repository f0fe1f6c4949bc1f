/* Tells the changes that only follow from another number of cards in a platform. */
#ifndef CLREPORT_DIFF_SIDE_EFFECTS_H
#define CLREPORT_DIFF_SIDE_EFFECTS_H

#include "policy/finding.h"

/* Drops those from one device's findings: the card that was lost or added is the finding. */
void drop_side_effects(Findings *findings, size_t cards_before, size_t cards_after);

/* Adds to the finding for a lost card what its loss changes on the others. */
void note_side_effects(Arena *arena, Finding *loss, const Listing *listing);

#endif
