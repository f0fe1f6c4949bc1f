/* Reads a command's arguments into Options, which live in the arena. */
#ifndef CLREPORT_CLI_COMMAND_LINE_H
#define CLREPORT_CLI_COMMAND_LINE_H

#include "cli/command.h"

/* `arguments[0]` is not looked at. With OPTION(HELP) given, the rest may be unfinished. */
bool options_parse(Arena *arena, const Command *command, int count, char **arguments,
                   Options *options, Error *error);

uint32_t command_options(const Command *command); /* with those that every command has */

#endif
