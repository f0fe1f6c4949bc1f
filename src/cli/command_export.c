#include "base/str.h"
#include "cli/batch.h"
#include "cli/deliver.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "export/export.h"
#include "os/file.h"

enum { FLUSH_BYTES = 64 << 10 };

typedef struct {
    const Exporter *exporter;
    Export run;
    const char *host; /* from --host */
    Sink sink;
} Output;

static bool take(void *context, Arena *scratch, const Report *report, const Origin *found_at)
{
    Output *output = context;
    Origin origin = {found_at->file, found_at->stem, str_or(output->host, found_at->host)};
    Snapshot snapshot = snapshot_of(scratch, host_name_of(report, &origin), report);
    snapshot.origin = &origin;
    output->run.reports++;
    output->exporter->add(&output->run, scratch, &snapshot);
    return output->run.out.length < FLUSH_BYTES || sink_write(&output->sink, &output->run.out);
}

/* Returns the exit code so far. */
static int take_all(Arena *arena, Output *output, const Options *options)
{
    if (options->operands.count) {
        Batch batch = {.take = take,
                       .context = output,
                       .writes_to_terminal = file_is_terminal(output->sink.descriptor)};
        batch_read(arena, &batch, &options->operands);
        return batch.skipped.count ? EXIT_TROUBLE : EXIT_PASSED;
    }
    Report *report = load_report(arena, NULL, options);
    if (!report)
        return EXIT_TROUBLE;
    if (output->host)
        report_set_host_name(report, output->host);
    take(output, arena, report, &(Origin){.file = "this machine", .host = "localhost"});
    return exit_code_of_collecting(report, true);
}

static bool finish(Output *output)
{
    Error error;
    if (output->exporter->end && !output->exporter->end(&output->run, &error)) {
        say_error(NULL, &error);
        return false;
    }
    sink_write(&output->sink, &output->run.out);
    return true;
}

static int run(Arena *arena, const Options *options)
{
    Output output = {.exporter = options->destinations.items[0].format->exporter,
                     .run = {.arena = arena, .latest = {.arena = arena}},
                     .host = options->host};
    if (!deliver_open(&output.sink, main_output(options)))
        return EXIT_TROUBLE;
    if (output.exporter->begin)
        output.exporter->begin(&output.run);
    int code = take_all(arena, &output, options);
    /* With nothing to say, an earlier export is worth more than an empty one. */
    bool has_output = output.run.reports > 0 && finish(&output);
    text_free(&output.run.out);
    if (has_output)
        return deliver_close(&output.sink, main_output(options), code);
    sink_discard_draft();
    return EXIT_TROUBLE;
}

const Command export_command = {
    .name = "export",
    .operands = "[INPUT]...",
    .summary = "Write reports as rows, SQL, metrics or labels",
    .details =
        "An INPUT is a file, a folder, or - for a stream of reports; without one, it exports\n"
        "this machine. A bad input is named and skipped, and the exit code is 2.\n",
    .example = "clreport export reports/ -f sql | sqlite3 -bail fleet.db",
    .most_operands = ANY_NUMBER,
    .options = LIVE_OPTIONS | OPTION(LABEL) | OPTION(HOST),
    .offer = {.snapshots = true},
    .run = run,
};
