/* Child processes that run untrusted code: starting them, hearing from them, and making sure that
 * they and their own children end. */
#ifndef CLREPORT_OS_CHILD_H
#define CLREPORT_OS_CHILD_H

#include <stdint.h>

#include "os/process.h"

typedef struct {
    int64_t id;  /* 0 when there is none */
    int records; /* non-blocking read ends, or -1 once closed */
    int chatter; /* the child's standard output and error */
} Child;

/* While one exists, a signal that would end this process is held back, so that the children can
 * be killed first. */
typedef struct ChildWatch ChildWatch;

/* It watches these children, whenever they run. NULL with errno set on failure. */
ChildWatch *child_watch_begin(Arena *arena, const Child *children, size_t count);
/* Sleeps until a child writes or ends, a signal comes, or monotonic_ms reaches the deadline. */
void child_watch_wait(ChildWatch *watch, int64_t deadline);
bool child_watch_was_interrupted(const ChildWatch *watch);
/* Lets a signal that was held back take its course. */
void child_watch_end(const ChildWatch *watch);

/* What a child runs. `records` is the write end of its pipe to the parent. */
typedef void (*ChildMain)(const void *argument, int records);

/* False with errno set if it cannot be started. */
bool child_start(Child *child, const ChildWatch *watch, ChildMain run, const void *argument);

/* Reads from one of a child's pipes without waiting; 0 when there is nothing for now. */
size_t child_read(int *pipe_end, void *bytes, size_t size);

/* Whether it has ended, and how. It stays unreaped, which keeps its process group reserved. */
bool child_has_ended(const Child *child, Ending *ending);
void child_kill(const Child *child);

/* Kills what is left, closes the pipes and reaps. It never waits. */
void child_release(Child *child);

#endif
