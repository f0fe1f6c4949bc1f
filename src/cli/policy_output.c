/* Adds acceptances to the text of a policy, for `diff -f policy`. */
#include "base/str.h"
#include "cli/cli.h"

/* A file with only comments gives an empty map. A last line is read as if it had its newline,
 * since it gets one when more follows, and a block scalar takes that into its value. */
static Node *document_of(Arena *arena, const Text *bytes, Error *error)
{
    const char *text = encoding_normalised(arena, bytes, error);
    if (text && !str_ends(text, "\n"))
        text = arena_printf(arena, "%s\n", text);
    Node *document = text ? policy_document_read(arena, text, error) : NULL;
    return node_is(document, NODE_NULL) ? node_new(arena, NODE_MAP) : document;
}

static Policy *policy_of(Arena *arena, const Text *bytes, Error *error)
{
    Policy *policy = ARENA_NEW(arena, Policy);
    const Node *document = document_of(arena, bytes, error);
    return document && policy_read(arena, document, policy_today(arena), policy, error) ? policy
                                                                                        : NULL;
}

static bool is_existing_policy(const Destination *destination)
{
    return destination->format->renderer->policy && sink_would_replace(destination->path);
}

static Policy *read_existing(Arena *arena, const char *path, Text *bytes)
{
    Error error;
    Policy *policy = file_read(path, bytes, &error) ? policy_of(arena, bytes, &error) : NULL;
    if (!policy)
        print_message("-f policy adds to a file that exists, and cannot read this one: %s",
                      error_describe(arena, path, &error));
    return policy;
}

Policy *policy_output_prepare(Arena *arena, const Options *options, Text *bytes)
{
    Options loading = *options;
    FOR_EACH (const Destination, destination, options->destinations) {
        if (!is_existing_policy(destination))
            continue;
        Text existing = {0};
        const Policy *policy = read_existing(arena, destination->path, &existing);
        text_free(&existing);
        if (!policy)
            return NULL;
        /* --policy refuses a file without keys, but this one is about to get its first. */
        if (!node_first(policy->document) && options->policy &&
            file_is_same(destination->path, options->policy))
            loading.policy = NULL;
    }
    Text file = {0};
    Policy *policy = load_policy_and_bytes(arena, &loading, &file);
    *bytes = (Text){.length = file.length};
    bytes->data = file.length ? arena_copy(arena, file.data, file.length) : NULL;
    text_free(&file);
    return policy;
}

static bool add_member(Arena *arena, Text *bytes, const char *key, const Node *value, Error *error)
{
    const char *text = encoding_normalised(arena, bytes, error);
    Edits edits = text ? edit_add_member(arena, text, key, value) : (Edits){0};
    splice_edits(bytes, text, &edits);
    return edits.count;
}

static bool add_entries(Arena *arena, Text *bytes, const Node *entries, Error *error)
{
    const char *text = encoding_normalised(arena, bytes, error);
    Edits edits = text ? edit_add_elements(arena, text, "accept", entries) : (Edits){0};
    splice_edits(bytes, text, &edits);
    return edits.count;
}

/* Makes the additions to both the bytes and their document, and checks that the two still agree.
 * `settings` is a map of new top-level keys. */
static bool extend(Arena *arena, Text *bytes, const Node *settings, const Node *entries,
                   Error *error)
{
    Node *expected = document_of(arena, bytes, error);
    if (!expected)
        return false;
    const Node *old = node_get(expected, "accept");
    bool is_done = true;
    FOR_EACH_CHILD (setting, settings)
        is_done = is_done && add_member(arena, bytes, setting->key, setting, error);
    node_add_members(expected, settings);
    if (node_first(entries)) {
        is_done = is_done && (old || add_member(arena, bytes, "accept", NULL, error)) &&
                  add_entries(arena, bytes, entries, error);
        node_remove(expected, "accept");
        Node *list = node_add(expected, "accept", NODE_LIST);
        FOR_EACH_CHILD (entry, old)
            node_add_copy(list, NULL, entry);
        FOR_EACH_CHILD (entry, entries)
            node_add_copy(list, NULL, entry);
    }
    const Policy *result = is_done ? policy_of(arena, bytes, error) : NULL;
    return (result && node_hash(result->document) == node_hash(expected)) ||
           FAIL_AT(error, old ? old->place : (Place){0},
                   "the entries cannot be added without changing the rest, so nothing is written; "
                   "write 'accept' as a list without an alias, anchor or tag");
}

/* The settings that came from the command line. One that the file states is the user's text. */
static Node *settings_to_add(Arena *arena, const Policy *policy, const char *name)
{
    Node *settings = node_new(arena, NODE_MAP);
    const char *level = fail_on_names[policy->fail_on],
               *stated = node_string(node_get(policy->document, "fail_on"));
    if (stated && !str_equal_nocase(stated, level))
        print_message("%s: fail_on stays '%s'; the new entries are for --fail-on %s", name, stated,
                      level);
    if (!stated && policy->fail_on != FAIL_ON_REGRESSION)
        node_add_string(settings, "fail_on", level);
    if (policy->any_machine && !node_get(policy->document, "any_machine"))
        node_add_bool(settings, "any_machine", true);
    return settings;
}

/* `name` is that of the file that the bytes came from. */
static bool add_acceptances(Arena *arena, const PolicyOutput *output, const char *name, Text *bytes)
{
    Error error;
    const Node *entries =
        diff_acceptances(arena, output->diff, output->policy, output->options->reason);
    bool is_added =
        extend(arena, bytes, settings_to_add(arena, output->policy, name), entries, &error);
    if (!is_added)
        print_error(name, &error);
    return is_added;
}

/* The diff is made again, since the file need not be the policy that gave the verdict. */
static bool add_to_existing(Arena *arena, const PolicyOutput *output, Policy *policy,
                            const char *path, Text *bytes)
{
    Options options = *output->options;
    if (options.policy && !file_is_same(path, options.policy))
        print_message("%s exists, so it gains the entries that it lacks, and nothing of %s", path,
                      input_name(options.policy));
    options.policy = path;
    policy->host = output->policy->host;
    if (options.given[OPTION_FAIL_ON])
        policy->fail_on = options.fail_on;
    policy->any_machine |= options.given[OPTION_ANY_MACHINE];
    Diff diff = gate_judge(arena, &options, output->inputs, policy).diff;
    return !refuse_unmatched_filter(&options, &diff.gaps) &&
           add_acceptances(arena, &(PolicyOutput){&options, output->inputs, &diff, policy, NULL},
                           path, bytes);
}

static bool make_new(Arena *arena, const PolicyOutput *output, const Destination *destination,
                     Text *bytes)
{
    if (output->policy->document) {
        const char *source = output->options->policy;
        if (output->policy->kernel_sets.count && !str_equal(destination->path, "-") &&
            !str_equal(file_real_folder(arena, destination->path), file_real_folder(arena, source)))
            print_message("%s: its kernels are found only from the folder of %s", destination->path,
                          input_name(source));
        text_add_bytes(bytes, output->policy_bytes->data, output->policy_bytes->length);
        return add_acceptances(arena, output, input_name(output->options->policy), bytes);
    }
    Node *root = node_new(arena, NODE_MAP);
    node_add_string(root, "schema", POLICY_SCHEMA_NAME);
    node_add_string(root, "schema_version", FORMAT_VERSION);
    node_add_members(root, settings_to_add(arena, output->policy, NULL));
    node_append(root, "accept",
                diff_acceptances(arena, output->diff, output->policy, output->options->reason));
    destination->format->renderer->policy(bytes, root);
    return true;
}

int policy_output_write(Arena *arena, const PolicyOutput *output, const Destination *destination,
                        int code)
{
    const char *path = destination->path;
    Text bytes = {0};
    /* The file is read again, since it may have been edited while this machine was collected. */
    bool exists = is_existing_policy(destination);
    Policy *existing = exists ? read_existing(arena, path, &bytes) : NULL;
    size_t old_length = bytes.length;
    /* An empty file, as mktemp makes it, counts as a new one. */
    bool is_made = (existing || !exists) &&
                   (old_length ? add_to_existing(arena, output, existing, path, &bytes)
                               : make_new(arena, output, destination, &bytes));
    if (is_made && bytes.length != old_length)
        return write_text(path, &bytes, code);
    text_free(&bytes);
    return is_made ? code : EXIT_ERROR;
}
