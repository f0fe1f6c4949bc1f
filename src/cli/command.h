/* A command: what it takes, its help, and the function that does it. */
#ifndef CLREPORT_CLI_COMMAND_H
#define CLREPORT_CLI_COMMAND_H

#include "cli/options.h"

typedef enum {
    EXIT_PASSED = 0,
    EXIT_FOUND = 1,   /* a regression, an unmet requirement or drift */
    EXIT_TROUBLE = 2, /* bad usage, unreadable input or failed output */
    EXIT_INCOMPLETE = 3,
} ExitCode;

#define ANY_NUMBER SIZE_MAX

typedef struct {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;  /* one line */
    const char *details;
    const char *example;
    size_t fewest_operands, most_operands;
    uint32_t options; /* OPTION bits */
    Offer offer;
    const char *default_format;
    bool runs_a_program;    /* the operands after the first are its command line */
    bool may_replace_input; /* it writes all that it read */
    /* An ExitCode, except that replay passes on its command's. The arena outlives the call. */
    int (*run)(Arena *arena, const Options *options);
} Command;

extern const Command collect_command, diff_command, check_command, show_command, explain_command,
    convert_command, export_command, fleet_command, replay_command, schema_command;

#endif
