#include "base/str.h"
#include "cli/batch.h"
#include "cli/deliver.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "export/export.h"
#include "os/file.h"

enum { FLUSH_BYTES = 64 << 10 };

typedef struct {
    Format format;
    const char *host; /* from --host */
    Sink sink;
    Text pending;
    SqlScript script;
    HostStore store;
} Export;

static bool take(void *context, Arena *scratch, const char *host, const Report *report)
{
    Export *export = context;
    Snapshot snapshot = snapshot_of(
        scratch, export->host && !report_host_name(report) ? export->host : host, report);
    if (export->format == FORMAT_NDJSON)
        ndjson_write(&export->pending, scratch, &snapshot);
    else if (export->format == FORMAT_CSV)
        csv_write(&export->pending, scratch, &snapshot);
    else if (export->format == FORMAT_SQL)
        sql_write(&export->pending, &export->script, scratch, &snapshot);
    else
        host_store_add(&export->store, snapshot.host, report);
    return export->pending.length < FLUSH_BYTES || sink_write(&export->sink, &export->pending);
}

/* Returns the exit code so far, and counts the reports. */
static int take_all(Arena *arena, Export *export, const Options *options, size_t *taken)
{
    if (options->operands.count) {
        Batch batch = {.take = take,
                       .context = export,
                       .writes_to_terminal = file_is_terminal(export->sink.descriptor)};
        batch_read(arena, &batch, &options->operands);
        *taken = batch.taken;
        return batch.skipped.count ? EXIT_TROUBLE : EXIT_PASSED;
    }
    const Report *report = load_report(arena, NULL, options);
    if (!report)
        return EXIT_TROUBLE;
    take(export, arena, str_or(export->host, str_or(report_host_name(report), "localhost")),
         report);
    *taken = 1;
    return exit_code_of_collecting(report, true);
}

static bool finish(Arena *arena, Export *export)
{
    const HostStore *store = &export->store;
    host_store_sort(&export->store);
    if (export->format == FORMAT_NFD && store->hosts.count != 1) {
        say("nfd labels describe one node, but the inputs hold %zu hosts", store->hosts.count);
        return false;
    }
    if (export->format == FORMAT_NFD) {
        Snapshot snapshot = snapshot_of(arena, store->hosts.items[0]->name,
                                        host_unpack(arena, store->hosts.items[0]));
        nfd_write(&export->pending, arena, &snapshot);
    } else if (export->format == FORMAT_PROMETHEUS) {
        prometheus_write(&export->pending, store);
    } else if (export->format == FORMAT_SQL) {
        sql_write_foot(&export->pending);
    }
    sink_write(&export->sink, &export->pending);
    return true;
}

static int run(Arena *arena, const Options *options)
{
    Export export = {.format = options->destinations.items[0].format,
                     .host = options->host,
                     .script = {.arena = arena},
                     .store = {.arena = arena}};
    size_t taken = 0;
    if (!deliver_open(&export.sink, main_output(options)))
        return EXIT_TROUBLE;
    if (export.format == FORMAT_CSV)
        csv_write_head(&export.pending);
    else if (export.format == FORMAT_SQL)
        sql_write_head(&export.pending);
    int code = take_all(arena, &export, options, &taken);
    /* With nothing to say, an earlier export is worth more than an empty one. */
    bool has_output = taken > 0 && finish(arena, &export);
    text_free(&export.pending);
    if (has_output)
        return deliver_close(&export.sink, main_output(options), code);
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
    .formats = FORMAT(NDJSON) | FORMAT(CSV) | FORMAT(SQL) | FORMAT(PROMETHEUS) | FORMAT(NFD),
    .run = run,
};
