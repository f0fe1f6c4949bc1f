/* Keeps a command from destroying what it reads, or one of its outputs with another. */
#ifndef CLREPORT_CLI_OVERWRITING_H
#define CLREPORT_CLI_OVERWRITING_H

#include "cli/command.h"

/* Fails if an output leads, by whatever name, to an input, a policy or an earlier output, or if it
 * would become an input of the next run. */
bool refuse_overwriting(Arena *arena, const Command *command, const Options *options, Error *error);

#endif
