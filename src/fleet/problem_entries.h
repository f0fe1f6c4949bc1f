/* A fleet's problems in words. */
#ifndef CLREPORT_FLEET_PROBLEM_ENTRIES_H
#define CLREPORT_FLEET_PROBLEM_ENTRIES_H

#include "fleet/problems.h"
#include "render/page.h"

/* Problems of one device on the same hosts share an entry, so that their cause is told once. */
void add_problem_entries(Arena *arena, Section *section, const Problems *problems,
                         bool has_baseline, const Policy *policy);

#endif
