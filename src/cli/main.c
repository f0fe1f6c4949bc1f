#include <stdlib.h>

#include "base/memory.h"
#include "base/str.h"
#include "base/suggest.h"
#include "cli/command_line.h"
#include "cli/deliver.h"
#include "cli/help.h"
#include "cli/messages.h"
#include "collect/roles.h"
#include "os/draft.h"
#include "os/file.h"
#include "os/process.h"

static const Command *const commands[] = {
    &collect_command, &diff_command,    &check_command,  &doctor_command, &show_command,
    &explain_command, &convert_command, &export_command, &fleet_command,  &history_command,
    &compare_command, &replay_command,  &schema_command,
};

static void exit_for_lack_of_memory(void)
{
    static const char message[] = "clreport: out of memory\n";
    file_write_all(STANDARD_ERROR, message, sizeof message - 1);
    draft_discard();
    _Exit(EXIT_ERROR);
}

static const Command *find_command(Arena *arena, const char *name)
{
    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        names[i] = commands[i]->name;
        if (str_equal(name, names[i]))
            return commands[i];
    }
    print_message("unknown command '%s'%s", name,
                  suggest_among(arena, name, names, COUNT_OF(names)));
    return NULL;
}

static int print_help(Arena *arena, const Command *command)
{
    Text out = {0};
    if (command)
        help_command(&out, arena, command);
    else
        help_overview(&out, commands, COUNT_OF(commands));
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
    /* A child, too, ends through exit: a driver that crashes then crashes every application. */
    if (role_play(first))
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
    return wants_help || (options.given & OPTION(HELP)) ? print_help(arena, command)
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
