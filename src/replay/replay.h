/* Serves a report to another program as an OpenCL driver. */
#ifndef CLREPORT_REPLAY_REPLAY_H
#define CLREPORT_REPLAY_REPLAY_H

#include "model/report.h"
#include "os/process.h"

/* Turns a report into a script for the replay driver: the reverse of collect/decode.c. */
void replay_encode(Text *script, const Report *report);

/* Runs a command so that its OpenCL loader finds a report's platforms and no others. */

/* Runs it as command_run does. Fails only if the replay itself cannot be set up. */
bool replay_run(Arena *arena, const Report *report, char *const *command, int output,
                Ending *ending, Error *error);

#endif
