/* A fleet's reach as tables for people. */
#ifndef CLREPORT_FLEET_REACH_SECTIONS_H
#define CLREPORT_FLEET_REACH_SECTIONS_H

#include "fleet/reach.h"
#include "render/page.h"

Section requirements_section(Arena *arena, const Coverage *coverage);
Section extensions_section(Arena *arena, const Coverage *coverage);
Section limits_section(Arena *arena, const Coverage *coverage);

/* `common` is what every device that says has. */
Section common_section(Arena *arena, const Answers *common);

#endif
