#include "fleet/likely_causes.h"

#include "base/hash.h"
#include "base/str.h"

HostChanges likely_causes_add(Arena *arena, LikelyCauses *causes, const char *host,
                              HostChanges changes)
{
    HostChanges copies = {0};
    FOR_EACH (const HostChange, change, changes) {
        uint64_t key =
            hash_string(hash_string(hash_string(0, change->name), change->before), change->after);
        LikelyCause *cause = map_get_or_add(arena, &causes->by_change, key, sizeof *cause);
        if (cause->hosts.count == 0) {
            cause->change =
                (HostChange){arena_string(arena, change->name), arena_string(arena, change->before),
                             arena_string(arena, change->after)};
            *VECTOR_PUSH(arena, causes->all) = cause;
        }
        strings_add(arena, &cause->hosts, host);
        *VECTOR_PUSH(arena, copies) = cause->change;
    }
    return copies;
}

static int widest_cause_first(const void *left, const void *right)
{
    const LikelyCause *a = *(const LikelyCause *const *)left,
                      *b = *(const LikelyCause *const *)right;
    int keys[] = {ORDER_OF(b->hosts.count, a->hosts.count),
                  str_compare(a->change.name, b->change.name),
                  str_compare(a->change.before, b->change.before)};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i])
            return keys[i];
    return str_compare(a->change.after, b->change.after);
}

void likely_causes_sort(LikelyCauses *causes)
{
    VECTOR_SORT(causes->all, widest_cause_first);
}
