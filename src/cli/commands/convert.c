/* The command `convert`. */
#include "base/str.h"
#include "cli/cli.h"
#include "model/privacy.h"

static uint64_t hash_in_any_order(const Node *list)
{
    uint64_t hash = 0;
    FOR_EACH_CHILD (element, list)
        hash += node_hash(element);
    return hash;
}

/* The first part of `old` that `now` lacks or has otherwise, or NULL. */
static const Node *find_loss(const Node *old, const Node *now)
{
    /* These are computed from other values, and are stale after an edit. */
    if (now && (str_equal(old->key, "fingerprint") || str_equal(old->key, "gib")))
        return NULL;
    if (old->kind != NODE_MAP && old->kind != NODE_LIST)
        return now && (node_is(old, NODE_NULL) || str_equal(old->text, now->text)) ? NULL : old;
    if (!now)
        return old->first ? old : NULL;
    if (old->kind != now->kind)
        return old;
    if (old->kind == NODE_LIST && hash_in_any_order(old) == hash_in_any_order(now))
        return NULL;
    const Node *next = now->first;
    FOR_EACH_CHILD (child, old) {
        const Node *partner = child->key && !(next && str_equal(next->key, child->key))
                                  ? node_get(now, child->key)
                                  : next;
        const Node *loss = find_loss(child, partner);
        if (loss)
            return loss;
        next = partner ? partner->next : next;
    }
    return NULL;
}

/* Whether the report, written out, has all that the file has. */
static bool may_replace(Arena *arena, const Report *report, const char *path)
{
    const Format *unused;
    Error error;
    const Node *old = read_replaceable_report(arena, path, &unused, &error),
               *loss = old ? find_loss(old, report_write(arena, report)) : NULL;
    if (loss)
        error_set(&error, loss->place, "%s would be lost or changed",
                  loss->key ? arena_printf(arena, "'%s'", loss->key) : "this value");
    if (loss || !old)
        print_message("the output would overwrite the input: %s; write to another file",
                      error_describe(arena, path, &error));
    return old && !loss;
}

static int run(Arena *arena, const Options *options)
{
    const char *input = options_operand(options, 0), *output = main_output(options);
    bool is_in_place = sink_would_replace(output) && file_is_same(output, input);
    Report *report = load_report(arena, input, options);
    if (report && options->given[OPTION_ANONYMOUS]) {
        report_anonymise_saved(arena, report);
        if (node_first(node_get(report->host, "labels")))
            print_message("%s: the labels are kept; read them before you publish it",
                          input_name(input));
    }
    if (!report || (is_in_place && !may_replace(arena, report, output)))
        return EXIT_ERROR;
    if (options->host)
        report_set_host_name(report, options->host);
    return write_outputs(options, (CommandOutput){.document = report_write(arena, report)},
                         EXIT_PASSED);
}

const Command convert_command = {
    .name = "convert",
    .operands = "INPUT",
    .summary = "Turn clinfo's output into a report, or JSON into YAML and back",
    .details =
        "It reads clinfo's text, --raw and --json, and AMD's clinfo, as pasted from a terminal,\n"
        "a mail or a CI log. What a dump does not hold stays unknown. INPUT itself can be the\n"
        "output only if it is a report that loses nothing, such as a comment.\n",
    .example = "clinfo | clreport convert - --host gpu-017 -o report.json",
    .min_operands = 1,
    .max_operands = 1,
    .options = {TAKES(HOST), TAKES(ANONYMOUS), TAKES(LIST_UNKNOWN)},
    .outputs = {.document = true},
    .default_format = "json",
    .may_replace_input = true,
    .run = run,
};
