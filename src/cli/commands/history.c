/* The command `history`. */
#include <time.h>

#include "base/str.h"
#include "cli/cli.h"
#include "history/history.h"
#include "os/clock.h"

static bool take(void *archive, Arena *scratch, const Report *report, const Origin *origin)
{
    (void)scratch;
    archive_add(archive, report, origin);
    return true;
}

static void print_unknown_host(Arena *arena, const Archive *archive, const char *name)
{
    enum { MAX_NAMED = 5 };
    Suggestion suggestion = {.typed = name};
    Strings names = {0};
    for (size_t i = 0; i < archive->hosts.count; i++) {
        suggestion_offer(&suggestion, archive->hosts.items[i]->name);
        strings_add(arena, &names, archive->hosts.items[i]->name);
    }
    if (suggestion_if_close(&suggestion))
        print_message("--host: no report is of '%s'; did you mean '%s'?", name, suggestion.nearest);
    else
        print_message("--host: no report is of '%s'; they are of %s", name,
                      strings_join(arena, &names, MAX_NAMED));
}

static int run(Arena *arena, const Options *options)
{
    HistoryQuery query = {.policy = load_policy(arena, options),
                          .since = INT64_MIN,
                          .now = time(NULL),
                          .with_info = options->given & OPTION(ALL)};
    if (!query.policy || (options->since && !timestamp_parse(options->since, &query.since)))
        return EXIT_ERROR;

    Archive archive = {.store = {.arena = arena}};
    Gaps gaps = {0};
    Batch batch = {.take = take, .context = &archive, .gaps = &gaps};
    Strings inputs = inputs_in_natural_order(arena, &options->operands);
    batch_read(arena, &batch, &inputs);
    if (batch.taken == 0)
        return EXIT_ERROR;
    archive_close(&archive, options->host, &gaps);
    query.host = options->host ? archive_find(&archive, options->host) : NULL;
    if (options->host && !query.host) {
        print_unknown_host(arena, &archive, options->host);
        return EXIT_ERROR;
    }

    History history = history_of(arena, &archive, query, gaps);
    if (refuse_unmatched_filter(options, &history.gaps))
        return EXIT_ERROR;
    Page page = history_page(arena, &history);
    return write_outputs(
        options, (CommandOutput){.document = history_document(arena, &history), .page = &page},
        (int)verdict_exit_code(VERDICT_PASSED, &history.gaps));
}

const Command history_command = {
    .name = "history",
    .operands = "INPUT...",
    .summary = "Say what changed on each host, and when",
    .details =
        "An INPUT is a file, a folder, or - for a stream of reports. Each host's reports are\n"
        "compared in order of time, or else as given. The exit code is 0 or 2.\n",
    .example = "clreport history nights/ --since 2026-12-01 --also history.html",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .options = OPTION(ALSO) | OPTION(POLICY) | OPTION(ALL) | OPTION(HOST) | OPTION(SINCE),
    .outputs = {.document = true, .page = true, .except = "yaml"},
    .default_format = "text",
    .run = run,
};
