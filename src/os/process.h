/* This process. */
#ifndef CLREPORT_OS_PROCESS_H
#define CLREPORT_OS_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/vector.h"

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

#endif
