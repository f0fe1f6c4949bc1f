/* The command `export`. */
#include "base/str.h"
#include "cli/cli.h"

enum { FLUSH_BYTES = 64 << 10 };

typedef struct {
    const Exporter *exporter;
    Export run;
    const char *host;       /* from --host */
    size_t named_otherwise; /* inputs that kept a name of their own in spite of it */
    const Node *labels;     /* from --label, for inputs: collecting records them itself */
    Gaps gaps;
    Sink sink;
} Output;

/* A label on the command line replaces the report's own of that key. */
static const Report *with_labels(Arena *arena, const Report *report, const Node *given)
{
    if (!node_first(given))
        return report;
    Report *labelled = arena_copy(arena, report, sizeof *report);
    labelled->host = node_new(arena, NODE_MAP);
    FOR_EACH_CHILD (fact, report->host)
        if (!str_equal(fact->key, "labels"))
            node_add_copy(labelled->host, fact->key, fact);
    Node *labels = node_add(labelled->host, "labels", NODE_MAP);
    node_add_members_except(labels, node_get(report->host, "labels"), given);
    node_add_members(labels, given);
    return labelled;
}

static bool add(Output *output, Arena *scratch, const char *host, const Report *report,
                const Origin *origin)
{
    Snapshot snapshot = snapshot_of(scratch, host, with_labels(scratch, report, output->labels));
    snapshot.origin = origin;
    snapshot.policy = output->run.policy;
    output->run.reports++;
    output->exporter->add(&output->run, scratch, &snapshot);
    return output->run.out.length < FLUSH_BYTES || sink_write(&output->sink, &output->run.out);
}

/* Each run would make up the same name for it, such as stdin-1, or 63 of /dev/fd/63. */
static bool is_piped(const Origin *origin)
{
    return !origin->stem || str_equal(origin->stem, "/dev/stdin") ||
           str_starts(origin->stem, "/dev/fd/") || str_starts(origin->stem, "/proc/self/fd/");
}

static bool take(void *context, Arena *scratch, const Report *report, const Origin *origin)
{
    Output *output = context;
    if (output->exporter->keeps_history && is_piped(origin) && !output->host &&
        !report_names_host(report)) {
        const char *why = arena_printf(
            scratch, "%s: it names no host; give --host NAME, or save it in a file of that name",
            origin->file);
        batch_skip(output->run.arena, &output->gaps, why);
        return true;
    }
    const char *host =
        output->host && !report_names_host(report) ? output->host : host_name_of(report, origin);
    output->named_otherwise += output->host && !str_equal(host, output->host);
    return add(output, scratch, host, report, origin);
}

/* Bad inputs were named as they came. */
static ExitCode print_skipped(Arena *arena, Gaps *gaps, const Hosts *hosts)
{
    gaps_add_superseded(arena, gaps, hosts, "");
    gaps_add_name_clashes(arena, gaps, hosts);
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++)
        for (size_t i = 0; kind != GAP_INPUT_UNREADABLE && i < gaps->of[kind].items.count; i++)
            print_message("%s: %s", gap_table[kind].words, gaps->of[kind].items.items[i]);
    return verdict_exit_code(verdict_of(NULL, &(Findings){0}, 0, gaps), gaps);
}

/* Returns the exit code so far. */
static int take_all(Arena *arena, Output *output, const Options *options)
{
    if (options->operands.count) {
        Batch batch = {.take = take,
                       .gaps = &output->gaps,
                       .context = output,
                       .writes_to_terminal = file_is_terminal(output->sink.descriptor)};
        batch_read(arena, &batch, &options->operands);
        output->run.skipped = output->gaps.of[GAP_INPUT_UNREADABLE].items.count;
        export_find_hosts(&output->run);
        return (int)print_skipped(arena, &output->gaps, &output->run.hosts);
    }
    const Report *report = load_report(arena, NULL, options);
    if (!report)
        return EXIT_ERROR;
    add(output, arena, str_or(output->host, host_name_of(report, &this_machine)), report,
        &this_machine);
    export_find_hosts(&output->run);
    return exit_code_of_collecting(report, true);
}

static bool finish(Output *output)
{
    Error error;
    if (output->named_otherwise)
        print_message("--host was not applied to %zu report%s with another host's name",
                      output->named_otherwise, str_plural(output->named_otherwise));
    if (output->exporter->end && !output->exporter->end(&output->run, &error)) {
        print_error(NULL, &error);
        return false;
    }
    sink_write(&output->sink, &output->run.out);
    return true;
}

static bool check_format_options(const Format *format, const Options *options)
{
    if (options->max_age_seconds && !format->exporter->can_expire) {
        print_message("--max-age does not go with the format %s, which cannot expire",
                      format->name);
        return false;
    }
    if (options->given[OPTION_LABEL] && format->exporter->lacks_labels)
        print_message("--label has no effect, since the format %s has no place for it",
                      format->name);
    return true;
}

static int run(Arena *arena, const Options *options)
{
    const Format *format = options->destinations.items[0].format;
    Output output = {.exporter = format->exporter,
                     .run = {.arena = arena,
                             .latest = {.pool = {.arena = arena}},
                             .max_age_seconds = options->max_age_seconds},
                     .host = options->host,
                     .labels = options->operands.count ? options->collect.labels : NULL};
    output.run.policy = options->policy ? load_policy(arena, options) : NULL;
    if ((options->policy && !output.run.policy) || !check_format_options(format, options) ||
        !open_output(&output.sink, main_output(options)))
        return EXIT_ERROR;
    if (output.exporter->begin)
        output.exporter->begin(&output.run);
    int code = take_all(arena, &output, options);
    /* An earlier export is worth more than an empty one. Metrics are the exception: old ones would
     * be scraped as current, and would say that nothing was skipped. */
    bool has_output =
        (output.run.reports || (output.run.skipped && output.exporter->counts_skipped)) &&
        finish(&output);
    text_free(&output.run.out);
    if (has_output)
        return close_output(&output.sink, main_output(options), code);
    sink_discard();
    return EXIT_ERROR;
}

const Command export_command = {
    .name = "export",
    .operands = "[INPUT]...",
    .summary = "Write reports as rows, SQL, metrics or labels",
    .details =
        "An INPUT is a file, a folder, or - for a stream of reports; without one, it exports\n"
        "this machine. A bad input is named and skipped, and the exit code is 2. Of a policy, "
        "only\n"
        "the retired hosts count.\n",
    .example = "clreport export reports/ -f sql | sqlite3 -bail fleet.db",
    .max_operands = ANY_NUMBER,
    .options = {LIVE_OPTIONS, TAKES(LABEL), TAKES(HOST), TAKES(MAX_AGE), TAKES(POLICY)},
    .outputs = {.snapshots = true},
    .run = run,
};
