/* A command: what it takes, its help, and the function that does it. */
#ifndef CLREPORT_CLI_COMMAND_H
#define CLREPORT_CLI_COMMAND_H

#include "cli/options.h"
#include "policy/verdict.h"

#define ANY_NUMBER SIZE_MAX

typedef struct {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;  /* one line */
    const char *details;
    const char *example;
    size_t fewest_operands, most_operands;
    uint32_t options; /* OPTION bits */
    OutputKinds outputs;
    const char *default_format;
    bool runs_a_program;    /* the operands after the first are its command line */
    bool may_replace_input; /* it checks by itself that nothing is lost */
    bool judges_recorded;   /* it calls require_recorded */
    /* An ExitCode, except that replay passes on its command's. The arena outlives the call. */
    int (*run)(Arena *arena, const Options *options);
} Command;

extern const Command collect_command, diff_command, check_command, doctor_command, show_command,
    explain_command, convert_command, export_command, fleet_command, history_command,
    compare_command, replay_command, schema_command;

#endif
