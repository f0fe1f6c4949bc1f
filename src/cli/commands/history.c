/* The command `history`. */
#include <time.h>

#include "base/str.h"
#include "cli/cli.h"
#include "history/history.h"

static void print_unknown_host(Arena *arena, const ReportStore *store, const char *name)
{
    enum { MAX_NAMED = 5 };
    Suggestion suggestion = {.typed = name};
    Strings names = {0};
    for (size_t i = 0; i < store->hosts.count; i++) {
        suggestion_add(&suggestion, store->hosts.items[i]->name);
        strings_add(arena, &names, store->hosts.items[i]->name);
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
                          .since = options->given[OPTION_SINCE] ? options->since : INT64_MIN,
                          .now = time(NULL),
                          .in_full = options->given[OPTION_ALL]};
    if (!query.policy)
        return EXIT_ERROR;

    ReportStore store = {.pool = {.arena = arena}};
    Gaps gaps = {0};
    if (!read_series(&store, options, &gaps))
        return EXIT_ERROR;
    query.host = options->host ? store_find(&store, options->host) : NULL;
    if (options->host && !query.host) {
        print_unknown_host(arena, &store, options->host);
        return EXIT_ERROR;
    }

    const History *history = history_of(arena, &store, query, &gaps);
    if (refuse_unmatched_filter(options, &gaps))
        return EXIT_ERROR;
    Page page = history_page(arena, history);
    const Node *document = writes_document(options) ? history_document(arena, history) : NULL;
    return write_outputs(options, (CommandOutput){.document = document, .page = &page},
                         (int)verdict_exit_code(VERDICT_PASSED, &gaps));
}

const Command history_command = {
    .name = "history",
    .operands = "INPUT...",
    .summary = "Say what changed on each host, and when",
    .details =
        "An INPUT is a file, a folder, or - for a stream of reports. Each host's reports are\n"
        "compared in order of time, or else as given. The exit code is 0 or 2.\n",
    .example = "clreport history nights/ --since 2026-12-01 --also history.html",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .options = {TAKES(ALSO), TAKES(POLICY), TAKES(ALL), TAKES(HOST), TAKES(SINCE)},
    .outputs = {.document = true, .page = true},
    .default_format = "text",
    .run = run,
};
