#include "cli/batch.h"
#include "cli/deliver.h"
#include "cli/load.h"
#include "fleet/fleet_node.h"
#include "fleet/fleet_page.h"
#include "os/file.h"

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

/* A large fleet's document takes much memory, so it is made only when it is written. */
static bool wants_document(const Options *options)
{
    FOR_EACH (const Destination, destination, options->destinations)
        if (!destination->format->renderer->page)
            return true;
    return false;
}

static int run(Arena *arena, const Options *options)
{
    Policy *policy = load_policy(arena, options);
    HostStore hosts = {.arena = arena}, earlier = {.arena = arena};
    Gaps gaps = {0};
    Baseline baseline = {0};
    if (!policy)
        return EXIT_TROUBLE;
    if (options->baseline) {
        Strings input = {0};
        strings_add(arena, &input, options->baseline);
        if (!read_hosts(&earlier, &input, &gaps))
            return EXIT_TROUBLE;
        baseline = (Baseline){&earlier, earlier.hosts.count == 1 &&
                                            file_kind(options->baseline) != FILE_FOLDER};
    }
    if (!read_hosts(&hosts, &options->operands, &gaps))
        return EXIT_TROUBLE;

    Fleet fleet = fleet_analyse(arena, &hosts, baseline, policy, gaps);
    if (refuse_idle_policy(options, &fleet.gaps))
        return EXIT_TROUBLE;
    Page page = fleet_page(arena, &fleet, policy);
    const Node *document = wants_document(options) ? fleet_document(arena, &fleet, policy) : NULL;
    return deliver(options, (Product){.document = document, .page = &page},
                   (int)verdict_exit_code(fleet.verdict, &fleet.gaps));
}

const Command fleet_command = {
    .name = "fleet",
    .operands = "INPUT...",
    .summary = "Find the hosts that differ from their peers or from a baseline",
    .details =
        "An INPUT is a file, a folder, or - for a stream of reports. The latest report of each\n"
        "host counts. The exit code is 1 if a host is worse, is missing or fails the policy.\n",
    .example = "clreport fleet today/ --baseline yesterday/ --also fleet.html",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .options = OPTION(ALSO) | OPTION(BASELINE) | OPTION(POLICY) | OPTION(FAIL_ON),
    .offer = {.document = true, .page = true, .except = "yaml"},
    .default_format = "text",
    .run = run,
};
