/* The command `fleet`. */
#include <time.h>

#include "cli/cli.h"
#include "fleet/fleet.h"

static bool take(void *store, Arena *scratch, const Report *report, const Origin *origin)
{
    (void)scratch;
    host_store_add(store, host_name_of(report, origin), report, origin);
    return true;
}

/* False if not one report could be read. */
static bool read_hosts(HostStore *store, const Strings *inputs, Gaps *gaps)
{
    Batch batch = {.take = take, .context = store, .gaps = gaps};
    batch_read(store->arena, &batch, inputs);
    host_store_sort(store);

    return batch.taken > 0;
}

/* A large fleet's document and gauges take much memory, so each is made only if it is written. */
static int write_fleet(Arena *arena, const Options *options, const Fleet *fleet,
                       const Policy *policy)
{
    Page page = fleet_page(arena, fleet, policy);
    page.names_every_host = options->given & OPTION(ALL);
    Gauges gauges = {0};
    CommandOutput output = {.page = &page, .gauges = &gauges};
    FOR_EACH (const Destination, destination, options->destinations) {
        const Renderer *renderer = destination->format->renderer;
        if (renderer->document && !output.document)
            output.document = fleet_document(arena, fleet, policy);
        if (renderer->gauges && !gauges.count)
            gauges = fleet_gauges(arena, fleet);
    }
    return write_outputs(options, output, (int)verdict_exit_code(fleet->verdict, &fleet->gaps));
}

static int run(Arena *arena, const Options *options)
{
    Policy *policy = load_policy(arena, options);
    HostStore hosts = {.arena = arena}, earlier = {.arena = arena};
    Gaps gaps = {0};
    Baseline baseline = {0};
    if (!policy)
        return EXIT_ERROR;
    if (options->baseline) {
        Strings input = {0};
        strings_add(arena, &input, options->baseline);
        if (!read_hosts(&earlier, &input, &gaps))
            return EXIT_ERROR;
        baseline = (Baseline){&earlier, earlier.hosts.count == 1 &&
                                            file_kind(options->baseline) != FILE_FOLDER};
    }
    if (!read_hosts(&hosts, &options->operands, &gaps))
        return EXIT_ERROR;

    FleetOptions flags = {baseline, options->group_by, {time(NULL), options->max_age_seconds}};
    Fleet fleet = fleet_analyse(arena, &hosts, flags, policy, gaps);
    if (refuse_unmatched_filter(options, &fleet.gaps))
        return EXIT_ERROR;
    if (fleet.gaps.of[GAP_LABEL_FITS_NOTHING].is_present) {
        print_message("%s", gap_describe(arena, &fleet.gaps, GAP_LABEL_FITS_NOTHING, 1));
        return EXIT_ERROR;
    }
    return write_fleet(arena, options, &fleet, policy);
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
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .options = OPTION(ALSO) | OPTION(BASELINE) | OPTION(POLICY) | OPTION(FAIL_ON) |
               OPTION(REQUIRE) | OPTION(COUNT) | OPTION(GROUP_BY) | OPTION(MAX_AGE) | OPTION(ALL),
    .outputs = {.document = true, .page = true, .gauges = true, .except = "yaml"},
    .default_format = "text",
    .run = run,
};
