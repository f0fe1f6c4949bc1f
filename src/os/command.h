/* A command that runs in this process's place. */
#ifndef CLREPORT_OS_COMMAND_H
#define CLREPORT_OS_COMMAND_H

#include "os/process.h"

/* Waits for the command, whose standard output is `output`, and passes signals on to it. One that
 * cannot be run exits with 126 or 127, as in a shell. False with errno set if no process starts. */
bool command_run(char *const *command, int output, Ending *ending);

/* Dies of the same signal, so that a shell or a test runner sees what it would have seen of the
 * other process. Otherwise it returns the code to exit with. */
int command_end_alike(Ending ending);

#endif
