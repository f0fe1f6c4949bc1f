#include "fleet/fleet_page.h"

Page fleet_page(Arena *arena, const Fleet *fleet, const Policy *policy)
{
    (void)arena, (void)policy;
    return (Page){.command = "fleet", .is_gate = true, .verdict = fleet->verdict, .conclusion = ""};
}
