/* Finds the command, and prints the help. */
#include <stdlib.h>

#include "base/str.h"
#include "cli/cli.h"
#include "os/process.h"

enum { MAX_GROUP_SIZE = 5 };

/* The commands in the order of --help, by what people use them for. NULL ends a group. */
static const struct {
    const char *heading;
    const Command *commands[MAX_GROUP_SIZE + 1];
} groups[] = {
    {"Snapshot a CI machine",
     {&collect_command, &show_command, &diff_command, &check_command, &doctor_command}},
    {"Compare driver versions",
     {&compare_command, &convert_command, &explain_command, &replay_command}},
    {"Keep an inventory", {&export_command, &fleet_command, &history_command, &schema_command}},
};

static void help_overview(Text *out)
{
    text_add(out,
             "Usage: clreport [COMMAND] [OPTION]...\n"
             "Write down what a machine's OpenCL drivers offer, and say whether that got worse.\n");
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        text_printf(out, "\n%s:\n", groups[i].heading);
        for (const Command *const *command = groups[i].commands; *command; command++)
            text_printf(out, "  %-9s %s\n", (*command)->name, (*command)->summary);
    }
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

static void help_command(Text *out, Arena *arena, const Command *command)
{
    text_printf(out, "Usage: clreport %s [OPTION]...%s%s\n%s.\n\n%s\nOptions:\n", command->name,
                *command->operands ? " " : "", command->operands, command->summary,
                command->details);
    for (OptionId id = 0; id < OPTION_TOTAL; id++) {
        const OptionSpec *spec = &option_specs[id];
        if (!command_takes(command, id))
            continue;
        const char *letter = spec->letter ? arena_printf(arena, "-%c,", spec->letter) : "";
        const char *words = arena_printf(arena, "--%s %s", spec->name, str_or(spec->argument, ""));
        text_printf(out, "  %-3s %-21s %s\n", letter, words, describe_option(arena, command, id));
    }
    text_printf(out, "\nExample:\n  %s\n", command->example);
}

static void exit_for_lack_of_memory(void)
{
    static const char message[] = "clreport: out of memory\n";
    file_write_all(STANDARD_ERROR, message, sizeof message - 1);
    sink_discard();
    _Exit(EXIT_ERROR);
}

static const Command *find_command(Arena *arena, const char *name)
{
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const Command *const *command = groups[i].commands; *command; command++) {
            if (str_equal(name, (*command)->name))
                return *command;
            strings_add(arena, &names, (*command)->name);
        }
    }
    print_message("unknown command '%s'%s", name,
                  suggest_among(arena, name, names.items, names.count));
    return NULL;
}

static int print_help(Arena *arena, const Command *command)
{
    Text out = {0};
    if (command)
        help_command(&out, arena, command);
    else
        help_overview(&out);
    return write_text("-", &out, EXIT_PASSED);
}

static int print_version(void)
{
    Text out = {0};
    text_add(&out, PACKAGE_STRING "\n");
    return write_text("-", &out, EXIT_PASSED);
}

static int run(Arena *arena, int count, char **arguments)
{
    const char *first = count > 1 ? arguments[1] : "-";
    /* A child process also ends through exit, so that a driver which crashes at exit is noticed. */
    if (run_child_role(first))
        return EXIT_PASSED;
    /* A reader such as head may stop early, and the output files must still be written. */
    process_defer_broken_pipe();
    if (str_equal(first, "--version") || str_equal(first, "-V"))
        return print_version();
    bool wants_help = str_equal(first, "help");
    if (str_equal(first, "--help") || str_equal(first, "-h") || (wants_help && count == 2))
        return print_help(arena, NULL);

    int named = *first != '-';
    const Command *command =
        named ? find_command(arena, arguments[wants_help ? 2 : 1]) : &collect_command;
    Options options;
    Error error;
    if (!command)
        return EXIT_ERROR;
    if (!wants_help &&
        !options_parse(arena, command, count - named, arguments + named, &options, &error)) {
        print_error(NULL, &error);
        print_message("try 'clreport %s --help'", command->name);
        return EXIT_ERROR;
    }
    return wants_help || options.given[OPTION_HELP] ? print_help(arena, command)
                                                    : command->run(arena, &options);
}

int main(int count, char **arguments)
{
    Arena arena = {0};
    memory_on_exhaustion(exit_for_lack_of_memory);
    process_prepare(&arena, &count, &arguments);
    int code = run(&arena, count, arguments);
    arena_free(&arena);
    return code;
}
