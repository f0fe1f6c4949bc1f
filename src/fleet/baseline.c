/* Finds each host's earlier report. */
#include <string.h>

#include "fleet/internal.h"

typedef struct {
    const Host *host;
    size_t count;
} PathMatch;

/* The last `parts` names in the path. */
static const char *path_suffix(const char *path, size_t parts)
{
    const char *start = path + strlen(path);
    while (start > path && (*--start != '/' || --parts))
        continue;
    return start;
}

static Map index_by_suffix(Arena *arena, const ReportStore *store, size_t parts)
{
    Map index = {0};
    for (size_t i = 0; i < store->hosts.count; i++) {
        const Host *host = store->hosts.items[i];
        if (host->stem) {
            PathMatch *same_name = map_get_or_add(
                arena, &index, text_key(path_suffix(host->stem, parts)), sizeof *same_name);
            *same_name = (PathMatch){host, same_name->count + 1};
        }
    }
    return index;
}

const Host *host_pairs_earlier(const HostPairs *pairs, const Host *host)
{
    return map_get(&pairs->earlier, text_key(host->name));
}

static void pair_by_file(Arena *arena, const ReportStore *fleet, const ReportStore *baseline,
                         HostPairs *pairs, Map *taken, size_t parts)
{
    Map now = index_by_suffix(arena, fleet, parts), then = index_by_suffix(arena, baseline, parts);
    for (size_t i = 0; i < fleet->hosts.count; i++) {
        const Host *host = fleet->hosts.items[i];
        if (host_pairs_earlier(pairs, host) || !host->stem)
            continue;
        Key key = text_key(path_suffix(host->stem, parts));
        const PathMatch *in_fleet = map_get(&now, key), *in_baseline = map_get(&then, key);
        if (in_baseline && in_fleet->count == 1 && in_baseline->count == 1 &&
            !(host->is_named && in_baseline->host->is_named) &&
            map_mark(arena, taken, text_key(in_baseline->host->name)))
            map_put(arena, &pairs->earlier, text_key(host->name), in_baseline->host);
    }
}

HostPairs pair_hosts(Arena *arena, const ReportStore *fleet, const ReportStore *baseline,
                     bool is_golden)
{
    enum { MAX_PATH_PARTS = 4 };
    HostPairs pairs = {0};
    Map taken = {0};
    FOR_EACH (const Host *const, host, fleet->hosts) {
        const char *name = (is_golden ? baseline->hosts.items[0] : *host)->name;
        const Host *earlier = store_find(baseline, name);
        if (earlier) {
            map_put(arena, &pairs.earlier, text_key((*host)->name), earlier);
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
