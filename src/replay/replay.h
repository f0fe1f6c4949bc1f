/* Serves a report to another program as an OpenCL driver. */
#ifndef CLREPORT_REPLAY_REPLAY_H
#define CLREPORT_REPLAY_REPLAY_H

#include "model/report.h"
#include "os/process.h"

/* Turns a report into a script for the replay driver. It is the reverse of
 * collect/drivers/decode.c. */
void replay_encode(Text *script, const Report *report);

/* Runs a command as command_run does, so that its OpenCL loader finds the report's platforms and no
 * others. It fails only if the replay cannot be set up. */
bool replay_run(Arena *arena, const Report *report, char *const *command, int output,
                ExitStatus *ending, Error *error);

#endif
