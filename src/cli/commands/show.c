/* The command `show`. */
#include "show/show.h"
#include "cli/cli.h"

static int run(Arena *arena, const Options *options)
{
    const char *path = options_operand(options, 0);
    const Report *report = load_report_for(arena, path, options, NULL, WITHOUT_ADVICE);
    if (!report)
        return EXIT_ERROR;
    Text out = {0};
    Terminal terminal = terminal_for(main_output(options), &out);
    show_report(arena, &terminal, report, options->given[OPTION_ALL]);
    return write_text(main_output(options), &out, exit_code_of_collecting(report, !path));
}

const Command show_command = {
    .name = "show",
    .operands = "[REPORT]",
    .summary = "Show each device on one screen",
    .details = "Without REPORT, it shows this machine. Equal devices are shown once. --all gives\n"
               "every property, by topic.\n",
    .example = "clreport show report.json",
    .max_operands = 1,
    .options = {LIVE_OPTIONS, TAKES(ALL)},
    .run = run,
};
