/* Finds each host's earlier report. */
#include <string.h>

#include "fleet/internal.h"

typedef struct {
    const Host *host;
    size_t count;
} NameCount;

/* The last `parts` names in the path. */
static const char *path_ending(const char *path, size_t parts)
{
    const char *start = path + strlen(path);
    while (start > path && (*--start != '/' || --parts))
        continue;
    return start;
}

static Map index_by_ending(Arena *arena, const ReportStore *store, size_t parts)
{
    Map index = {0};
    for (size_t i = 0; i < store->hosts.count; i++) {
        const Host *host = store->hosts.items[i];
        if (host->stem) {
            NameCount *same_name = map_get_or_add(
                arena, &index, text_key(path_ending(host->stem, parts)), sizeof *same_name);
            *same_name = (NameCount){host, same_name->count + 1};
        }
    }
    return index;
}

const Host *host_pairs_earlier(const HostPairs *pairs, const Host *host)
{
    return map_get(&pairs->earlier, text_key(host->name));
}

static void add_pair(Arena *arena, HostPairs *pairs, const Host *host, const Host *earlier)
{
    map_put(arena, &pairs->earlier, text_key(host->name), earlier);
}

static void pair_by_file(Arena *arena, const ReportStore *fleet, const ReportStore *baseline,
                         HostPairs *pairs, Map *taken, size_t parts)
{
    Map now = index_by_ending(arena, fleet, parts), then = index_by_ending(arena, baseline, parts);
    for (size_t i = 0; i < fleet->hosts.count; i++) {
        const Host *host = fleet->hosts.items[i];
        if (host_pairs_earlier(pairs, host) || !host->stem)
            continue;
        Key key = text_key(path_ending(host->stem, parts));
        const NameCount *here = map_get(&now, key), *there = map_get(&then, key);
        if (there && here->count == 1 && there->count == 1 &&
            !(host->is_named && there->host->is_named) &&
            map_mark(arena, taken, text_key(there->host->name)))
            add_pair(arena, pairs, host, there->host);
    }
}

HostPairs pair_hosts(Arena *arena, const ReportStore *fleet, const ReportStore *baseline,
                     bool is_golden)
{
    enum { MAX_PATH_PARTS = 4 };
    HostPairs pairs = {0};

    Map taken = {0};
    for (size_t i = 0; i < fleet->hosts.count; i++) {
        const char *name = (is_golden ? baseline->hosts.items[0] : fleet->hosts.items[i])->name;
        const Host *earlier = store_find(baseline, name);
        if (earlier) {
            add_pair(arena, &pairs, fleet->hosts.items[i], earlier);
            map_mark(arena, &taken, text_key(name));
        }
    }
    for (size_t parts = MAX_PATH_PARTS; parts && taken.count < baseline->hosts.count; parts--)
        pair_by_file(arena, fleet, baseline, &pairs, &taken, parts);
    for (size_t i = 0; i < baseline->hosts.count; i++)
        if (!map_get(&taken, text_key(baseline->hosts.items[i]->name)))
            strings_add(arena, &pairs.missing, baseline->hosts.items[i]->name);
    return pairs;
}
