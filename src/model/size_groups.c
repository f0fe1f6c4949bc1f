#include "model/size_groups.h"

/* Past this many groups under one key, each newcomer stays alone, which keeps the time linear. */
enum { MOST_GROUPS_TRIED = 64 };

bool sizes_nearly_equal(uint64_t a, uint64_t b)
{
    return LARGER(a, b) - SMALLER(a, b) <= LARGER(a, b) / 100;
}

static bool are_all_close(const uint64_t *sizes, const uint64_t *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!sizes_nearly_equal(sizes[i], others[i]))
            return false;
    return true;
}

SizeGroup *size_group_for(Arena *arena, SizeGroups *groups, uint64_t key, const uint64_t *sizes,
                          size_t count)
{
    uint64_t tried = 0;
    for (SizeGroup *group; (group = map_get(&groups->by_key, key + tried)); tried++)
        if (are_all_close(group->sizes, sizes, count))
            return group;
    SizeGroup *group = ARENA_NEW(arena, SizeGroup);
    *group = (SizeGroup){groups->count++, arena_copy(arena, sizes, count * sizeof *sizes)};
    if (tried < MOST_GROUPS_TRIED)
        map_put(arena, &groups->by_key, key + tried, group);
    return group;
}
