/* The command `fleet`. */
#include <time.h>

#include "cli/cli.h"
#include "fleet/fleet.h"

static bool take(void *store, Arena *scratch, const Report *report, const Origin *origin)
{
    (void)scratch;
    store_add(store, host_name_of(report, origin), report, origin);
    return true;
}

/* False if not one report could be read. */
static bool read_hosts(ReportStore *store, const Strings *inputs, Gaps *gaps)
{
    Batch batch = {.take = take, .context = store, .gaps = gaps};
    batch_read(store->pool.arena, &batch, inputs);
    store_finish(store);
    return batch.taken > 0;
}

static int write_fleet(Arena *arena, const Options *options, const Fleet *fleet,
                       const Policy *policy, const Gaps *gaps)
{
    Page page = fleet_page(arena, fleet, policy, options->given[OPTION_ALL]);
    const Node *document = writes_document(options) ? fleet_document(arena, fleet, policy) : NULL;
    Gauges gauges = {0};
    FOR_EACH (const Destination, destination, options->destinations)
        if (destination->format->renderer->gauges && !gauges.count)
            gauges = fleet_gauges(arena, fleet);
    return write_outputs(options, (CommandOutput){document, &page, &gauges},
                         (int)verdict_exit_code(fleet_verdict(fleet), gaps));
}

static int run(Arena *arena, const Options *options)
{
    Policy *policy = load_policy(arena, options);
    ReportStore store = {.retention = KEEP_LATEST, .pool = {.arena = arena}}, baseline = store;
    FleetOptions fleet_options = {.group_by = options->group_by,
                                  .max_age_seconds = options->max_age_seconds};
    Gaps gaps = {0};
    if (!policy)
        return EXIT_ERROR;
    if (options->baseline) {
        Strings input = {0};
        strings_add(arena, &input, options->baseline);
        if (!read_hosts(&baseline, &input, &gaps))
            return EXIT_ERROR;
        fleet_options.baseline = &baseline;
        fleet_options.is_golden =
            baseline.hosts.count == 1 && file_kind(options->baseline) != FILE_FOLDER;
    }
    if (!read_hosts(&store, &options->operands, &gaps))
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
    .summary = "Find the hosts that differ from their peers or from a baseline",
    .details =
        "An INPUT is a file, a folder, or - for a stream of reports. The latest report of each\n"
        "host counts. The exit code is 1 if a host is worse, stale, missing or short of what is\n"
        "required.\n",
    .example = "clreport fleet today/ --baseline yesterday/ --also fleet.html",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .options = {TAKES(ALSO), TAKES(BASELINE), TAKES(POLICY), TAKES(FAIL_ON), TAKES(REQUIRE),
                TAKES(COUNT), TAKES(GROUP_BY), TAKES(MAX_AGE), TAKES(ALL)},
    .outputs = {.document = true, .page = true, .has_verdict = true, .gauges = true},
    .default_format = "text",
    .run = run,
};
