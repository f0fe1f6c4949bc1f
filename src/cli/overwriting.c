#include "cli/overwriting.h"

#include "base/str.h"
#include "cli/messages.h"
#include "input/files.h"
#include "os/family.h"
#include "os/file.h"

static Strings named_inputs(Arena *arena, const Command *command, const Options *options)
{
    Strings inputs = {0};
    for (size_t i = 0; !command->may_replace_input && i < options->operands.count; i++)
        strings_add(arena, &inputs, options->operands.items[i]);
    if (options->baseline)
        strings_add(arena, &inputs, options->baseline);
    if (options->policy)
        strings_add(arena, &inputs, options->policy);
    FOR_EACH (const char *, file, options->kernel_files)
        strings_add(arena, &inputs, *file);
    return inputs;
}

static bool reads_folders(const Command *command)
{
    return command->most_operands == ANY_NUMBER && !command->runs_a_program;
}

static bool spares_input(const char *output, const char *input, Error *error)
{
    return !file_is_same(output, input) ||
           FAIL(error, "the output '%s' would overwrite the input '%s'", output, input_name(input));
}

static bool spares_folders(const char *output, const Strings *inputs, Error *error)
{
    Arena listing = {0};
    InputFiles files = list_input_files(&listing, inputs);
    bool is_spared = true;
    FOR_EACH (const InputFile, file, files)
        is_spared = is_spared && spares_input(output, file->path, error);
    arena_free(&listing);
    return is_spared;
}

static bool spares_inputs(const Command *command, const char *output, const Strings *inputs,
                          Error *error)
{
    if (reads_folders(command) && file_kind(output) == FILE_REGULAR)
        return spares_folders(output, inputs, error);
    for (size_t i = 0; i < inputs->count; i++)
        if (!spares_input(output, inputs->items[i], error))
            return false;
    return true;
}

/* A file that does not exist yet has no identity, so "out" and "./out" need one spelling. */
static const char *in_real_folder(Arena *arena, const char *path)
{
    const char *name = str_basename(path);
    const char *folder =
        file_real_path(arena, arena_printf(arena, "%.*s.", (int)(name - path), path));
    return folder ? arena_printf(arena, "%s/%s", folder, name) : path;
}

static bool are_one_output(const char *path, const char *other)
{
    if (os_family.paths_ignore_case && file_kind(path) == FILE_ABSENT)
        return str_equal_nocase(path, other);
    return file_is_same(path, other);
}

bool refuse_overwriting(Arena *arena, const Command *command, const Options *options, Error *error)
{
    Strings inputs = named_inputs(arena, command, options), paths = {0}, outputs = {0};
    FOR_EACH (const Destination, destination, options->destinations)
        if (!str_equal(destination->path, "-"))
            strings_add(arena, &paths, destination->path);
    if (options->save.path)
        strings_add(arena, &paths, options->save.path);
    FOR_EACH (const char *, path, paths) {
        const char *output = in_real_folder(arena, *path);
        for (size_t i = 0; i < outputs.count; i++)
            if (are_one_output(output, outputs.items[i]))
                return FAIL(error, "two outputs would go to '%s'", *path);
        strings_add(arena, &outputs, output);
        if (!spares_inputs(command, *path, &inputs, error))
            return false;
    }
    return true;
}
