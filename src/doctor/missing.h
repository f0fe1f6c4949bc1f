/* Findings about devices that a machine could have and has not. */
#ifndef CLREPORT_DOCTOR_MISSING_H
#define CLREPORT_DOCTOR_MISSING_H

#include "policy/finding.h"

/* Adds a finding for each card on the bus that no platform lists. */
void find_cards_not_offered(Arena *arena, Findings *findings, const Report *report);
/* Adds one for each other driver that offers nothing. */
void find_idle_drivers(Arena *arena, Findings *findings, const Report *report);

/* Gives the finding about a lost device its cause and its remedy, where the report shows them. The
 * listing is of another report. `card` is this report's for it, or NULL if that is not known. */
void explain_missing_device(Arena *arena, Finding *finding, const Report *report,
                            const Listing *lost, const Card *card);

#endif
