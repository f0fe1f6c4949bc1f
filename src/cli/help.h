/* The text of --help, made from the commands and the option table. */
#ifndef CLREPORT_CLI_HELP_H
#define CLREPORT_CLI_HELP_H

#include "base/text.h"
#include "cli/command.h"

void help_overview(Text *out, const Command *const *commands, size_t count);
void help_command(Text *out, Arena *arena, const Command *command);

#endif
