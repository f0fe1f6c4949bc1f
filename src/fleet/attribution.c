/* Which driver, kernel or VBIOS version a finding follows. */
#include "base/hash.h"
#include "base/str.h"
#include "fleet/internal.h"

const char *const factor_words[FACTOR_COUNT] = {
    [FACTOR_DRIVER] = "driver", [FACTOR_KERNEL] = "kernel", [FACTOR_VBIOS] = "VBIOS"};
const char *const factor_names[FACTOR_COUNT] = {
    [FACTOR_DRIVER] = "driver", [FACTOR_KERNEL] = "kernel", [FACTOR_VBIOS] = "vbios"};

/* The key of a Subject is a model_key, a driver_family, or HOST_SUBJECT. */
enum { HOST_SUBJECT = 0 };

typedef struct {
    uint64_t key;
    Strings versions[FACTOR_COUNT]; /* a host's devices may run different versions */
} Subject;

typedef struct {
    VECTOR(Subject) all;
    Map positions;
} Subjects;

/* All hosts that have one subject. */
typedef struct {
    VersionShares shares[FACTOR_COUNT];
    Map positions[FACTOR_COUNT];
    size_t hosts[FACTOR_COUNT]; /* in all shares */
    Map by_host;                /* SharePositions, by the pointer to the host's name in the store */
} Population;

/* One host's position in the shares of a population, counted from 1. */
typedef struct {
    size_t of[FACTOR_COUNT];
} SharePositions;

static uint64_t model_key(const char *platform, const char *device)
{
    return hash_string(hash_string(1, platform), device);
}

static Subject *find_subject(const Subjects *subjects, uint64_t key)
{
    size_t position;
    return map_find_position(&subjects->positions, number_key(key), &position)
               ? &subjects->all.items[position]
               : NULL;
}

static void add_versions(Arena *arena, Subjects *subjects, uint64_t key,
                         const char *const versions[FACTOR_COUNT])
{
    Subject *subject =
        VECTOR_GET_OR_ADD(arena, subjects->all, &subjects->positions, number_key(key));
    subject->key = key;
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++)
        if (versions[factor])
            strings_add(arena, &subject->versions[factor], versions[factor]);
}

static Subjects subjects_of(Arena *arena, const Report *report, const Policy *policy)
{
    const char *const of_host[FACTOR_COUNT] = {[FACTOR_KERNEL] = report_kernel(report)};
    Subjects subjects = {0};
    add_versions(arena, &subjects, HOST_SUBJECT, of_host);
    FOR_EACH (const Driver, driver, report->drivers)
        add_versions(arena, &subjects, driver_family(driver->library), of_host);
    FOR_EACH (const Platform, platform, report->platforms) {
        FOR_EACH (const Device, device, platform->devices) {
            const char *const versions[FACTOR_COUNT] = {
                [FACTOR_DRIVER] = answers_text(&device->answers, DEVICE_driver_version),
                [FACTOR_KERNEL] = of_host[FACTOR_KERNEL],
                [FACTOR_VBIOS] =
                    device->card ? answers_text(&device->card->answers, CARD_vbios) : NULL};
            /* A finding about the number of devices names the model, and others name the device. */
            const char *name = device_name(device), *model = peer_model_name(arena, device);
            if (!policy_may_cover(policy, platform, device))
                continue;
            add_versions(arena, &subjects, model_key(platform_name(platform), name), versions);
            if (model != name)
                add_versions(arena, &subjects, model_key(platform_name(platform), model), versions);
        }
    }
    return subjects;
}

static const char *version_of(Arena *arena, Subject *subject, Factor factor)
{
    Strings *versions = subject ? &subject->versions[factor] : &(Strings){0};
    strings_sort_unique(versions);
    return versions->count > 1 ? strings_join_with(arena, versions, " with ")
           : versions->count   ? versions->items[0]
                               : NULL;
}

static size_t count_host(Arena *arena, Population *population, Factor factor, VersionShare share)
{
    VersionShares *shares = &population->shares[factor];
    Key key = {{share.is_unchanged}, {share.version}};
    VersionShare *kept = VECTOR_GET_OR_ADD(arena, *shares, &population->positions[factor], key);
    population->hosts[factor]++;
    if (kept->hosts++ == 0)
        *kept = (VersionShare){arena_string(arena, share.version), share.is_unchanged, .hosts = 1};
    return (size_t)(kept - shares->items) + 1;
}

void host_versions_add(HostVersions *versions, Arena *scratch, const char *host,
                       const Report *report, const Report *earlier, const Policy *policy)
{
    Arena *arena = versions->arena;
    Subjects now = subjects_of(scratch, report, policy),
             then = earlier ? subjects_of(scratch, earlier, policy) : (Subjects){0};
    /* A device that is gone has no driver version now, but the kernel may have caused its loss. */
    FOR_EACH (const Subject, subject, then.all)
        add_versions(scratch, &now, subject->key,
                     (const char *[FACTOR_COUNT]){[FACTOR_KERNEL] = report_kernel(report)});
    FOR_EACH (Subject, subject, now.all) {
        Population *population = map_get_or_add(arena, &versions->by_subject,
                                                number_key(subject->key), sizeof *population);
        SharePositions *positions =
            map_get_or_add(arena, &population->by_host, pointer_key(host), sizeof *positions);
        for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
            const char *version = version_of(scratch, subject, factor),
                       *before = version_of(scratch, find_subject(&then, subject->key), factor);
            if (version)
                positions->of[factor] = count_host(
                    arena, population, factor,
                    (VersionShare){version,
                                   .is_unchanged =
                                       earlier && (!before || str_equal(before, version))});
        }
    }
}

static VersionShare total_of(const VersionShares *shares)
{
    VersionShare total = {0};
    FOR_EACH (const VersionShare, share, *shares) {
        total.hosts += share->hosts;
        total.affected += share->affected;
    }
    return total;
}

static int largest_first(const void *left, const void *right)
{
    const VersionShare *a = left, *b = right;
    return FIRST_DIFFERENCE(ORDER_OF(b->hosts, a->hosts), str_compare(a->version, b->version),
                            a->is_unchanged - b->is_unchanged);
}

/* How the hosts with one finding are spread over the versions of one factor. */
typedef struct {
    const VersionShares *shares;
    Tally affected;           /* the number of those hosts, by the position of their share */
    VersionShare hit, spared; /* the totals of the two sides */
} Distribution;

static bool is_hit(const VersionShare *share, size_t affected)
{
    return quorum_reached(MORE_THAN_HALF, affected, share->hosts) && !share->is_unchanged;
}

/* Visits only the shares of the given hosts, since visiting all would take quadratic time. */
static Distribution count_affected(Arena *arena, const HostVersions *versions, uint64_t subject,
                                   Factor factor, const Strings *hosts)
{
    const Population *population = map_get(&versions->by_subject, number_key(subject));
    Distribution distribution = {.shares = &population->shares[factor]};
    size_t all_affected = 0;
    for (size_t i = 0; i < hosts->count; i++) {
        const SharePositions *positions =
            map_get(&population->by_host, pointer_key(hosts->items[i]));
        if (!positions || !positions->of[factor])
            continue;
        size_t position = positions->of[factor] - 1;
        const VersionShare *share = &distribution.shares->items[position];
        size_t affected = tally_add(arena, &distribution.affected, number_key(position), 1);
        all_affected++;
        if (is_hit(share, affected - 1)) {
            distribution.hit.affected++;
        } else if (is_hit(share, affected)) {
            distribution.hit.hosts += share->hosts;
            distribution.hit.affected += affected;
        }
    }
    distribution.spared.hosts = population->hosts[factor] - distribution.hit.hosts;
    distribution.spared.affected = all_affected - distribution.hit.affected;
    return distribution;
}

/* Copies the versions into `arena`, since the result outlives the population. */
static Attribution split_shares(Arena *arena, const Distribution *distribution, Factor factor)
{
    Attribution attribution = {.factor = factor};
    for (size_t i = 0; i < distribution->shares->count; i++) {
        VersionShare share = distribution->shares->items[i];
        share.version = arena_string(arena, share.version);
        share.affected = tally_of(&distribution->affected, number_key(i));
        VersionShares *side =
            is_hit(&share, share.affected) ? &attribution.hit : &attribution.spared;
        *VECTOR_PUSH(arena, *side) = share;
    }
    VECTOR_SORT(attribution.hit, largest_first);
    VECTOR_SORT(attribution.spared, largest_first);
    return attribution;
}

/* The number of hosts that contradict the attribution, or SIZE_MAX if there are too many. */
static size_t count_exceptions(const Distribution *distribution, size_t affected, bool has_baseline)
{
    VersionShare hit = distribution->hit, spared = distribution->spared;
    size_t hosts = hit.hosts + spared.hosts;
    /* If every host has a version of its own, any finding would seem to follow it. */
    bool proves_nothing = ((hosts > 2 || !has_baseline) && distribution->shares->count == hosts) ||
                          (spared.hosts == 0 && (!has_baseline || hosts == 1));
    bool is_exclusive = hit.affected == affected && spared.hosts >= 4;
    if (proves_nothing ||
        (!is_exclusive &&
         !quorum_reached(THREE_QUARTERS, hit.affected, MAX(hit.hosts, affected))) ||
        (spared.hosts && quorum_reached(AT_LEAST_HALF, spared.affected, spared.hosts)))
        return SIZE_MAX;
    return (hit.hosts - hit.affected) + (affected - hit.affected);
}

Attributions attribute_finding(Arena *arena, const HostVersions *versions, const Finding *finding,
                               const Strings *hosts, uint32_t factors)
{
    uint64_t subject = finding->part->device
                           ? model_key(finding->part->platform, finding->part->device)
                       : finding->item && !finding->property ? driver_family(finding->item)
                                                             : HOST_SUBJECT;
    Attributions best = {0};
    Arena scratch = {0};
    size_t fewest = SIZE_MAX;
    if (!map_get(&versions->by_subject, number_key(subject)))
        subject = HOST_SUBJECT;
    for (Factor factor = 0; versions->by_subject.count && factor < FACTOR_COUNT; factor++) {
        if (!(factors & 1U << factor))
            continue;
        Distribution distribution = count_affected(&scratch, versions, subject, factor, hosts);
        size_t exceptions = count_exceptions(&distribution, hosts->count, versions->has_baseline);
        if (exceptions < fewest)
            best.count = 0;
        if (exceptions <= fewest && exceptions != SIZE_MAX)
            *VECTOR_PUSH(arena, best) = split_shares(arena, &distribution, factor);
        fewest = MIN(fewest, exceptions);
    }
    arena_free(&scratch);
    return best;
}

const char *describe_versions(Arena *arena, const VersionShares *shares)
{
    enum { MAX_NAMED = 3 };
    Strings names = {0};
    Map seen = {0};
    FOR_EACH (const VersionShare, share, *shares)
        if (map_mark(arena, &seen, text_key(share->version)))
            strings_add(arena, &names, share->version);
    return names.count <= MAX_NAMED ? strings_join_with(arena, &names, " or ")
                                    : arena_printf(arena, "%zu versions", names.count);
}

static void add_spared(Text *out, Arena *arena, const VersionShares *shares, const char *which)
{
    VersionShare total = total_of(shares);
    if (total.hosts)
        text_printf(out, ", %s of %zu %s",
                    total.affected ? format_uint(arena, total.affected) : "none", total.hosts,
                    which);
}

const char *attribution_describe(Arena *arena, const Attribution *attribution, const char *model)
{
    VersionShare hit = total_of(&attribution->hit);
    VersionShares others = {0}, earlier = {0};
    Text out = {0};
    Map hit_versions = {0};
    FOR_EACH (const VersionShare, share, attribution->hit)
        map_mark(arena, &hit_versions, text_key(share->version));
    FOR_EACH (const VersionShare, share, attribution->spared) {
        VersionShares *side = map_get(&hit_versions, text_key(share->version)) ? &earlier : &others;
        *VECTOR_PUSH(arena, *side) = *share;
    }
    if (hit.affected < hit.hosts)
        text_printf(&out, "%zu of %zu", hit.affected, hit.hosts);
    else
        text_add(&out, hit.hosts == 1 ? "the one" : arena_printf(arena, "all %zu", hit.hosts));
    text_printf(&out, "%s%s host%s %s %s", model ? " " : "", str_or(model, ""),
                str_plural(hit.hosts), earlier.count ? "newly on" : "on",
                describe_versions(arena, &attribution->hit));
    add_spared(&out, arena, &others,
               arena_printf(arena, "on %s", describe_versions(arena, &others)));
    add_spared(&out, arena, &earlier, "that had it already");
    return text_finish(&out, arena);
}
