/* The outcome of `fleet` for scripts. It borrows the outcome's strings. */
#ifndef CLREPORT_FLEET_FLEET_NODE_H
#define CLREPORT_FLEET_FLEET_NODE_H

#include "fleet/fleet.h"

/* `skipped` has a line for each input that could not be read. */
Node *fleet_document(Arena *arena, const Fleet *fleet, const Policy *policy,
                     const Strings *skipped);

#endif
