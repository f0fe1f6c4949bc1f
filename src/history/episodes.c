/* Makes episodes of the findings that were tracked on a host. */
#include "base/hash.h"
#include "history/internal.h"

/* All the times that one part had one finding. */
typedef struct {
    size_t first_end;
    bool is_flapping;
} Recurrence;

static Recurrence *recurrence_of(Arena *arena, Map *index, const TrackedFinding *tracked)
{
    const Finding *finding = tracked->finding;
    Key key = {{finding->rule, (uintptr_t)finding->property, hash_string(0, finding->item)},
               {finding->part->platform, finding->part->device, tracked->place}};
    return map_get_or_add(arena, index, key, sizeof(Recurrence));
}

static Map find_recurrences(Arena *arena, const TrackedFindings *all)
{
    Map index = {0};
    FOR_EACH (TrackedFinding *const, tracked, *all) {
        Recurrence *recurrence = recurrence_of(arena, &index, *tracked);
        if (recurrence->first_end == NEVER)
            recurrence->first_end = (*tracked)->ended;
        else if (recurrence->first_end < (*tracked)->began &&
                 finding_is_negative((*tracked)->finding))
            recurrence->is_flapping = true;
    }
    return index;
}

/* A device that is gone cannot show when its finding ends. Where other devices of the host have the
 * same finding, only theirs is kept. */
static void drop_unobserved(Arena *arena, TrackedFindings *all)
{
    Map observed = {0};
    FOR_EACH (TrackedFinding *const, tracked, *all)
        if ((*tracked)->lost_at == NEVER)
            map_mark(arena, &observed, pointer_key((*tracked)->finding));
    VECTOR_FILTER(TrackedFinding *const, tracked, *all,
                  (*tracked)->lost_at == NEVER ||
                      !map_get(&observed, pointer_key((*tracked)->finding)));
}

static Episode episode_of(const Host *host, TrackedFinding *tracked)
{
    bool ended_with_loss = tracked->ended == NEVER && tracked->lost_at != NEVER &&
                           finding_is_negative(tracked->finding);
    return (Episode){host,
                     tracked->finding,
                     tracked->context,
                     tracked->began,
                     ended_with_loss ? tracked->lost_at : tracked->ended,
                     .devices = 1,
                     .of_model = tracked->of_model,
                     .places = {&tracked->place, .count = tracked->place != NULL},
                     .ids = {&tracked->uuid, .count = tracked->uuid != NULL},
                     .is_lasting = tracked->is_lasting,
                     .ended_with_loss = ended_with_loss};
}

static int by_beginning(const void *left, const void *right)
{
    return ORDER_OF(((const Episode *)left)->began, ((const Episode *)right)->began);
}

Episodes track_host(Arena *arena, const Host *host, Policy *policy, int64_t since, Gaps *gaps)
{
    TrackedFindings all = track_findings(arena, host, policy, since, gaps);
    drop_unobserved(arena, &all);
    Map recurrences = find_recurrences(arena, &all);
    Episodes episodes = {0};
    FOR_EACH (TrackedFinding *const, tracked, all) {
        Episode *episode = VECTOR_PUSH(arena, episodes);
        *episode = episode_of(host, *tracked);
        episode->is_flapping = recurrence_of(arena, &recurrences, *tracked)->is_flapping;
    }
    VECTOR_SORT(episodes, by_beginning);
    return episodes;
}

const char *episode_describe_place(Arena *arena, const Episode *episode, const char *last_seen)
{
    enum { MAX_NAMED = 3 };
    const PreviousSlot *from = &episode->from;
    Text text = {0};
    if (episode->places.count)
        text_printf(&text, " at %s", strings_join(arena, &episode->places, MAX_NAMED));
    if (episode->ids.count == 1)
        text_printf(&text, ": %s", episode->ids.items[0]);
    if (from->host)
        text_printf(&text, ", last seen %s on %s%s%s", last_seen, from->host->name,
                    from->place ? " at " : "", str_or(from->place, ""));
    else if (episode->former_id)
        text_printf(&text, " in place of %s", episode->former_id);
    return text_finish(&text, arena);
}
