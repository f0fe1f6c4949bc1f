/* Joins the findings of all hosts into events. */
#include "base/hash.h"
#include "history/internal.h"

/* finding_group treats close numbers as equal, so a small change is keyed by its exact values. */
static bool is_small_change(const Finding *finding)
{
    return finding->before && finding->after && finding->property->type == TYPE_NUMBER &&
           numbers_are_close(finding->before->number, finding->after->number,
                             property_closeness(finding->property));
}

/* Related names, such as a driver's devices, may differ by host, so only common ones are kept. */
static void keep_common(Strings *kept, const Strings *others)
{
    Arena scratch = {0};
    Map present = {0};
    for (size_t i = 0; kept->count && i < others->count; i++)
        map_mark(&scratch, &present, text_key(others->items[i]));
    VECTOR_FILTER(const char *, name, *kept, map_get(&present, text_key(*name)));
    arena_free(&scratch);
}

static Event *event_of(Events *events, const Episode *episode, EventStatus status)
{
    Arena *arena = events->arena;
    const Finding *finding = episode->finding;
    bool is_small = is_small_change(finding);
    Finding general = *finding;
    if (finding->cause.quotes_log)
        general.cause.text = NULL;
    Key key = {
        .numbers = {EVENT_STATUS_COUNT * finding_group(arena, &events->groups, &general) + status,
                    is_small ? finding->before->number : 0, is_small ? finding->after->number : 0}};
    if (events->keeps_hosts_apart)
        key.numbers[0] =
            hash_number(hash_number(key.numbers[0], (uintptr_t)episode->host), episode->began);
    Event *event = map_get_or_add(arena, &events->by_group, key, sizeof *event);
    if (event->episodes.count) {
        const Host *first = event->episodes.items[0].host;
        keep_common(&event->finding.related, &finding->related);
        finding_join_cause(&event->finding, finding, episode->host == first ? NULL : first->name);
        return event;
    }
    *event = (Event){finding_copy(arena, finding), status, .serial = events->list.count};
    event->finding.count = 1;
    return *VECTOR_PUSH(arena, events->list) = event;
}

/* The devices of a host share an episode if they have the finding over the same reports. */
static Episode *find_same_episode(Event *event, const Episode *episode)
{
    bool is_card_arrival = episode->former_id || episode->from.host;
    for (size_t i = event->episodes.count; i-- > 0 && !is_card_arrival;) {
        Episode *other = &event->episodes.items[i];
        if (other->host != episode->host || other->began != episode->began)
            break;
        if (other->ended == episode->ended && other->ended_with_loss == episode->ended_with_loss)
            return other;
    }
    return NULL;
}

void events_add(Events *events, const Episode *episode, EventStatus status)
{
    Arena *arena = events->arena;
    Event *event = event_of(events, episode, status);
    Episode *kept = find_same_episode(event, episode);
    if (!kept) {
        kept = VECTOR_PUSH(arena, event->episodes);
        *kept = *episode;
        kept->finding = NULL;
        kept->context = (HostChanges){0};
        kept->devices = 0;
        kept->places = kept->ids = (Strings){0};
        kept->former_id = arena_string(arena, episode->former_id);
        kept->from.place = arena_string(arena, episode->from.place);
    }
    kept->devices += episode->devices;
    FOR_EACH (const char *, place, episode->places)
        strings_add(arena, &kept->places, arena_string(arena, *place));
    FOR_EACH (const char *, id, episode->ids)
        strings_add(arena, &kept->ids, arena_string(arena, *id));
    FOR_EACH (const HostChange, change, episode->context)
        shared_changes_add(arena, &event->context, change, episode->host->name);
}

/* What a retired host was left with is no longer a problem, though it was never undone. */
EventStatus episode_status(const Episode *episode, const Policy *policy)
{
    if (!finding_is_unaccepted_problem(episode->finding) || !episode->is_lasting ||
        (episode->ended == NEVER && host_is_retired(policy, episode->host)))
        return EVENT_OTHER;
    return episode->is_flapping      ? EVENT_FLAPPING
           : episode->ended == NEVER ? EVENT_OPEN
                                     : EVENT_RESOLVED;
}

bool event_is_over(const Event *event)
{
    bool was_undone = false;
    FOR_EACH (const Episode, episode, event->episodes) {
        if (episode->ended == NEVER)
            return false;
        was_undone |= !episode->ended_with_loss;
    }
    return was_undone && event->status != EVENT_OTHER;
}

Strings event_hosts(Arena *arena, const Event *event)
{
    Strings hosts = {0};
    FOR_EACH (const Episode, episode, event->episodes) {
        strings_add(arena, &hosts, episode->host->name);
        if (episode->from.host)
            strings_add(arena, &hosts, episode->from.host->name);
    }
    strings_sort_unique(&hosts);
    return hosts;
}

Period event_period(const Event *event)
{
    Period period = {0};
    FOR_EACH (const Episode, episode, event->episodes)
        period_add(&period, episode_began(episode));
    return period;
}

static int64_t start_of(const Event *event)
{
    Period period = event_period(event);
    return period.dated ? period.first : (int64_t)event->episodes.items[0].began;
}

static int compare_events(const void *left, const void *right)
{
    const Event *a = *(Event *const *)left, *b = *(Event *const *)right;
    int64_t a_start = start_of(a), b_start = start_of(b);
    return FIRST_DIFFERENCE(
        ORDER_OF(a->status, b->status),
        ORDER_OF(a->finding.accepted_by != NULL, b->finding.accepted_by != NULL),
        ORDER_OF(severity_weight(b->finding.severity), severity_weight(a->finding.severity)),
        ORDER_OF(a_start, b_start), ORDER_OF(a->serial, b->serial));
}

void events_sort(Events *events)
{
    VECTOR_SORT(events->list, compare_events);
}
