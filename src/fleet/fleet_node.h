/* The outcome of `fleet` for scripts. It borrows the outcome's strings. */
#ifndef CLREPORT_FLEET_FLEET_NODE_H
#define CLREPORT_FLEET_FLEET_NODE_H

#include "fleet/fleet.h"

Node *fleet_document(Arena *arena, const Fleet *fleet, const Policy *policy);

#endif
