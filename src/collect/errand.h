/* A short job in a child, since it may block or crash. The child tells lines of text, which wait in
 * a pipe while the parent does something else. */
#ifndef CLREPORT_COLLECT_ERRAND_H
#define CLREPORT_COLLECT_ERRAND_H

#include "os/child.h"

enum { HELPER_TIMEOUT_MS = 1000 };

typedef struct {
    Child child;
    int64_t deadline;
} Helper;

/* One that cannot be started tells nothing. Each must be finished. */
Helper errand_start(const char *role, const char *orders); /* the orders may be NULL */

/* In the child, from any thread. */
void errand_tell(int descriptor, const char *pattern, ...) PRINTF_LIKE(2, 3);

/* The lines that it told. It waits until HELPER_TIMEOUT_MS after the start at most, or a moment if
 * that has passed, and leaves no process behind. */
Strings errand_finish(Arena *arena, Helper *errand);

#endif
