/* The system's part of a sink: a hidden file beside the target, which takes its place when it is
 * whole. There is one draft at a time. All fail with errno set. */
#ifndef CLREPORT_OS_DRAFT_H
#define CLREPORT_OS_DRAFT_H

#include <stdbool.h>

/* Returns a descriptor, or -1. Standard output ("-") and what is no regular file get no draft. */
int draft_open(const char *path);

/* Whether the path leads to a file whose contents a draft would replace. */
bool draft_would_replace(const char *path);

/* Closes the descriptor. If there is a draft and it is whole, it becomes the target. Where
 * that would change who may read or write the target, its contents are copied into the target. */
bool draft_close(int descriptor, bool is_whole);

/* Removes the unfinished draft, if any. Safe in a signal handler. */
void draft_discard(void);

#endif
