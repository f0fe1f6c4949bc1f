/* Finds and reads the OpenCL C files of --kernel and of a policy. */
#include "base/str.h"
#include "cli/cli.h"

#define KERNEL_ENDING ".cl"

typedef struct {
    Includes includes;
    KernelSources sources;
    const char *folder, *project; /* those of the policy, if it has kernels */
    Error error;
} KernelReader;

bool list_kernel_files(Arena *arena, const char *pattern, Options *options, Error *error)
{
    Strings found = {0}, *files = &options->kernel_files;
    if (str_equal(pattern, "-"))
        strings_add(arena, &found, pattern);
    else if (!list_matching_files(arena, ".", pattern, KERNEL_ENDING, &found, error))
        return FAIL(error, "--kernel '%s': %s", pattern, error->cause);
    strings_append(arena, files, &found);
    strings_sort_unique(files);
    return files->count <= MAX_KERNEL_FILES ||
           FAIL(error, "--kernel takes at most %d files", MAX_KERNEL_FILES);
}

static bool read_text(KernelReader *reader, const char *path, KernelSource *source)
{
    Error *error = &reader->error;
    Text bytes = {0};
    /* Reading one could wait for ever, before any --timeout starts. */
    if (!str_equal(path, "-") && file_kind(path) == FILE_SPECIAL)
        return FAIL(
            error,
            "it is a pipe or a device; give such a source on standard input, with --kernel -");
    if (!file_read(path, &bytes, error) ||
        !includes_count_bytes(&reader->includes, bytes.length, error) ||
        !encoding_normalise(&bytes, error)) {
        text_free(&bytes);
        return false;
    }
    source->text = text_finish(&bytes, reader->includes.arena);
    return (*str_skip_blanks(source->text) || FAIL(error, "it is empty")) &&
           includes_digest(&reader->includes, path, source, error);
}

/* Patterns may overlap, so a file that comes again in the same way is left out. */
static bool add_source(KernelReader *reader, const char *path, KernelSource source)
{
    if (!read_text(reader, path, &source))
        return false;
    FOR_EACH (const KernelSource, earlier, reader->sources)
        if (str_equal(earlier->file, source.file))
            return str_equal(earlier->digest, source.digest) ||
                   FAIL(&reader->error, "it is built with other options too, or another file has "
                                        "its name in the report; give one of the sets a 'name'");
    *VECTOR_PUSH(reader->includes.arena, reader->sources) = source;
    return reader->sources.count <= MAX_KERNEL_FILES ||
           FAIL(&reader->error, "the builds are over the limit of %d", MAX_KERNEL_FILES);
}

static bool is_in_folder(Arena *arena, const char *path, const char *folder)
{
    const char *rest = file_real_folder(arena, path);
    return rest && scan_literal(&rest, folder) && strchr("/\\", *rest);
}

static const char *absolute_folder(Arena *arena, const char *folder)
{
    return str_or(file_real_path(arena, folder), folder);
}

/* The repository that holds this absolute folder, or else the working folder. */
static const char *project_folder(Arena *arena, const char *folder)
{
    /* The walk ends once a parent is no shorter, since musl gives "//" as the parent of "/". */
    for (size_t below = SIZE_MAX; strlen(folder) < below;) {
        if (file_kind(arena_printf(arena, "%s/.git", folder)) != FILE_ABSENT)
            return folder;
        below = strlen(folder);
        folder = str_or(file_real_path(arena, arena_printf(arena, "%s/..", folder)), folder);
    }
    return absolute_folder(arena, ".");
}

/* Baselines and acceptances have the name, and without its leading "../" it is usually the path in
 * the repository. A file outside the project keeps that, so that --anonymous hides its folder. */
static const char *name_in_report(Arena *arena, const KernelSet *set, const char *file,
                                  bool is_in_project)
{
    while ((is_in_project && scan_literal(&file, "../")) || scan_literal(&file, "./"))
        continue;
    return utf8_repair_string(arena,
                              set->name ? arena_printf(arena, "%s (%s)", file, set->name) : file);
}

static bool check_outputs(const Options *options, const char *path, Error *error)
{
    bool is_output = options->save.path && file_is_same(options->save.path, path);
    FOR_EACH (const Destination, destination, options->destinations)
        is_output |= !str_equal(destination->path, "-") && file_is_same(destination->path, path);
    return !is_output || FAIL(error, "an output would overwrite it");
}

/* On failure, `failed` is the pattern or the file that the reader's error is about. */
static bool add_pattern(KernelReader *reader, const Options *options, const KernelSet *set,
                        const char **failed)
{
    Arena *arena = reader->includes.arena;
    const char *folder = reader->folder;
    Strings files = {0};
    if (!list_matching_files(arena, folder, path_from_user(arena, *failed), KERNEL_ENDING, &files,
                             &reader->error))
        return false;
    FOR_EACH (const char *, file, files) {
        const char *path =
            path_is_absolute(*file) ? *file : arena_printf(arena, "%s/%s", folder, *file);
        KernelSource source = {
            name_in_report(arena, set, *file, is_in_folder(arena, path, reader->project)),
            .options = set->options, .folder = folder};
        *failed = *file;
        if (!check_outputs(options, path, &reader->error) || !add_source(reader, path, source))
            return false;
    }
    return true;
}

static bool add_set(KernelReader *reader, const Options *options, const KernelSet *set)
{
    Arena *arena = reader->includes.arena;
    FOR_EACH (const Node *const, pattern, set->patterns) {
        const char *failed = (*pattern)->text;
        if (add_pattern(reader, options, set, &failed))
            continue;
        Error error;
        error_set(&error, (*pattern)->place, "%s",
                  error_describe(arena, arena_printf(arena, "%.200s", failed), &reader->error));
        print_error(input_name(options->policy), &error);
        return false;
    }
    return true;
}

bool load_kernels(Arena *arena, const Options *options, Policy *policy)
{
    KernelReader reader = {.includes.arena = arena};
    FOR_EACH (const char *, path, options->kernel_files) {
        KernelSource source = {utf8_repair_string(arena, *path), .options = options->build_options,
                               .folder = absolute_folder(arena, ".")};
        if (!add_source(&reader, *path, source)) {
            print_error(input_name(*path), &reader.error);
            return false;
        }
    }
    if (policy->kernel_sets.count) {
        reader.folder = absolute_folder(arena, str_folder(arena, options->policy));
        reader.project = project_folder(arena, reader.folder);
    }
    FOR_EACH (const KernelSet, set, policy->kernel_sets)
        if (!add_set(&reader, options, set))
            return false;
    policy->kernels = reader.sources;
    return true;
}
