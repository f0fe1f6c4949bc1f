/* Child processes that run untrusted code: starting them, hearing from them, and making sure that
 * they and their own children end. A child is this program, run again with its role as the only
 * argument. */
#ifndef CLREPORT_OS_CHILD_H
#define CLREPORT_OS_CHILD_H

#include <stdint.h>

#include "base/text.h"
#include "os/process.h"

/* With the version in it, a program that an update put in this one's place refuses the role. */
#define CHILD_ROLE(name) "--child=" name "-" PACKAGE_VERSION

typedef struct {
    intptr_t id;    /* 0 when there is none */
    intptr_t group; /* holds it and whatever it starts */
    int orders;     /* this and the rest are the parent's ends of pipes, or -1 once closed */
    int records;
    int chatter; /* the child's standard output and error */
} Child;

#define NO_CHILD ((Child){.orders = -1, .records = -1, .chatter = -1})

/* False with errno set if no process can be made. One that then cannot become this program says
 * why in its chatter, and ends without a record. */
bool child_start(Child *child, const char *role);

/* A child does nothing until it has them. */
void child_give_orders(Child *child, const Text *orders);

/* In the child, before anything else: appends its orders, ties its life to the parent's, and
 * returns the write end of its records. */
int child_enter(Text *orders);

/* Reads from one of a child's pipes without waiting; 0 when there is nothing for now. */
size_t child_read(int *pipe_end, void *bytes, size_t size);

/* Whether it has ended, and how. It stays unreaped, which keeps its group reserved. */
bool child_has_ended(const Child *child, Ending *ending);
void child_kill(const Child *child);

/* Kills what is left, closes the pipes and reaps. It never waits. */
void child_release(Child *child);

#endif
