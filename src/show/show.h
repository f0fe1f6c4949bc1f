/* The output of `show`: a summary of each device, or every property by topic. */
#ifndef CLREPORT_SHOW_SHOW_H
#define CLREPORT_SHOW_SHOW_H

#include "render/render.h"

void show_report(Arena *arena, const Terminal *terminal, const Report *report, bool everything);

#endif
