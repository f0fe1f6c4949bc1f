/* A report for people: a screenful for each device, or everything by topic. */
#ifndef CLREPORT_SHOW_SHOW_H
#define CLREPORT_SHOW_SHOW_H

#include "render/render.h"

void show_report(Arena *arena, const Terminal *terminal, const Report *report, bool everything);

#endif
