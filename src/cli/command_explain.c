#include "base/str.h"
#include "cli/deliver.h"
#include "cli/messages.h"
#include "model/extension.h"
#include "schema/explain.h"

static int run(Arena *arena, const Options *options)
{
    const char *name = options_operand(options, 0);
    const Property *property = name ? property_by_name(name) : NULL;
    int rule = str_index(name, rule_names, RULE_COUNT);
    Text out = {0};
    Terminal terminal = terminal_for(main_output(options), &out);
    if (!name) {
        explain_all(arena, &terminal);
    } else if (property) {
        explain_property(arena, &terminal, property);
    } else if (rule >= 0) {
        explain_rule(arena, &terminal, (Rule)rule);
    } else {
        say("unknown property '%s'; did you mean '%s'?", name,
            is_extension_name(name) ? "extensions" : property_nearest_name(arena, name));
        return EXIT_TROUBLE;
    }
    return deliver_text(main_output(options), &out, EXIT_PASSED);
}

const Command explain_command = {
    .name = "explain",
    .operands = "[PROPERTY]",
    .summary = "Say what a property means and how a diff judges it",
    .details = "PROPERTY is a key, an OpenCL name or an alias, in any letter case. The name of a\n"
               "rule will do too. Without one, every property is listed.\n",
    .example = "clreport explain max_mem_alloc_size",
    .most_operands = 1,
    .run = run,
};
