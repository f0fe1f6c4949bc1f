/* A fleet's outcome for monitoring. It borrows the outcome's strings. */
#ifndef CLREPORT_FLEET_FLEET_GAUGES_H
#define CLREPORT_FLEET_FLEET_GAUGES_H

#include "fleet/fleet.h"
#include "render/gauges.h"

Gauges fleet_gauges(Arena *arena, const Fleet *fleet);

#endif
