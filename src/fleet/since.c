/* Judges a host against its own past: which findings are new, open or resolved. */
#include "base/str.h"
#include "fleet/internal.h"
#include "os/clock.h"

/* The time by which the hosts that were there from the start had all reported once. */
static int64_t end_of_first_round(const Hosts *hosts, ReportInterval timing)
{
    int64_t first = INT64_MAX - timing.interval;
    FOR_EACH (const Host *const, host, *hosts)
        if ((*host)->is_dated && !host_is_silent(timing, *host))
            first = MIN(first, (*host)->records.items[0].seconds);
    return first + timing.interval / 2;
}

Window window_of(Arena *arena, const ReportStore *store, const Hosts *hosts, FleetOptions options,
                 Policy *policy, Gaps *gaps)
{
    Window window = {options.since, .timing = report_interval_of(hosts, options.now)};
    HistoryQuery query = {policy, .since = options.since, .now = options.now};
    Episodes moves = find_moves(arena, &store->hosts, window.timing, &query, gaps);
    FOR_EACH (const Episode, move, moves) {
        Episodes *own = map_get_or_add(arena, &window.moves, pointer_key(move->host), sizeof *own);
        *VECTOR_PUSH(arena, *own) = *move;
    }
    window.first_round_end = end_of_first_round(hosts, window.timing);
    return window;
}

bool window_lacks_host(const Window *window, const Host *host)
{
    return !is_since(host_latest(host), window->start) || host_is_silent(window->timing, host);
}

/* The first report with a device, or else the first of all. */
static size_t find_first_device(const Host *host, const Policy *policy, bool *starts_incomplete)
{
    Arena scratch = {0};
    const Record *records = host->records.items;
    size_t position = 0;
    for (; position < host->records.count; position++) {
        if (position && records[position].contents == records[position - 1].contents)
            continue;
        arena_reset(&scratch);
        const Report *report = record_unpack(&scratch, &records[position]);
        if (policy_covers_a_device(policy, report))
            break;
        *starts_incomplete |= position == 0 && report_is_incomplete(report);
    }
    arena_free(&scratch);
    return position % host->records.count;
}

/* The reports of a host that have no past to be judged by: its first, and its first with a device.
 * A host that was there from the start needs neither, since its first report is its past. */
typedef struct {
    size_t positions[2], count;
} Arrival;

static Arrival arrival_of(const Window *window, const Host *host, const Policy *policy)
{
    const Record *first = host->records.items;
    bool starts_incomplete = false;
    size_t first_device = find_first_device(host, policy, &starts_incomplete);
    bool came_later = host->is_dated && first->seconds > window->first_round_end;
    if (first_device)
        return (Arrival){{0, first_device}, 2};
    return (Arrival){.count = came_later || starts_incomplete || host->records.count == 1};
}

Hosts hosts_on_arrival(Arena *arena, const Window *window, const Hosts *hosts, const Policy *policy)
{
    Hosts peers = {0};
    FOR_EACH (const Host *const, host, *hosts) {
        Arrival arrival = arrival_of(window, *host, policy);
        if (arrival.count == 0)
            *VECTOR_PUSH(arena, peers) = *host;
        for (size_t i = 0; i < arrival.count; i++) {
            Host *then = arena_copy(arena, *host, sizeof *then);
            then->records.count = arrival.positions[i] + 1;
            *VECTOR_PUSH(arena, peers) = then;
        }
    }
    return peers;
}

static int64_t time_of(const Record *record)
{
    return record && record->is_dated ? record->seconds : NO_TIME;
}

/* A finding fails from the day after its acceptance expires, so it is new on that day. */
static bool has_expired_since(const Finding *finding, int64_t start)
{
    const Acceptance *acceptance = finding->refusal.acceptance;
    int64_t last_day;
    return acceptance && acceptance->has_expired &&
           timestamp_parse_date(acceptance->expires, &last_day) &&
           last_day + SECONDS_PER_DAY >= start;
}

/* STATUS_NONE for what is neither a problem nor recent. */
static Status status_of(const Episode *episode, int64_t start)
{
    const Record *end = episode_ended(episode);
    bool is_problem = episode->is_lasting && finding_is_negative(episode->finding);
    if (end)
        return is_problem && is_since(end, start) && !episode->ended_with_loss ? STATUS_RESOLVED
                                                                               : STATUS_NONE;
    if (is_since(episode_began(episode), start))
        return STATUS_NEW;
    if (!is_problem)
        return STATUS_NONE;
    return has_expired_since(episode->finding, start) ? STATUS_NEW : STATUS_OPEN;
}

/* A change to the host is shown as the likely cause of other findings, and is none itself. */
static void add_episode(Assessment *assessment, const Episode *episode, int64_t start)
{
    Arena *arena = assessment->arena;
    Status status = status_of(episode, start);
    if (status == STATUS_NONE || episode->finding->message == MESSAGE_HOST_CHANGED)
        return;
    HostFinding *own = VECTOR_PUSH(arena, assessment->findings);
    *own = (HostFinding){*episode->finding,
                         episode->context,
                         status,
                         time_of(episode_began(episode)),
                         time_of(episode_ended(episode)),
                         .should_have = episode->of_model};
    own->finding.count = episode->devices;
    own->finding.places = episode->places;
    if (episode->of_model) {
        Part *part = part_new(arena, *own->finding.part);
        part->uuid = episode->ids.count ? episode->ids.items[0] : NULL;
        own->finding.part = part;
    }
    const PreviousSlot *from = &episode->from;
    if (from->host || episode->former_id)
        own->place = episode_describe_place(
            arena, episode,
            from->host
                ? describe_time(arena, from->host->records.items[from->position].seconds, TO_DAY)
                : NULL);
}

/* Whether a change in the host's own past makes up for what it lacked against its peers. */
static bool makes_up_for(const Finding *change, const Finding *shortfall, const Policy *policy)
{
    const Property *property = shortfall->property;
    if (!property)
        return shortfall->part->device || !shortfall->driver
                   ? change->rule == RULE_DEVICE_ADDED &&
                         (!shortfall->part->platform ||
                          str_equal(change->part->platform, shortfall->part->platform))
                   : change->rule == RULE_DRIVER_RECOVERED &&
                         str_equal(change->item, shortfall->item);
    if (change->direction != DIRECTION_BETTER || change->property != property ||
        !str_equal(change->item, shortfall->item))
        return false;
    if (property->type != TYPE_NUMBER || !shortfall->before || !change->after)
        return true;
    AnswerPair sides = {shortfall->part->before, shortfall->part->after};
    return value_rank(property, change->after) >= value_rank(property, shortfall->before) ||
           is_tolerated(&policy->tolerances, sides, property, shortfall->before->number,
                        change->after->number);
}

/* `shortfall` is what the host lacked against its peers when it arrived. Each later change that
 * makes up for it ends it on one device. */
static void add_shortfall(Assessment *assessment, Episode shortfall, const Episodes *past,
                          const Policy *policy, int64_t start)
{
    FOR_EACH (const Episode, change, *past) {
        if (shortfall.ended != NEVER || shortfall.devices == 0 ||
            change->began <= shortfall.began ||
            !makes_up_for(change->finding, shortfall.finding, policy))
            continue;
        Episode mended = shortfall;
        mended.ended = change->began;
        mended.devices = 1;
        add_episode(assessment, &mended, start);
        shortfall.devices--;
    }
    if (shortfall.devices)
        add_episode(assessment, &shortfall, start);
}

/* What the first of two reports lacked is over when the second is made. */
static void judge_arrival(Assessment *assessment, Peers *peers, Arrival arrival, size_t step,
                          const Episodes *past, int64_t start)
{
    const Host *host = assessment->host;
    size_t position = arrival.positions[step];
    const Record *record = &host->records.items[position];
    bool is_last = step + 1 == arrival.count;
    Assessment then = {assessment->arena, host, .report = record_unpack(assessment->arena, record)};
    judge_against_peers(&then, peers);
    if (is_last && is_since(record, start)) {
        gaps_add_all(assessment->arena, &assessment->gaps, &then.gaps, NULL);
        if (step > 0 && then.gaps.of[GAP_NO_PEERS].is_present)
            gaps_add(assessment->arena, &assessment->gaps, GAP_NOTHING_COMPARED, NULL);
    }
    FOR_EACH (const HostFinding, own, then.findings)
        add_shortfall(assessment,
                      (Episode){host, &own->finding, own->context, position,
                                is_last ? NEVER : arrival.positions[step + 1],
                                .devices = own->finding.count, .places = own->finding.places,
                                .is_lasting = true},
                      past, peers->policy, start);
}

static const HostFinding *find_of_driver(const Assessment *assessment, Rule rule,
                                         const char *library)
{
    FOR_EACH (const HostFinding, own, assessment->findings)
        if (own->finding.rule == rule && str_equal(own->finding.item, library))
            return own;
    return NULL;
}

bool has_only_known_failures(const Assessment *assessment)
{
    Map known = {0};
    FOR_EACH (const HostFinding, own, assessment->findings)
        if (own->status == STATUS_OPEN && own->finding.driver)
            map_mark(assessment->arena, &known, text_key(own->finding.item));
    FOR_EACH (const Driver, driver, assessment->report->drivers)
        if (driver_aborted(driver) && !map_get(&known, text_key(driver->library)))
            return false;
    return assessment->report->incomplete.count == 0;
}

void judge_against_past(Assessment *assessment, Peers *peers, const Window *window)
{
    Arena *arena = assessment->arena;
    const Host *host = assessment->host;
    Gaps *gaps = &assessment->gaps;
    /* Only the gaps of the latest report still matter. Where the past is of no use, the peers are.
     */
    Episodes past = track_host(arena, host, peers->policy, host_latest(host)->seconds, gaps);
    gaps->of[GAP_NOTHING_COMPARED].is_present = false;
    note_order_gaps(arena, host, gaps);
    if (host->is_dated)
        gaps_add_conflict(arena, gaps, host, "");

    Arrival arrival = arrival_of(window, host, peers->policy);
    for (size_t step = 0; step < arrival.count; step++)
        judge_arrival(assessment, peers, arrival, step, &past, window->start);
    FOR_EACH (HostFinding, own, assessment->findings)
        own->is_among_peers = true;
    FOR_EACH (const Episode, episode, past) {
        const Finding *finding = episode->finding;
        bool is_told_by_peers = episode->began == 0 && finding->driver &&
                                find_of_driver(assessment, RULE_DRIVER_FAILED, finding->item);
        if (!is_told_by_peers)
            add_episode(assessment, episode, window->start);
    }
    const Episodes *moves = map_get(&window->moves, pointer_key(host));
    for (size_t i = 0; moves && i < moves->count; i++)
        add_episode(assessment, &moves->items[i], window->start);
    assessment->earlier = record_unpack(arena, host->records.items);
    assessment->is_new_host =
        arrival.count && host->is_dated && is_since(host->records.items, window->start);
}
