/* Where the card of a lost device is now, and so why the device is gone. */
#ifndef CLREPORT_DIFF_WHEREABOUTS_H
#define CLREPORT_DIFF_WHEREABOUTS_H

#include "diff/card_pairing.h"
#include "policy/finding.h"

#define LEFT_THE_BUS "left the bus"
#define LEFT_THE_BUS_REMEDY                                                                        \
    "Unless it was taken out, see what dmesg says, power the machine off and on, and reseat it."
#define STILL_ON_THE_BUS "still on the bus, not offered"

/* Gives the finding its cause and its remedy, as far as the reports show them. */
void explain_lost_device(Arena *arena, Finding *finding, const Listing *lost, const Report *before,
                         const Report *after, const CardPairs *cards);

/* Adds to a failed driver's own cause what is known of the devices that it took with it. */
void add_cause_of_casualty(Arena *arena, Finding *failure, const Finding *casualty,
                           const Driver *driver);

#endif
