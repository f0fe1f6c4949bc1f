/* Waits for children. While a watch exists, a signal that would end this process is held back, so
 * that they can be killed first. There is one watch at a time. */
#ifndef CLREPORT_OS_WATCH_H
#define CLREPORT_OS_WATCH_H

#include "os/child.h"

typedef struct Watch Watch;

/* It watches these children, whenever they run. NULL with errno set on failure. */
Watch *watch_begin(Arena *arena, const Child *children, size_t count);

/* Sleeps until a child writes or ends, a signal comes, or monotonic_ms reaches the deadline. It may
 * wake for nothing. */
void watch_wait(Watch *watch, int64_t deadline);

bool watch_was_interrupted(void);

/* Lets a signal that was held back take its course. */
void watch_end(const Watch *watch);

#endif
