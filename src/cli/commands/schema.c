/* The command `schema`. */
#include "schema/schema.h"
#include "base/str.h"
#include "cli/cli.h"

static int run(Arena *arena, const Options *options)
{
    const char *name = str_or(options_operand(options, 0), schema_names[SCHEMA_REPORT]);
    int which = str_index(name, schema_names, SCHEMA_COUNT);
    if (which < 0) {
        print_message("there is no schema '%s'%s", name,
                      suggest_among(arena, name, schema_names, SCHEMA_COUNT));
        return EXIT_ERROR;
    }
    return write_outputs(options,
                         (CommandOutput){.document = schema_document(arena, (SchemaName)which)},
                         EXIT_PASSED);
}

const Command schema_command = {
    .name = "schema",
    .operands = "[report|diff|check|doctor|fleet|history|compare|show|policy]",
    .summary = "Print a JSON Schema",
    .details = "Without a name, it prints that of the report.\n",
    .example = "clreport schema policy -o policy.schema.json",
    .max_operands = 1,
    .outputs = {.document = true},
    .default_format = "json",
    .run = run,
};
