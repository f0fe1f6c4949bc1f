/* Groups of nearly equal numbers. */
#include "model/size_groups.h"

/* Past this many groups under one key, each further member gets a group of its own, which keeps the
 * time linear. */
enum { MAX_GROUPS_TRIED = 64 };

bool numbers_are_close(uint64_t a, uint64_t b, uint32_t percent)
{
    return MAX(a, b) - MIN(a, b) <= MAX(a, b) / 100 * percent;
}

bool sizes_nearly_equal(uint64_t a, uint64_t b)
{
    return numbers_are_close(a, b, 1);
}

static bool are_all_close(const uint64_t *sizes, const uint64_t *others, size_t count,
                          uint32_t percent)
{
    for (size_t i = 0; i < count; i++)
        if (!numbers_are_close(sizes[i], others[i], percent))
            return false;
    return true;
}

SizeGroup *size_group_for(Arena *arena, SizeGroups *groups, Key key, const uint64_t *sizes,
                          size_t count, uint32_t percent)
{
    uint64_t *tried = &key.numbers[COUNT_OF(key.numbers) - 1];
    for (SizeGroup *group; (group = map_get(&groups->by_key, key)); ++*tried)
        if (are_all_close(group->sizes, sizes, count, percent))
            return group;

    SizeGroup *group = ARENA_NEW(arena, SizeGroup);
    *group = (SizeGroup){groups->count++, arena_copy(arena, sizes, count * sizeof *sizes)};
    if (*tried < MAX_GROUPS_TRIED)
        map_put(arena, &groups->by_key, key, group);
    return group;
}
