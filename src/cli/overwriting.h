/* Keeps a command from destroying what it reads, or one of its outputs with another. */
#ifndef CLREPORT_CLI_OVERWRITING_H
#define CLREPORT_CLI_OVERWRITING_H

#include "cli/command.h"

/* Fails if an output leads, by whatever name, to an input or to an earlier output. */
bool refuse_overwriting(Arena *arena, const Command *command, const Options *options, Error *error);

#endif
