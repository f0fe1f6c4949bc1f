/* Joins the findings of all hosts into events. */
#include "base/hash.h"
#include "history/internal.h"

const char *const event_status_names[EVENT_STATUS_COUNT] = {
    [EVENT_OPEN] = "standing",
    [EVENT_FLAPPING] = "flapping",
    [EVENT_RESOLVED] = "over",
    [EVENT_OTHER] = "other",
};

/* What went with a finding on one host, such as a driver's devices, may not have on the next. */
static void keep_common(Strings *kept, const Strings *others)
{
    Arena scratch = {0};
    Map present = {0};
    size_t count = 0;
    for (size_t i = 0; kept->count && i < others->count; i++)
        map_mark(&scratch, &present, text_key(others->items[i]));
    for (size_t i = 0; i < kept->count; i++)
        if (map_get(&present, text_key(kept->items[i])))
            kept->items[count++] = kept->items[i];
    kept->count = count;
    arena_free(&scratch);
}

/* Groups take close numbers as equal, so they cannot tell one small step from another. */
static bool is_small_step(const Finding *finding)
{
    return finding->before && finding->after && finding->property->type == TYPE_NUMBER &&
           numbers_are_close(finding->before->number, finding->after->number,
                             property_closeness(finding->property));
}

Event *events_find(Events *events, const Finding *finding, bool flaps)
{
    Arena *arena = events->arena;
    uint64_t key = hash_number(finding_group(arena, &events->groups, finding), flaps);
    if (is_small_step(finding))
        key = hash_string(key, finding->message);
    Event *event = map_get(&events->by_group, number_key(key));
    if (event) {
        keep_common(&event->finding.related, &finding->related);
        return event;
    }
    event = map_get_or_add(arena, &events->by_group, number_key(key), sizeof *event);
    *event = (Event){
        .finding = finding_copy(arena, finding), .flaps = flaps, .serial = events->list.count};
    event->finding.count = 1;
    *VECTOR_PUSH(arena, events->list) = event;
    return event;
}

static void add_circumstance(Arena *arena, Event *event, const HostChange *change, const char *host)
{
    Key key = {.texts = {change->name, change->before, change->after}};
    Circumstance *same =
        VECTOR_GET_OR_ADD(arena, event->circumstances, &event->circumstance_positions, key);
    if (same->hosts.count == 0) {
        same->change =
            (HostChange){arena_string(arena, change->name), arena_string(arena, change->before),
                         arena_string(arena, change->after)};
    }
    if (same->hosts.count == 0 || same->hosts.items[same->hosts.count - 1] != host)
        strings_add(arena, &same->hosts, host);
}

static bool tells_of_one_card(const Episode *episode)
{
    return episode->former_id || episode->from.host;
}

/* The devices of a host that go through the same share an episode. */
static Episode *find_fellow(Event *event, const Episode *episode)
{
    for (size_t i = event->episodes.count; i-- > 0 && !tells_of_one_card(episode);) {
        Episode *other = &event->episodes.items[i];
        if (other->host != episode->host || other->began != episode->began)
            break;
        if (other->ended == episode->ended)
            return other;
    }
    return NULL;
}

static void add_copies(Arena *arena, Strings *to, const Strings *from)
{
    for (size_t i = 0; i < from->count; i++)
        strings_add(arena, to, arena_string(arena, from->items[i]));
}

void event_add_episode(Arena *arena, Event *event, const Episode *episode,
                       const HostChanges *changes)
{
    Episode *kept = find_fellow(event, episode);
    if (!kept) {
        kept = VECTOR_PUSH(arena, event->episodes);
        *kept = *episode;
        kept->places = kept->ids = (Strings){0};
        kept->former_id = arena_string(arena, episode->former_id);
        kept->from.place = arena_string(arena, episode->from.place);
    }
    add_copies(arena, &kept->places, &episode->places);
    add_copies(arena, &kept->ids, &episode->ids);
    FOR_EACH (const HostChange, change, *changes)
        add_circumstance(arena, event, change, episode->host->name);
}

bool finding_is_negative(const Finding *finding)
{
    return !severity_exceeds(SEVERITY_WARNING, finding->severity) ||
           !severity_exceeds(SEVERITY_WARNING, rule_severity(finding->rule));
}

bool finding_is_unaccepted_problem(const Finding *finding)
{
    return !finding->accepted_because && !severity_exceeds(SEVERITY_WARNING, finding->severity);
}

bool finding_is_driver_update(const Finding *finding)
{
    return finding->property == &property_table[DEVICE_driver_version];
}

EventStatus event_status(const Event *event)
{
    if (!finding_is_unaccepted_problem(&event->finding) || !event->episodes.items[0].lasts)
        return EVENT_OTHER;
    if (event->flaps)
        return EVENT_FLAPPING;
    FOR_EACH (const Episode, episode, event->episodes)
        if (episode->ended == NEVER)
            return EVENT_OPEN;
    return EVENT_RESOLVED;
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

Dates event_dates(const Event *event)
{
    Dates dates = {0};
    FOR_EACH (const Episode, episode, event->episodes)
        dates_add(&dates, episode_began(episode));
    return dates;
}

static int64_t start_of(const Event *event)
{
    const Record *first = event_dates(event).first;
    return first ? first->seconds : (int64_t)event->episodes.items[0].began;
}

static int compare_events(const void *left, const void *right)
{
    const Event *a = *(Event *const *)left, *b = *(Event *const *)right;
    int64_t keys[][2] = {
        {event_status(a), event_status(b)},
        {a->finding.accepted_because != NULL, b->finding.accepted_because != NULL},
        {severity_weight(b->finding.severity), severity_weight(a->finding.severity)},
        {start_of(a), start_of(b)},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return ORDER_OF(keys[i][0], keys[i][1]);
    return ORDER_OF(a->serial, b->serial);
}

void events_sort(Events *events)
{
    VECTOR_SORT(events->list, compare_events);
}

const Record *episode_began(const Episode *episode)
{
    return &episode->host->records.items[episode->began];
}

const Record *episode_ended(const Episode *episode)
{
    return episode->ended == NEVER ? NULL : &episode->host->records.items[episode->ended];
}
