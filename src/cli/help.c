#include "cli/help.h"

#include "base/str.h"
#include "cli/command_line.h"

void help_overview(Text *out, const Command *const *commands, size_t count)
{
    text_add(out,
             "Usage: clreport [COMMAND] [OPTION]...\n"
             "Write down what a machine's OpenCL drivers offer, and say whether that got worse.\n"
             "\n"
             "Commands:\n");
    for (size_t i = 0; i < count; i++)
        text_printf(out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    text_add(out,
             "\n"
             "Without a command it collects. Wherever a report is taken, the output of clinfo\n"
             "will do too, and - is standard input. See 'clreport COMMAND --help'.\n"
             "\n"
             "Exit codes: 0 fine; 1 a regression, an unmet requirement or drift;\n"
             "2 bad usage, input or output; 3 a report is incomplete.\n"
             "\n"
             "Example:\n"
             "  clreport -o before.json\n"
             "  clreport diff before.json\n");
}

static const char *describe_formats(Arena *arena, const Command *command)
{
    Strings names = format_names(arena, &command->outputs);
    for (size_t i = 0; i < names.count; i++)
        if (str_equal(names.items[i], command->default_format))
            names.items[i] = arena_printf(arena, "%s (default)", names.items[i]);
    return strings_join(arena, &names, SIZE_MAX);
}

static const char *describe_option(Arena *arena, const Command *command, OptionId id)
{
    if (id == OPTION_OUTPUT && !has_formats(&command->outputs))
        return command->runs_a_program ? "replace FILE atomically with the command's output"
                                       : "replace FILE atomically with the text";
    return id == OPTION_FORMAT ? describe_formats(arena, command) : option_specs[id].help;
}

void help_command(Text *out, Arena *arena, const Command *command)
{
    text_printf(out, "Usage: clreport %s [OPTION]...%s%s\n%s.\n\n%s\nOptions:\n", command->name,
                *command->operands ? " " : "", command->operands, command->summary,
                command->details);
    for (OptionId id = 0; id < OPTION_TOTAL; id++) {
        const OptionSpec *spec = &option_specs[id];
        if (!(command_options(command) & 1U << id))
            continue;
        const char *letter = spec->letter ? arena_printf(arena, "-%c,", spec->letter) : "";
        const char *words = arena_printf(arena, "--%s %s", spec->name, str_or(spec->argument, ""));
        text_printf(out, "  %-3s %-21s %s\n", letter, words, describe_option(arena, command, id));
    }
    text_printf(out, "\nExample:\n  %s\n", command->example);
}
