/* Pairs each host with its report in a baseline, and compares the two. */
#include <string.h>

#include "base/str.h"
#include "fleet/internal.h"

typedef struct {
    Arena *arena;
    const Hosts *fleet;
    const ReportStore *baseline;
    Map partners; /* the baseline's Host, by the fleet's */
    Map taken;    /* a set of the baseline's hosts */
} HostMatcher;

static bool is_unpaired(const HostMatcher *matcher, const Host *host)
{
    return !map_get(&matcher->partners, pointer_key(host));
}

static void try_pair(HostMatcher *matcher, const Host *host, const Host *earlier)
{
    if (earlier && is_unpaired(matcher, host) &&
        map_mark(matcher->arena, &matcher->taken, pointer_key(earlier)))
        map_put(matcher->arena, &matcher->partners, pointer_key(host), earlier);
}

/* A host whose cards all differ may have traded names with another, so at first it waits. */
static void pair_by_name(HostMatcher *matcher, bool needs_card)
{
    FOR_EACH (const Host *const, host, *matcher->fleet) {
        const Record *latest = host_latest(*host);
        const Host *earlier = store_find(matcher->baseline, (*host)->name);
        if (!earlier)
            earlier = store_find(matcher->baseline, latest->name);
        if (!earlier || !str_equal(host_latest(earlier)->name, latest->name))
            continue;
        const Identity *now = latest->identity, *then = host_latest(earlier)->identity;
        if (!needs_card || !now->cards.count || !then->cards.count ||
            identities_share_card(now, then))
            try_pair(matcher, *host, earlier);
    }
}

static Key machine_key(const Identity *identity, uint64_t card)
{
    return (Key){{card}, {identity->key}};
}

static void pair_by_hardware(HostMatcher *matcher)
{
    Map index = {0};
    FOR_EACH (const Host *const, earlier, matcher->baseline->hosts) {
        const Identity *identity = host_latest(*earlier)->identity;
        FOR_EACH (const uint64_t, card, identity->cards)
            if (identity->key && !map_get(&matcher->taken, pointer_key(*earlier)))
                map_put(matcher->arena, &index, machine_key(identity, *card), *earlier);
    }
    FOR_EACH (const Host *const, host, *matcher->fleet) {
        const Identity *identity = host_latest(*host)->identity;
        FOR_EACH (const uint64_t, card, identity->cards)
            try_pair(matcher, *host, map_get(&index, machine_key(identity, *card)));
    }
}

typedef struct {
    const Host *host;
    size_t count;
} PathMatch;

/* The last `parts` names in the path of the host's latest report, which is not of a stream. */
static Key path_key(const Host *host, size_t parts)
{
    const char *path = host_latest(host)->stem, *start = path + strlen(path);
    while (start > path && (*--start != '/' || --parts))
        continue;
    return text_key(start);
}

static Map index_by_path(Arena *arena, const Hosts *hosts, size_t parts)
{
    Map index = {0};
    FOR_EACH (const Host *const, host, *hosts) {
        if (!host_latest(*host)->stem)
            continue;
        PathMatch *match = map_get_or_add(arena, &index, path_key(*host, parts), sizeof *match);
        *match = (PathMatch){*host, match->count + 1};
    }
    return index;
}

/* A report that names no host is paired with the file of the same name, if there is just one on
 * each side. */
static void pair_by_file(HostMatcher *matcher, size_t parts)
{
    Map now = index_by_path(matcher->arena, matcher->fleet, parts),
        then = index_by_path(matcher->arena, &matcher->baseline->hosts, parts);
    FOR_EACH (const Host *const, host, *matcher->fleet) {
        if (!host_latest(*host)->stem)
            continue;
        Key key = path_key(*host, parts);
        const PathMatch *in_fleet = map_get(&now, key), *in_baseline = map_get(&then, key);
        if (in_baseline && in_fleet->count == 1 && in_baseline->count == 1 &&
            !(host_latest(*host)->is_named && host_latest(in_baseline->host)->is_named))
            try_pair(matcher, *host, in_baseline->host);
    }
}

static void match_hosts(HostMatcher *matcher)
{
    enum { MAX_PATH_PARTS = 4 };
    pair_by_name(matcher, true);
    pair_by_hardware(matcher);
    pair_by_name(matcher, false);
    for (size_t parts = MAX_PATH_PARTS;
         parts && matcher->taken.count < matcher->baseline->hosts.count; parts--)
        pair_by_file(matcher, parts);
}

static const Record *last_before(const Host *earlier, const Record *own)
{
    const Record *found = NULL;
    FOR_EACH (const Record, record, earlier->records)
        if (record->is_dated && own->is_dated && record->seconds < own->seconds)
            found = record;
    return found;
}

/* A baseline may be a folder of all nights, which holds the host's own report and later ones too.
 * Returns NULL if it holds nothing but that file. */
static const Record *choose_record(Arena *arena, const Host *host, const Host *earlier, Gaps *gaps)
{
    const Record *own = host_latest(host), *latest = host_latest(earlier);
    bool is_newer = own->is_dated && latest->is_dated && latest->seconds > own->seconds;
    if (is_newer)
        gaps_add_of_host(arena, gaps, GAP_BASELINE_NEWER, host->name);
    else if (!is_same_report(latest, own))
        return latest;
    const Record *older = last_before(earlier, own);
    if (older || is_newer)
        return older ? older : latest;
    if (latest->path == own->path)
        return NULL;
    gaps_add_of_host(arena, gaps, GAP_BASELINE_SAME, host->name);
    return latest;
}

HostPairs pair_hosts(Arena *arena, const Hosts *fleet, FleetOptions options, const Policy *policy,
                     Gaps *gaps)
{
    const Hosts *baseline = &options.baseline->hosts;
    HostPairs pairs = {0};
    if (options.is_golden) {
        pairs.golden = host_latest(baseline->items[0]);
        period_add(&pairs.period, pairs.golden);
        return pairs;
    }
    HostMatcher matcher = {arena, fleet, .baseline = options.baseline};
    match_hosts(&matcher);
    Map names = {0};
    FOR_EACH (const Host *const, host, *fleet) {
        if (!(*host)->has_name_clash)
            map_mark(arena, &names, text_key((*host)->name));
        const Host *partner = map_get(&matcher.partners, pointer_key(*host));
        const Record *earlier = partner && !host_is_retired(policy, *host)
                                    ? choose_record(arena, *host, partner, gaps)
                                    : NULL;
        if (earlier) {
            map_put(arena, &pairs.earlier, pointer_key(*host), earlier);
            period_add(&pairs.period, earlier);
        }
    }
    if (matcher.taken.count && !pairs.earlier.count)
        gaps_add(arena, gaps, GAP_BASELINE_IS_INPUT, NULL);
    FOR_EACH (const Host *const, host, *baseline) {
        if (map_get(&matcher.taken, pointer_key(*host)))
            continue;
        /* A machine whose name another has taken over is out of service. */
        bool is_retired =
            host_is_retired(policy, *host) || map_get(&names, text_key((*host)->name));
        strings_add(arena, is_retired ? &pairs.retired : &pairs.missing, (*host)->name);
        if (!is_retired)
            period_add(&pairs.period, host_latest(*host));
    }
    return pairs;
}

const Record *host_pairs_earlier(const HostPairs *pairs, const Host *host)
{
    return pairs->golden ? pairs->golden : map_get(&pairs->earlier, pointer_key(host));
}

Hosts baseline_peers(Arena *arena, const HostPairs *pairs, const Hosts *hosts, const Policy *policy)
{
    Hosts old_hosts = {0}, new_hosts = {0};
    FOR_EACH (const Host *const, host, *hosts) {
        Hosts *own = host_pairs_earlier(pairs, *host) ? &old_hosts : &new_hosts;
        *VECTOR_PUSH(arena, *own) = *host;
    }
    return new_hosts.count ? peers_of_new_hosts(arena, &old_hosts, &new_hosts, policy) : new_hosts;
}

static void add_changes(Assessment *assessment, const Diff *diff)
{
    Arena *arena = assessment->arena;
    Map contexts = {0};
    FOR_EACH (const Finding, finding, diff->findings) {
        HostFinding *own = VECTOR_PUSH(arena, assessment->findings);
        Key platform = text_key(finding->part->platform);
        own->finding = *finding;
        if (!finding_is_negative(finding))
            continue;
        if (!map_get(&contexts, platform)) {
            HostChanges context = diff_context(arena, diff, finding->part->platform);
            map_put(arena, &contexts, platform, arena_copy(arena, &context, sizeof context));
        }
        own->context = *(const HostChanges *)map_get(&contexts, platform);
    }
}

void judge_against_baseline(Assessment *assessment, Peers *peers, const Record *earlier)
{
    assessment->is_new_host = !earlier;
    if (!earlier) {
        judge_against_peers(assessment, peers);
        return;
    }
    assessment->earlier = record_unpack(assessment->arena, earlier);
    Diff diff =
        diff_reports(assessment->arena, assessment->earlier, assessment->report, peers->policy);
    diff_add_diagnoses(assessment->arena, &diff, peers->policy);
    assessment->gaps = diff.gaps;
    add_changes(assessment, &diff);

    /* A host that never had a device, such as a login node, hides nothing. */
    if (!policy_covers_a_device(peers->policy, assessment->report) &&
        !report_is_incomplete(assessment->earlier))
        gaps_remove(&assessment->gaps, GAP_NOTHING_COMPARED);
}
