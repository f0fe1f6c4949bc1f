/* The command `fleet`. */
#include <time.h>

#include "cli/cli.h"
#include "fleet/fleet.h"

static int write_fleet(Arena *arena, const Options *options, const Fleet *fleet,
                       const Policy *policy, const Gaps *gaps)
{
    Page page = fleet_page(arena, fleet, policy, options->given[OPTION_ALL]),
         sent = has_recipient(options) ? fleet_recipient_page(arena, fleet, policy) : page;
    const Node *document = writes_document(options) ? fleet_document(arena, fleet, policy) : NULL;
    Gauges gauges = {0};
    FOR_EACH (const Destination, destination, options->destinations)
        if (destination->format->renderer->gauges && !gauges.count)
            gauges = fleet_gauges(arena, fleet);
    return write_outputs(
        options, (CommandOutput){document, &page, .gauges = &gauges, .recipient_page = &sent},
        (int)verdict_exit_code(fleet_verdict(fleet), gaps));
}

static bool read_baseline(ReportStore *baseline, const char *path, FleetOptions *options,
                          Gaps *gaps)
{
    if (!read_latest(baseline, &(Strings){&path, .count = 1}, gaps))
        return false;
    options->reference = AGAINST_BASELINE;
    options->baseline = baseline;
    options->is_golden = baseline->hosts.count == 1 && file_kind(path) != FILE_FOLDER;
    return true;
}

static int run(Arena *arena, const Options *options)
{
    bool has_since = options->given[OPTION_SINCE];
    if (has_since && options->baseline) {
        print_message("--since does not go with --baseline; give the earlier reports as inputs");
        return EXIT_ERROR;
    }
    Policy *policy = load_policy(arena, options);
    if (!policy || !load_kernels(arena, options, policy))
        return EXIT_ERROR;
    ReportStore store = {.pool = {.arena = arena}}, baseline = store;
    FleetOptions fleet_options = {has_since ? AGAINST_PAST : AGAINST_PEERS, options->since,
                                  .group_by = options->group_by,
                                  .max_age_seconds = options->max_age_seconds};
    Gaps gaps = {0};
    if (options->baseline && !read_baseline(&baseline, options->baseline, &fleet_options, &gaps))
        return EXIT_ERROR;
    store.keeps_volatile = policy_tests_volatile_values(policy);
    if (!(has_since ? read_series(&store, options, &gaps)
                    : read_latest(&store, &options->operands, &gaps)))
        return EXIT_ERROR;

    fleet_options.now = time(NULL);
    const Fleet *fleet = fleet_analyse(arena, &store, fleet_options, policy, &gaps);
    if (refuse_unmatched_filter(options, &gaps))
        return EXIT_ERROR;
    if (gaps.of[GAP_LABEL_FITS_NOTHING].is_present) {
        print_message("%s", gap_describe(arena, &gaps, GAP_LABEL_FITS_NOTHING, 1));
        return EXIT_ERROR;
    }
    return write_fleet(arena, options, fleet, policy, &gaps);
}

const Command fleet_command = {
    .name = "fleet",
    .operands = "INPUT...",
    .summary = "Find the hosts that got worse, or that differ from their peers",
    .details =
        "An INPUT is a file, a folder, or - for a stream of reports. With --since, give all "
        "nights:\n"
        "each host is judged against its own past, and only new findings fail. Otherwise its "
        "latest\n"
        "report counts. The exit code is 1 if a host is worse, stale, missing or short of what is\n"
        "required.\n",
    .example = "clreport fleet nights/ --since 1d --also fleet.html",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .options = {TAKES(ALSO), TAKES(SINCE), TAKES(BASELINE), TAKES(POLICY), TAKES(FAIL_ON),
                TAKES(REQUIRE), TAKES(COUNT), TAKES(GROUP_BY), TAKES(MAX_AGE), TAKES(ALL)},
    .outputs = {.document = true, .page = true, .has_verdict = true, .gauges = true},
    .default_format = "text",
    .run = run,
};
