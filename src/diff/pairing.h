/* Decides which device of the new report is which of the old. Position counts for nothing, and
 * the time taken grows as n log n. */
#ifndef CLREPORT_DIFF_PAIRING_H
#define CLREPORT_DIFF_PAIRING_H

#include "model/card.h"

typedef enum { BASIS_UUID, BASIS_PCI_ADDRESS, BASIS_NAME, BASIS_TYPE, BASIS_COUNT } Basis;
extern const char *const basis_names[BASIS_COUNT];

typedef struct {
    Listing before, after;
    Basis basis;
    bool is_ambiguous; /* a different choice would have given different findings */
    bool is_other_model;
    Strings not_compared; /* keys known on one side only; filled in by the diff */
} Pair;

typedef struct {
    VECTOR(Pair) pairs;
    Listings only_old, only_new;
} Pairing;

Pairing pair_devices(Arena *arena, const Report *before, const Report *after);

#endif
