/* The command `explain`. */
#include "base/str.h"
#include "cli/cli.h"
#include "model/extension.h"
#include "schema/schema.h"

/* Vendors keep adding names, so one of theirs that is not known is explained too. */
static const char *resolve_extension(const char *typed)
{
    Suggestion suggestion = {.typed = typed};
    for (const char *const *known = well_known_names; *known; known++)
        suggestion_add(&suggestion, *known);
    if (suggestion.distance > 1 &&
        (!str_starts_nocase(typed, "cl_khr_") || extension_is_provisional(typed)))
        return typed;
    if (!str_equal_nocase(typed, suggestion.nearest)) {
        print_message("unknown extension or feature '%s'; did you mean '%s'?", typed,
                      suggestion.nearest);
        return NULL;
    }
    return suggestion.nearest;
}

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
    } else if (is_extension_name(name) || str_starts_nocase(name, "__opencl_c_")) {
        name = resolve_extension(name);
        if (!name)
            return EXIT_ERROR;
        explain_extension(arena, &terminal, name);
    } else {
        print_message("unknown property '%s'; did you mean '%s'?", name, nearest_name(arena, name));
        return EXIT_ERROR;
    }
    return write_text(main_output(options), &out, EXIT_PASSED);
}

const Command explain_command = {
    .name = "explain",
    .operands = "[NAME]",
    .summary = "Say what a property or extension is, and how a diff judges it",
    .details = "NAME is a property's key, OpenCL name or alias, in any letter case; an extension\n"
               "or OpenCL C feature; or a rule. Without one, every property is listed.\n",
    .example = "clreport explain max_mem_alloc_size",
    .max_operands = 1,
    .run = run,
};
