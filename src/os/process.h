/* This process and its children. */
#ifndef CLREPORT_OS_PROCESS_H
#define CLREPORT_OS_PROCESS_H

#include "base/text.h"
#include "base/vector.h"

/* This process. */

/* Call it first, with what main was given; it makes that UTF-8 where the system has another
 * encoding. After it, output keeps its bytes, and an interruption leaves no draft behind. */
void process_prepare(Arena *arena, int *count, char ***arguments);

/* From here on, a write to a pipe that has lost its reader fails like any other write. The signal
 * that would have ended the process at once ends it when it exits. Children are not affected. */
void process_defer_broken_pipe(void);
bool process_has_broken_pipe(void); /* whether that signal is waiting */

/* The program's own file, or NULL. */
const char *process_own_path(Arena *arena);

/* Whether that many more files can be open at once. False with errno set. */
bool process_can_open(uint32_t count);

Strings process_environment(Arena *arena);                      /* each "NAME=value" */
void process_set_variable(const char *name, const char *value); /* NULL unsets it */

/* How a process ended. */
typedef struct {
    int signal; /* 0 if it exited */
    int code;
} Ending;

/* "SIGSEGV" or "exit(0)" */
const char *ending_describe(Arena *arena, Ending ending);

/* Child processes that run untrusted code: starting them, hearing from them, and making sure that
 * they and their own children end. A child is this program, run again with its role as the only
 * argument. */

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

/* Waits for children. While a watch exists, a signal that would end this process is held back, so
 * that they can be killed first. There is one watch at a time. */

typedef struct Watch Watch;

/* It watches these children, whenever they run. NULL with errno set on failure. */
Watch *watch_begin(Arena *arena, const Child *children, size_t count);

/* Sleeps until a child writes or ends, a signal comes, or monotonic_ms reaches the deadline. It may
 * wake for nothing. */
void watch_wait(Watch *watch, int64_t deadline);

bool watch_was_interrupted(void);

/* Lets a signal that was held back take its course. */
void watch_end(const Watch *watch);

/* A command that runs in this process's place. */

/* Waits for the command, whose standard output is `output`, and passes signals on to it. One that
 * cannot be run exits with 126 or 127, as in a shell. False with errno set if no process starts. */
bool command_run(char *const *command, int output, Ending *ending);

/* Dies of the same signal, so that a shell or a test runner sees what it would have seen of the
 * other process. Otherwise it returns the code to exit with. */
int command_end_alike(Ending ending);

#endif
