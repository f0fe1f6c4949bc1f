/* A history as hosts against time. */
#ifndef CLREPORT_HISTORY_LANES_H
#define CLREPORT_HISTORY_LANES_H

#include "history/history.h"
#include "render/page.h"

/* Its section is empty if there is no report to draw. */
Section history_timeline(Arena *arena, const History *history);

#endif
