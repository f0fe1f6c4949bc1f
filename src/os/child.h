/* One worker process: starting it, and making sure that it and its own children end. */
#ifndef CLREPORT_OS_CHILD_H
#define CLREPORT_OS_CHILD_H

#include <signal.h>
#include <sys/types.h>

#include "collect/worker.h"

typedef struct {
    pid_t pid;   /* 0 when there is none */
    int records; /* non-blocking read ends, or -1 once closed */
    int chatter; /* the child's standard output and error */
} Child;

/* The child runs with `signal_mask`. False with errno set if it cannot be started. */
bool child_start(Child *child, const Assignment *assignment, const sigset_t *signal_mask);

/* Whether it has ended, and how. It stays unreaped, which keeps its process group reserved. */
bool child_has_ended(const Child *child, siginfo_t *how);

void child_kill(const Child *child);

/* Kills what is left, closes the pipes and reaps. It never waits. */
void child_release(Child *child);

/* "SIGSEGV" or "exit(0)" */
const char *child_describe_end(Arena *arena, const siginfo_t *how);

#endif
