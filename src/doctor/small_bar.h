/* Intel's discrete cards need a resizable BAR. Without one, their driver refuses them or offers
 * only the window as memory. Other vendors' cards do well with a small one. */
#ifndef CLREPORT_DOCTOR_SMALL_BAR_H
#define CLREPORT_DOCTOR_SMALL_BAR_H

#include "model/bus.h"

#define SMALL_BAR_REMEDY "Turn on Resizable BAR and Above 4G Decoding in the machine's firmware."

bool is_integrated_intel(const Card *card);

/* The evidence, from the card or from what its driver printed, or NULL. Without a card it takes a
 * message about any. */
const char *small_bar_evidence(Arena *arena, const Report *report, const Card *card);

#endif
