/* How much of what a driver printed goes into a report. */
#ifndef CLREPORT_COLLECT_MESSAGES_H
#define CLREPORT_COLLECT_MESSAGES_H

#include "collect/supervisor.h"

/* Its first and last lines, with a mark wherever something is left out. */
Strings messages_of(Arena *arena, const Job *job);

#endif
