/* Runs a command so that its OpenCL loader finds a report's platforms and no others. */
#ifndef CLREPORT_REPLAY_LAUNCH_H
#define CLREPORT_REPLAY_LAUNCH_H

#include "model/report.h"

/* Waits for the command, whose standard output is `output`, and gives its wait status. A command
 * that cannot be run exits with 126 or 127, as in a shell. Fails only if the replay itself cannot
 * be set up. */
bool replay_run(Arena *arena, const Report *report, char *const *command, int output,
                int *wait_status, Error *error);

#endif
