/* This process, and a command that runs in its place. */
#ifndef CLREPORT_OS_PROCESS_H
#define CLREPORT_OS_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/vector.h"

/* Call it first. After it, a fatal signal leaves no draft of an output behind. */
void process_prepare(void);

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

/* Waits for the command, whose standard output is `output`, and passes signals on to it. One that
 * cannot be run exits with 126 or 127, as in a shell. False with errno set if no process starts. */
bool process_run_command(char *const *command, int output, Ending *ending);

/* Dies of the same signal, so that a shell or a test runner sees what it would have seen of the
 * other process. Otherwise it returns the code to exit with. */
int process_end_alike(Ending ending);

#endif
