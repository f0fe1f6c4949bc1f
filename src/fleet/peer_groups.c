#include "fleet/peer_groups.h"

#include "base/hash.h"

PeerGroups group_by_label(Arena *arena, const Hosts *hosts, const char *label, Gaps *gaps)
{
    PeerGroups groups = {0};
    Map by_value = {0};
    Arena scratch = {0};
    for (size_t i = 0; i < hosts->count; i++) {
        const char *value = report_label(host_unpack(&scratch, hosts->items[i]), label);
        PeerGroup *group = map_get_or_add(arena, &by_value, hash_string(0, value), sizeof *group);
        if (!group->title) {
            group->title = value ? arena_printf(arena, "%s=%s", label, value)
                                 : arena_printf(arena, "no %s", label);
            *VECTOR_PUSH(arena, groups) = group;
        }
        *VECTOR_PUSH(arena, group->hosts) = hosts->items[i];
        group->are_alike = value != NULL;
        if (!value)
            gaps_add_of_host(arena, gaps, GAP_LABEL_MISSING, hosts->items[i]->name);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    if (gaps->of[GAP_LABEL_MISSING].hosts.count == hosts->count)
        gaps_add(arena, gaps, GAP_LABEL_FITS_NOTHING, label);
    return groups;
}
