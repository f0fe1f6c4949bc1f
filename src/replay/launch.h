/* Runs a command so that its OpenCL loader finds a report's platforms and no others. */
#ifndef CLREPORT_REPLAY_LAUNCH_H
#define CLREPORT_REPLAY_LAUNCH_H

#include "model/report.h"
#include "os/command.h"

/* Runs it as command_run does. Fails only if the replay itself cannot be set up. */
bool replay_run(Arena *arena, const Report *report, char *const *command, int output,
                Ending *ending, Error *error);

#endif
