/* Refuses an output that would overwrite an input, a policy or another output. */
#include "base/map.h"
#include "base/str.h"
#include "cli/cli.h"

static bool is_policy_output(const Destination *output)
{
    return output->format == format_by_name("policy");
}

/* The inputs that this output must not overwrite. A policy output may replace the policy file,
 * since it keeps all its entries. */
static Strings protected_inputs(Arena *arena, const Command *command, const Options *options,
                                const Destination *output)
{
    Strings inputs = {0};
    bool is_replaced = sink_would_replace(output->path);
    for (size_t i = 0; !(command->may_replace_input && is_replaced) && i < options->operands.count;
         i++)
        strings_add(arena, &inputs, options->operands.items[i]);
    if (command->runs_a_program)
        strings_add(arena, &inputs, "-");
    if (options->baseline)
        strings_add(arena, &inputs, options->baseline);
    if (options->policy && !(is_policy_output(output) && is_replaced))
        strings_add(arena, &inputs, options->policy);
    FOR_EACH (const char *, file, options->kernel_files)
        strings_add(arena, &inputs, *file);
    return inputs;
}

static bool reads_folders(const Command *command)
{
    return command->max_operands == ANY_NUMBER && !command->runs_a_program;
}

/* A file that does not exist yet has no inode to compare, so "out", "./out" and a symbolic link to
 * it must give the same path. */
static const char *resolve_path(Arena *arena, const char *path)
{
    enum { MAX_LINKS = 40 };
    const char *name = str_basename(path), *link;
    for (int followed = 0; followed < MAX_LINKS && file_kind(path) == FILE_ABSENT &&
                           (link = file_link_target(arena, path));
         followed++) {
        path = arena_printf(arena, "%.*s%s", path_is_absolute(link) ? 0 : (int)(name - path), path,
                            link);
        name = str_basename(path);
    }
    return path_made_absolute(arena, path);
}

static bool check_input(const char *output, const char *input, Error *error)
{
    return !file_is_same(output, input) ||
           FAIL(error, "the output '%s' would overwrite the input '%s'", output, input_name(input));
}

/* An output in an input folder would be read as a report by the next run. */
static bool check_folders(const char *output, const Strings *inputs, Error *error)
{
    Arena scratch = {0};
    Map folders;
    InputFiles files = list_input_files(&scratch, inputs, &folders);
    const char *new_file = file_kind(output) == FILE_ABSENT ? resolve_path(&scratch, output) : NULL;
    bool is_safe = true,
         would_be_read = new_file && would_list_input_file(&scratch, &folders, new_file);
    FOR_EACH (const InputFile, file, files) {
        is_safe = is_safe && check_input(output, file->path, error);
        if (new_file && !str_equal(file->path, "-") && file_kind(file->path) == FILE_ABSENT)
            would_be_read |= str_equal(resolve_path(&scratch, file->path), new_file);
    }
    arena_free(&scratch);
    return is_safe &&
           (!would_be_read ||
            FAIL(error,
                 "the output '%s' would be read as a report by the next run; write it outside the "
                 "folders that are read, or start its name with a dot",
                 output));
}

static bool check_inputs(const Command *command, const char *output, const Strings *inputs,
                         Error *error)
{
    if (reads_folders(command))
        return check_folders(output, inputs, error);
    for (size_t i = 0; i < inputs->count; i++)
        if (!check_input(output, inputs->items[i], error))
            return false;
    return true;
}

static bool is_same_output(const char *path, const char *other)
{
    if (os_family.paths_ignore_case && file_kind(path) == FILE_ABSENT)
        return str_equal_nocase(path, other);
    return file_is_same(path, other);
}

/* A policy with errors counts too. The other documents that clreport writes have another schema. */
static bool looks_like_policy(const Node *document)
{
    const char *schema = node_string(node_get(document, "schema"));
    if (schema)
        return str_equal(schema, POLICY_SCHEMA_NAME);
    size_t members = 0, known = 0;
    FOR_EACH_CHILD (member, document) {
        members++;
        for (const char *const *key = KEYS(POLICY_KEYS); member->key && *key; key++)
            known += str_starts_nocase(member->key, *key);
    }
    return known && quorum_reached(AT_LEAST_HALF, known, members);
}

/* It is easy to forget `-f policy` in `diff -o policy.yaml`. Large files count as reports. */
static bool check_policy(const Destination *output, Error *error)
{
    enum { MAX_POLICY_BYTES = 1 << 20 };
    const Format *format = format_by_ending(output->path);
    if (is_policy_output(output) || !sink_would_replace(output->path) ||
        (format && !format_is_offered(format, &(OutputKinds){.document = true})))
        return true;
    Arena scratch = {0};
    Text bytes = {0};
    const Node *document =
        file_read(output->path, &bytes, error) && bytes.length <= MAX_POLICY_BYTES
            ? document_read(&scratch, encoding_best_effort(&scratch, &bytes), error)
            : NULL;
    bool is_policy = looks_like_policy(document);
    text_free(&bytes);
    arena_free(&scratch);
    return !is_policy ||
           FAIL(error, "the output '%s' would overwrite a policy; diff -f policy adds to one",
                output->path);
}

static const Node *read_plain_report(Arena *arena, const char *text, Error *error)
{
    const Node *document = document_read(arena, text, error);
    Place comment = document && !document_is_json(text) ? edit_find_comment(text) : (Place){0};
    if (!node_get(document, "schema"))
        error_set(error, (Place){0}, "a report does not keep all of a dump or a paste");
    else if (comment.line)
        error_set(error, comment, "this comment would be lost");
    else
        return document;
    return NULL;
}

const Node *read_replaceable_report(Arena *arena, const char *path, const Format **format,
                                    Error *error)
{
    Text bytes = {0};
    const char *text =
        file_read(path, &bytes, error) ? encoding_normalised(arena, &bytes, error) : NULL;
    text_free(&bytes);
    const Node *document = text ? read_plain_report(arena, text, error) : NULL;
    if (document)
        *format = format_by_name(document_is_json(text) ? "json" : "yaml");
    return document;
}

bool refuse_overwriting(Arena *arena, const Command *command, const Options *options, Error *error)
{
    VECTOR(Destination) outputs = {0};
    Strings earlier = {0};
    FOR_EACH (const Destination, destination, options->destinations)
        if (!str_equal(destination->path, "-"))
            *VECTOR_PUSH(arena, outputs) = *destination;
    if (options->save.path)
        *VECTOR_PUSH(arena, outputs) = options->save;
    FOR_EACH (const Destination, output, outputs) {
        const char *path = resolve_path(arena, output->path);
        for (size_t i = 0; i < earlier.count; i++)
            if (is_same_output(path, earlier.items[i]))
                return FAIL(error, "two outputs would go to '%s'", output->path);
        strings_add(arena, &earlier, path);
        Strings inputs = protected_inputs(arena, command, options, output);
        if (!check_inputs(command, output->path, &inputs, error) || !check_policy(output, error))
            return false;
    }
    return true;
}
