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

/* Unreadable inputs were named as they came. */
static void print_gaps_beside_rows(Arena *arena, const Options *options, Gaps gaps)
{
    enum { MAX_NAMED = 3 };
    Strings notes = {0};
    gaps_remove(&gaps, GAP_INPUT_UNREADABLE);
    if (options->given[OPTION_SINCE] && options->destinations.items[0].format->renderer->events) {
        strings_add(arena, &notes,
                    "--since has no effect on SQL, which must also update older rows");
        gaps_remove(&gaps, GAP_BEGAN_EARLIER);
    }
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++) {
        const Strings *hosts = &gaps.of[kind].hosts;
        if (gaps.of[kind].is_present)
            strings_add(arena, &notes,
                        arena_printf(arena, "%s%s%s",
                                     hosts->count ? name_hosts(arena, hosts, MAX_NAMED) : "",
                                     hosts->count ? ", " : "",
                                     gap_describe(arena, &gaps, kind, MAX_NAMED)));
    }
    print_notes_beside_rows(options, &notes);
}

static int run(Arena *arena, const Options *options)
{
    bool writes_rows = writes_any(options, (OutputKinds){.rows = true}),
         writes_events = writes_any(options, (OutputKinds){.events = true});
    HistoryQuery query = {.policy = load_policy(arena, options),
                          .since = options->given[OPTION_SINCE] ? options->since : INT64_MIN,
                          .now = time(NULL),
                          .in_full = options->given[OPTION_ALL],
                          .wants_rows = writes_rows || writes_events};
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
    Page page = history_page(arena, history),
         sent = has_recipient(options) ? history_recipient_page(arena, history) : page;
    const Node *document = writes_document(options) ? history_document(arena, history) : NULL;
    Rows rows = writes_rows ? history_rows(arena, history, ROWS_FOR_FILE) : (Rows){0},
         events = writes_events ? history_rows(arena, history, ROWS_FOR_DATABASE) : (Rows){0};
    int code = (int)verdict_exit_code(VERDICT_PASSED, &gaps);
    print_gaps_beside_rows(arena, options, gaps);
    return write_outputs(
        options,
        (CommandOutput){document, &page, .rows = &rows, .events = &events, .recipient_page = &sent},
        code);
}

const Command history_command = {
    .name = "history",
    .operands = "INPUT...",
    .summary = "Say what changed on each host, and when",
    .details =
        "An INPUT is a file, a folder, or - for a stream of reports. Each host's reports are\n"
        "compared in order of time, or else as given. The exit code is 0 or 2. csv, ndjson and\n"
        "sql have a row for each host and finding, with when it began and ended.\n",
    .example = "clreport history nights/ --since 2026-12-01 --also history.html",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .options = {TAKES(ALSO), TAKES(POLICY), TAKES(ALL), TAKES(HOST), TAKES(SINCE)},
    .outputs = {.document = true, .page = true, .rows = true, .events = true},
    .default_format = "text",
    .run = run,
};
