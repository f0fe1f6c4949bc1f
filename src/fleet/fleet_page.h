/* A fleet's outcome for people. */
#ifndef CLREPORT_FLEET_FLEET_PAGE_H
#define CLREPORT_FLEET_FLEET_PAGE_H

#include "fleet/fleet.h"
#include "render/page.h"

Page fleet_page(Arena *arena, const Fleet *fleet, const Policy *policy);

#endif
