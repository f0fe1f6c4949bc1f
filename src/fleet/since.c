/* Judges a host against its own past: which findings are new, open or resolved. */
#include "base/str.h"
#include "doctor/doctor.h"
#include "fleet/internal.h"
#include "os/clock.h"

Window window_of(Arena *arena, const ReportStore *store, const Hosts *hosts, FleetOptions options,
                 Policy *policy, Gaps *gaps)
{
    Window window = {options.since, .timing = report_interval_of(hosts, options.now)};
    HistoryQuery query = {.policy = policy};
    Episodes moves = find_moves(arena, &store->hosts, window.timing, &query, gaps);
    FOR_EACH (const Episode, move, moves) {
        Episodes *own = map_get_or_add(arena, &window.moves, pointer_key(move->host), sizeof *own);
        *VECTOR_PUSH(arena, *own) = *move;
    }
    find_arrivals(arena, &window, hosts, policy);
    return window;
}

bool window_lacks_host(const Window *window, const Host *host)
{
    return !is_since(host_latest(host), window->start) || host_is_silent(window->timing, host);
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
                         .should_have = episode->of_model,
                         .is_flapping = episode->is_flapping};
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

static bool is_of_drivers(const Finding *shortfall)
{
    return shortfall->rule == RULE_DRIVER_FAILED || shortfall->rule == RULE_DRIVERS_CLASH;
}

/* Whether the drivers no longer clash, or the one that failed works or was removed. */
static bool shows_repair(const Report *report, const Finding *shortfall)
{
    if (shortfall->rule == RULE_DRIVERS_CLASH)
        return report->together.was_tried && !drivers_clash(report);
    FOR_EACH (const Driver, driver, report->drivers)
        if (driver_is_unusable(driver) &&
            driver_family(driver->library) == driver_family(shortfall->item))
            return false;
    return true;
}

static size_t find_repair(const Episode *shortfall)
{
    Arena scratch = {0};
    const Records *records = &shortfall->host->records;
    size_t found = NEVER;
    for (size_t i = shortfall->began + 1; found == NEVER && i < records->count; i++) {
        if (records->items[i].contents != records->items[i - 1].contents &&
            shows_repair(record_unpack(&scratch, &records->items[i]), shortfall->finding))
            found = i;
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return found;
}

/* Whether a change in the host's own past makes up for what it lacked against its peers. */
static bool makes_up_for(const Finding *change, const Finding *shortfall, const Policy *policy)
{
    const Property *property = shortfall->property;
    const Part *lacking = shortfall->part;
    /* A model's name is that of its device, and then that of its board. */
    if (!property)
        return !is_of_drivers(shortfall) && change->rule == RULE_DEVICE_ADDED &&
               (!lacking->platform || str_equal(change->part->platform, lacking->platform)) &&
               (!lacking->device || str_starts(lacking->device, change->part->device));
    if (change->direction != DIRECTION_BETTER || change->property != property ||
        !str_equal(change->item, shortfall->item))
        return false;
    if (property->type != TYPE_NUMBER || !shortfall->before || !change->after)
        return true;
    Part device = {
        .platform = lacking->platform, .before = lacking->after, .after = lacking->after};
    return value_rank(property, change->after) >= value_rank(property, shortfall->before) ||
           is_tolerated(&policy->tolerances, &device, property, shortfall->before->number,
                        change->after->number);
}

/* What the host lacked against its peers: an episode for each device, since each ends by itself. */
static Episodes split_shortfalls(Arena *arena, const Arrival *arrival)
{
    Episodes episodes = {0};
    FOR_EACH (const HostFinding, own, arrival->shortfalls) {
        const Finding *finding = &own->finding;
        bool has_place_each = finding->places.count == finding->count;
        for (size_t i = 0; i < finding->count; i++)
            *VECTOR_PUSH(arena, episodes) = (Episode){
                arrival->host,
                finding,
                own->context,
                arrival->position,
                .devices = 1,
                .places = has_place_each ? (Strings){&finding->places.items[i], .count = 1}
                                         : finding->places,
                .is_lasting = true};
    }
    return episodes;
}

static bool have_one_place(const Episode *a, const Episode *b)
{
    return a->places.count == 1 && b->places.count == 1 &&
           str_equal(a->places.items[0], b->places.items[0]);
}

/* A missing card may be fitted in any slot, but a property belongs to the device in one place. */
static bool may_be_in_one_place(const Episode *shortfall, const Episode *change)
{
    return !shortfall->finding->property || shortfall->places.count != 1 ||
           change->places.count != 1 || have_one_place(shortfall, change);
}

/* Each change ends one shortfall, and is tried in its own place first. */
static void end_shortfalls(Arena *arena, Episodes *shortfalls, const Episodes *past,
                           const Policy *policy)
{
    static bool (*const passes[])(const Episode *, const Episode *) = {have_one_place,
                                                                       may_be_in_one_place};
    Map used = {0};
    for (size_t pass = 0; pass < COUNT_OF(passes); pass++)
        FOR_EACH (Episode, shortfall, *shortfalls)
            FOR_EACH (const Episode, change, *past)
                if (shortfall->ended == NEVER && change->began > shortfall->began &&
                    passes[pass](shortfall, change) &&
                    makes_up_for(change->finding, shortfall->finding, policy) &&
                    map_mark(arena, &used, pointer_key(change)))
                    shortfall->ended = change->began;
}

/* A device that is gone is a finding of its own, and cannot show what else it lacks. */
static bool is_of_lost_device(const Episode *shortfall, const Episodes *past)
{
    FOR_EACH (const Episode, loss, *past)
        if (loss->finding->rule == RULE_DEVICE_LOST && loss->ended == NEVER &&
            shortfall->finding->property && have_one_place(shortfall, loss))
            return true;
    return false;
}

/* What the first of two arrivals lacked is over with the second. */
static void add_arrivals(Assessment *assessment, const Window *window, const Episodes *past,
                         const Policy *policy)
{
    Arena *arena = assessment->arena;
    const Arrivals *arrivals = window_arrivals(window, assessment->host);
    const Arrival *last = &arrivals->items[arrivals->count - 1];
    FOR_EACH (const Arrival, arrival, *arrivals) {
        Episodes shortfalls = split_shortfalls(arena, arrival);
        FOR_EACH (Episode, shortfall, shortfalls)
            shortfall->ended = arrival != last                     ? last->position
                               : is_of_drivers(shortfall->finding) ? find_repair(shortfall)
                                                                   : NEVER;
        end_shortfalls(arena, &shortfalls, past, policy);
        FOR_EACH (const Episode, shortfall, shortfalls)
            if (!is_of_lost_device(shortfall, past))
                add_episode(assessment, shortfall, window->start);
    }
    FOR_EACH (HostFinding, own, assessment->findings)
        own->is_among_peers = true;
    if (last->gaps)
        gaps_add_all(arena, &assessment->gaps, last->gaps, NULL);
    if (last->gaps && last->position && last->gaps->of[GAP_NO_PEERS].is_present)
        gaps_add(arena, &assessment->gaps, GAP_NOTHING_COMPARED, NULL);
    assessment->is_new_host = arrivals->items->needs_peers && assessment->host->is_dated &&
                              is_since(assessment->host->records.items, window->start);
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

void judge_against_past(Assessment *assessment, const Window *window, Policy *policy)
{
    Arena *arena = assessment->arena;
    const Host *host = assessment->host;
    Gaps *gaps = &assessment->gaps;
    /* Only the gaps of the latest report still matter, and peers make up for an empty past. */
    Episodes past = track_host(arena, host, policy, host_latest(host)->seconds, gaps);
    gaps_remove(gaps, GAP_NOTHING_COMPARED);
    note_order_gaps(arena, host, gaps);
    if (host->is_dated)
        gaps_add_conflict(arena, gaps, host, "");

    add_arrivals(assessment, window, &past, policy);
    FOR_EACH (const Episode, episode, past) {
        const Finding *finding = episode->finding;
        bool is_reported_by_peers = episode->began == 0 && finding->driver &&
                                    find_of_driver(assessment, RULE_DRIVER_FAILED, finding->item);
        if (!is_reported_by_peers)
            add_episode(assessment, episode, window->start);
    }
    const Episodes *moves = map_get(&window->moves, pointer_key(host));
    for (size_t i = 0; moves && i < moves->count; i++)
        add_episode(assessment, &moves->items[i], window->start);
    assessment->earlier = record_unpack(arena, host->records.items);
}
