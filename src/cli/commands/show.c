/* The command `show`. */
#include "show/show.h"
#include "cli/cli.h"

static int show_one(Arena *arena, const Options *options)
{
    const char *path = options_operand(options, 0);
    const Report *report = load_report_for(arena, path, options, NULL, WITHOUT_ADVICE);
    if (!report)
        return EXIT_ERROR;
    Text out = {0};
    Terminal terminal = terminal_for(main_output(options), &out);
    show_report(arena, &terminal, report, options->given[OPTION_ALL]);
    return write_text(main_output(options), &out, exit_code_of_collecting(report, !path));
}

/* Returns the exit code so far. */
static int fill_store(Arena *arena, const Options *options, ReportStore *store, Gaps *gaps)
{
    if (options->operands.count) {
        read_latest(store, &options->operands, gaps);
        return (int)verdict_exit_code(VERDICT_PASSED, gaps);
    }
    const Report *report = load_report(arena, NULL, options);
    if (!report)
        return EXIT_ERROR;
    store_add(store, host_name_of(report, &this_machine), report, &this_machine);
    store_finish(store);
    return exit_code_of_collecting(report, true);
}

static int show_census(Arena *arena, const Options *options)
{
    const Policy *policy = load_policy(arena, options);
    ReportStore store = {.pool = {.arena = arena}};
    Gaps gaps = {0};
    int code = policy ? fill_store(arena, options, &store, &gaps) : EXIT_ERROR;
    if (store.hosts.count == 0)
        return EXIT_ERROR;
    const HardwareCensus *census = hardware_census(arena, &store, policy, &gaps);
    Page page = hardware_page(arena, census, options->given[OPTION_ALL]),
         sent = has_recipient(options) ? hardware_recipient_page(arena, census) : page;
    Rows rows = hardware_rows(arena, census);
    Strings notes = hardware_notes_beside_rows(arena, census);
    print_notes_beside_rows(options, &notes);
    return write_outputs(options,
                         (CommandOutput){hardware_document(arena, census), &page, .rows = &rows,
                                         .recipient_page = &sent},
                         code);
}

static int run(Arena *arena, const Options *options)
{
    bool is_text_alone = options->destinations.count == 1 &&
                         options->destinations.items->format == format_by_name("text");
    bool is_census = has_many_inputs(options) || !is_text_alone || options->policy;
    return (is_census ? show_census : show_one)(arena, options);
}

const Command show_command = {
    .name = "show",
    .operands = "[INPUT]...",
    .summary = "Show each device on one screen, or count many hosts' cards",
    .details =
        "Without INPUT, it shows this machine. Equal devices are shown once. --all gives\n"
        "every property, by topic.\n"
        "\n"
        "Several reports, a folder, a policy or a format other than text give a census: the\n"
        "cards, hosts and driver versions of each model, with no verdict. Of a policy, only\n"
        "the retired hosts count.\n",
    .example = "clreport show reports/ --also census.html",
    .max_operands = ANY_NUMBER,
    .options = {LIVE_OPTIONS, TAKES(ALL), TAKES(ALSO), TAKES(POLICY)},
    .outputs = {.document = true, .page = true, .rows = true},
    .default_format = "text",
    .run = run,
};
