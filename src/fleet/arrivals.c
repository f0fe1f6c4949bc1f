/* Judges the reports that have no past to be judged by, such as the first of a new host. Their
 * peers are the hosts as they were at that time, so that no later night changes the result. */
#include "doctor/doctor.h"
#include "fleet/internal.h"

enum {
    MAX_GROWTH = 4, /* a round that adds more hosts than this for each old one starts the fleet */
    OLD_VOTES_PER_NEW = 2, /* old hosts vote again until they have this many for each new one */
    MAX_VOTES = OLD_VOTES_PER_NEW * MAX_GROWTH, /* of one old host */
    MAX_SILENT_ROUNDS = 7, /* a host that has been silent for longer is no peer */
};

/* The time of every report of a host that has an undated one. */
#define LAST_ROUND INT64_MAX

typedef VECTOR(Arrival *) ArrivalRefs;

enum { NO_MODEL = 0 };

static Key first_model(Arena *scratch, const Host *host, const Policy *policy)
{
    arena_reset(scratch);
    Listings listings = policy_listings(scratch, policy, host_unpack(scratch, host), NULL);
    return number_key(listings.count ? listing_model_key(listings.items) : NO_MODEL);
}

/* Votes are counted within a model, and a new host without a device may be meant to have any. */
Hosts peers_of_new_hosts(Arena *arena, const Hosts *old_hosts, const Hosts *new_hosts,
                         const Policy *policy)
{
    Arena scratch = {0};
    Tally old_counts = {0}, new_counts = {0};
    Key *models = ARENA_ARRAY(arena, Key, old_hosts->count);
    FOR_EACH (const Host *const, host, *new_hosts)
        tally_add(arena, &new_counts, first_model(&scratch, *host, policy), 1);
    for (size_t i = 0; i < old_hosts->count; i++) {
        models[i] = first_model(&scratch, old_hosts->items[i], policy);
        tally_add(arena, &old_counts, models[i], 1);
    }
    arena_free(&scratch);

    Hosts peers = *new_hosts;
    VECTOR_CLONE(arena, peers);
    size_t without_device = tally_of(&new_counts, number_key(NO_MODEL));
    for (size_t votes = 0; votes < MAX_VOTES; votes++)
        for (size_t i = 0; i < old_hosts->count; i++) {
            size_t against = MAX(tally_of(&new_counts, models[i]), without_device);
            if (votes == 0 ||
                votes * tally_of(&old_counts, models[i]) < OLD_VOTES_PER_NEW * against)
                *VECTOR_PUSH(arena, peers) = old_hosts->items[i];
        }
    return peers;
}

/* Whether the report is no healthy state to compare later ones with. */
static bool shows_fault(Arena *scratch, const Report *report)
{
    Findings unlisted = {0};
    find_cards_not_offered(scratch, &unlisted, report);
    return report_is_incomplete(report) || findings_count(&unlisted).of[SEVERITY_REGRESSION];
}

/* The position of the first report with a device, or 0 if there is none. */
static size_t find_first_device(Arena *scratch, const Host *host, const Policy *policy)
{
    const Record *records = host->records.items;
    for (size_t position = 0; position < host->records.count; position++) {
        if (position && records[position].contents == records[position - 1].contents)
            continue;
        arena_reset(scratch);
        if (policy_covers_a_device(policy, record_unpack(scratch, &records[position])))
            return position;
    }
    return 0;
}

static Arrivals arrivals_of(Arena *arena, const Host *host, const Policy *policy)
{
    Arena scratch = {0};
    Arrivals arrivals = {0};
    size_t first_device = find_first_device(&scratch, host, policy);
    bool needs_peers = first_device || host->records.count == 1 ||
                       shows_fault(&scratch, record_unpack(&scratch, host->records.items));
    *VECTOR_PUSH(arena, arrivals) = (Arrival){host, 0, .needs_peers = needs_peers};
    if (first_device)
        *VECTOR_PUSH(arena, arrivals) = (Arrival){host, first_device, .needs_peers = true};
    arena_free(&scratch);
    return arrivals;
}

static int64_t arrival_time(const Arrival *arrival)
{
    const Host *host = arrival->host;
    return host->is_dated ? host->records.items[arrival->position].seconds : LAST_ROUND;
}

static int earliest_first(const void *left, const void *right)
{
    return ORDER_OF(arrival_time(*(Arrival *const *)left), arrival_time(*(Arrival *const *)right));
}

static ArrivalRefs arrivals_in_order(Arena *arena, const Window *window, const Hosts *hosts)
{
    ArrivalRefs all = {0};
    FOR_EACH (const Host *const, host, *hosts)
        FOR_EACH (Arrival, arrival, *window_arrivals(window, *host))
            *VECTOR_PUSH(arena, all) = arrival;
    VECTOR_SORT(all, earliest_first);
    return all;
}

/* Hosts may report at any hour, but one that is a little early belongs to the next round. */
static int64_t round_length(const Window *window)
{
    return MAX(window->timing.interval / 10 * 9, (int64_t)ROUND_SECONDS);
}

/* The host with only its first reports. */
static const Host *host_until(Arena *arena, const Host *host, size_t count)
{
    Host *then = arena_copy(arena, host, sizeof *then);
    then->records.count = count;
    return then;
}

/* How many of its reports a dated host had when it was a peer for the round; 0 if it was none. It
 * votes as it was in the round before, so that the order of one night's reports does not matter.
 * After a long silence, its report in this round will do. */
static size_t count_reports_as_peer(const Host *host, int64_t round, int64_t length)
{
    const Record *records = host->records.items;
    size_t count = 0;
    if (records->seconds >= round)
        return 0;
    while (count < host->records.count && records[count].seconds < round - length)
        count++;
    if (count && round - records[count - 1].seconds <= MAX_SILENT_ROUNDS * length)
        return count;
    return count < host->records.count && records[count].seconds <= round + length ? count + 1 : 0;
}

/* The hosts that had reported before the round, as they were then. An undated report may be of any
 * time, so its host is there in every round but its own. */
static Hosts hosts_before(Arena *arena, const Window *window, const Hosts *hosts, int64_t round)
{
    Hosts old_hosts = {0};
    FOR_EACH (const Host *const, each, *hosts) {
        const Host *host = *each;
        size_t count = 0;
        if (host->is_dated && round != LAST_ROUND)
            count = count_reports_as_peer(host, round, round_length(window));
        else if (host->is_dated || round != LAST_ROUND)
            count = host->records.count;
        if (count)
            *VECTOR_PUSH(arena, old_hosts) = host_until(arena, host, count);
    }
    return old_hosts;
}

/* Removes the arrivals of the earliest round from `all`, and returns them. */
static ArrivalRefs take_round(ArrivalRefs *all)
{
    ArrivalRefs round = {all->items, .count = 0};
    while (round.count < all->count && all->items[round.count]->round == all->items[0]->round)
        round.count++;
    *all = (ArrivalRefs){all->items + round.count, .count = all->count - round.count};
    return round;
}

/* Where no host has reported twice, all dated reports are of one round. */
static void assign_rounds(const Window *window, const ArrivalRefs *all)
{
    int64_t round = LAST_ROUND;
    FOR_EACH (Arrival *const, arrival, *all) {
        int64_t time = arrival_time(*arrival);
        if (round == LAST_ROUND || time == LAST_ROUND ||
            (window->timing.interval && time - round > round_length(window)))
            round = time;
        (*arrival)->round = round;
    }
}

void find_arrivals(Arena *arena, Window *window, const Hosts *hosts, const Policy *policy)
{
    FOR_EACH (const Host *const, host, *hosts) {
        Arrivals own = arrivals_of(arena, *host, policy);
        map_put(arena, &window->arrivals, pointer_key(*host), arena_copy(arena, &own, sizeof own));
    }
    Arena scratch = {0};
    ArrivalRefs all = arrivals_in_order(arena, window, hosts);
    assign_rounds(window, &all);
    /* The hosts that start a fleet have their first reports for a past. Later ones need peers. */
    while (all.count && all.items[0]->round != LAST_ROUND) {
        ArrivalRefs round = take_round(&all);
        size_t old_hosts = hosts_before(&scratch, window, hosts, round.items[0]->round).count;
        FOR_EACH (Arrival *const, arrival, round)
            (*arrival)->needs_peers |= round.count <= MAX_GROWTH * old_hosts;
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

Arrivals *window_arrivals(const Window *window, const Host *host)
{
    return map_get(&window->arrivals, pointer_key(host));
}

/* The result outlives the report and the census. It keeps the answers that choose a tolerance. */
static HostFinding shortfall_copy(Arena *arena, const HostFinding *own)
{
    HostFinding copy = {.finding = finding_copy(arena, &own->finding)};
    const Answers *answers = own->finding.part->after;
    Part *part = part_new(arena, *copy.finding.part);
    part->after = answers ? arena_copy(arena, answers, sizeof *answers) : NULL;
    copy.finding.part = part;
    FOR_EACH (const HostChange, change, own->context)
        *VECTOR_PUSH(arena, copy.context) = host_change_copy(arena, change);
    return copy;
}

static void judge_arrival(Arena *arena, Arrival *arrival, Peers *peers, int64_t start)
{
    Arena scratch = {0};
    const Host *host = arrival->host;
    const Record *record = &host->records.items[arrival->position];
    Assessment then = {&scratch, host, .report = record_unpack(&scratch, record)};
    peers->policy->host = host_latest(host)->name;
    judge_against_peers(&then, peers);
    peers->policy->host = NULL;
    FOR_EACH (const HostFinding, own, then.findings)
        *VECTOR_PUSH(arena, arrival->shortfalls) = shortfall_copy(arena, own);
    if (is_since(record, start)) {
        arrival->gaps = ARENA_NEW(arena, Gaps);
        gaps_add_all(arena, arrival->gaps, &then.gaps, NULL);
    }
    arena_free(&scratch);
}

static Peers peers_of_round(Arena *arena, const Window *window, const Peers *group,
                            const ArrivalRefs *round)
{
    Hosts old_hosts = hosts_before(arena, window, &group->hosts, round->items[0]->round),
          new_hosts = {0};
    FOR_EACH (Arrival *const, arrival, *round)
        *VECTOR_PUSH(arena, new_hosts) =
            host_until(arena, (*arrival)->host, (*arrival)->position + 1);
    return (Peers){arena, group->policy,
                   peers_of_new_hosts(arena, &old_hosts, &new_hosts, group->policy),
                   group->is_homogeneous, .is_for_new_hosts = true};
}

void judge_arrivals(const Window *window, const Peers *group)
{
    Arena scratch = {0};
    ArrivalRefs all = arrivals_in_order(group->arena, window, &group->hosts);
    while (all.count) {
        ArrivalRefs round = take_round(&all);
        Peers peers = {0};
        FOR_EACH (Arrival *const, arrival, round) {
            if (!(*arrival)->needs_peers)
                continue;
            if (!peers.arena)
                peers = peers_of_round(&scratch, window, group, &round);
            judge_arrival(group->arena, *arrival, &peers, window->start);
        }
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}
