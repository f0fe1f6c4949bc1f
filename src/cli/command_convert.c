#include "cli/deliver.h"
#include "cli/load.h"
#include "format/report_node.h"

static int run(Arena *arena, const Options *options)
{
    Report *report = load_report(arena, options_operand(options, 0), options);
    if (!report)
        return EXIT_TROUBLE;
    if (options->host)
        report_set_host_name(report, options->host);
    return deliver(options, (Product){.document = report_write(arena, report)}, EXIT_PASSED);
}

const Command convert_command = {
    .name = "convert",
    .operands = "INPUT",
    .summary = "Turn clinfo's output into a report, or JSON into YAML and back",
    .details =
        "It reads clinfo's text, --raw and --json, and AMD's clinfo, as pasted from a terminal,\n"
        "a mail or a CI log. What a dump does not hold stays unknown.\n",
    .example = "clinfo | clreport convert - --host gpu-017 -o report.json",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = OPTION(HOST) | OPTION(LIST_UNKNOWN),
    .offer = {.document = true},
    .default_format = "json",
    .may_replace_input = true,
    .run = run,
};
