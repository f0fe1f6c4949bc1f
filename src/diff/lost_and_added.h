/* Findings about what is there at all: drivers, devices without a partner, and gaps in the
 * inputs. The hard part is to tell a device that is gone from one that could not be seen. */
#ifndef CLREPORT_DIFF_LOST_AND_ADDED_H
#define CLREPORT_DIFF_LOST_AND_ADDED_H

#include "diff/card_pairing.h"
#include "diff/pairing.h"
#include "policy/policy.h"

/* Returns the devices without a partner that an incomplete report may be hiding. */
Strings find_lost_and_added(Arena *arena, const Report *before, const Report *after,
                            const Pairing *pairing, const CardPairs *cards, const Policy *policy,
                            Findings *findings);

#endif
