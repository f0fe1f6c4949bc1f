/* The command `replay`. */
#include "replay/replay.h"
#include "cli/cli.h"

static int run(Arena *arena, const Options *options)
{
    if (!os_family.has_icd_files) {
        print_message(
            "replay does not work on %s, where a program cannot be given a driver of its own",
            os_family.name);
        return EXIT_ERROR;
    }
    Report *report = load_report(arena, options_operand(options, 0), options);
    char **command = ARENA_ARRAY(arena, char *, options->operands.count);
    for (size_t i = 1; i < options->operands.count; i++)
        command[i - 1] = arena_string(arena, options->operands.items[i]);
    Sink sink;
    Error error;
    ExitStatus status;
    if (!report || !open_output(&sink, main_output(options)))
        return EXIT_ERROR;
    report_order_platforms(report);
    if (!replay_run(arena, report, command, sink.descriptor, &status, &error)) {
        sink_discard();
        print_error(NULL, &error);
        return EXIT_ERROR;
    }
    return close_output(&sink, main_output(options), EXIT_PASSED) == EXIT_PASSED
               ? command_propagate_status(status)
               : EXIT_ERROR;
}

const Command replay_command = {
    .name = "replay",
    .operands = "REPORT -- COMMAND...",
    .summary = "Answer a command's platform and device queries from a report",
    .details =
        "It is for code that lists, chooses or sizes devices. Creating a context fails with\n"
        "CL_DEVICE_NOT_AVAILABLE, so a program that computes stops there. A query that the\n"
        "report lacks is named on standard error. The exit status is the command's.\n",
    .example = "clreport replay h100.json -- clinfo --list",
    .min_operands = 2,
    .max_operands = ANY_NUMBER,
    .runs_a_program = true,
    .run = run,
};
