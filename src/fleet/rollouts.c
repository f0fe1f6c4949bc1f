/* What a model lost with a newer driver or kernel. */
#include "base/hash.h"
#include "fleet/internal.h"

struct Reference {
    const Answers *answers;
    Map subjects; /* the properties and members for which these answers are the reference */
};

/* One version of the driver or of the kernel, and the groups that run it. */
typedef struct {
    DottedNumber number;
    VECTOR(VersionGroup *) groups;
    Poll poll;
    const Answers *usual;
    Map lost, lost_later; /* in this release, and in later ones; by subject_key */
} Release;
typedef VECTOR(Release) Releases;

const char *report_kernel(const Report *report)
{
    return node_string(node_get(report->host, "kernel"));
}

static Key version_group_key(const Report *report, const Listing *listing)
{
    return (Key){.texts = {report_kernel(report),
                           answers_text(&listing->device->answers, DEVICE_driver_version)}};
}

VersionGroup *rollout_group_of(Arena *arena, Rollout *rollout, const Report *report,
                               const Listing *listing)
{
    VersionGroup *group = map_get_or_add(arena, &rollout->by_versions,
                                         version_group_key(report, listing), sizeof *group);
    if (rollout->by_versions.count > rollout->groups.count) {
        group->driver = answers_text(&listing->device->answers, DEVICE_driver_version);
        group->kernel = report_kernel(report);
        *VECTOR_PUSH(arena, rollout->groups) = group;
    }
    return group;
}

static Key subject_key(const Finding *finding)
{
    return (Key){{property_id(finding->property)}, {finding->item}};
}

static int oldest_first(const void *left, const void *right)
{
    return dotted_compare(&((const Release *)left)->number, &((const Release *)right)->number,
                          MAX_DOTTED_PARTS);
}

/* A version without a number cannot be ordered, and is left out. */
static void add_to_release(Arena *arena, Releases *releases, Map *positions, const char *version,
                           VersionGroup *group)
{
    DottedNumber number = {0};
    if (!version || !dotted_find(version, &number))
        return;
    Release *release = VECTOR_GET_OR_ADD(
        arena, *releases, positions, number_key(hash_bytes(0, number.parts, sizeof number.parts)));
    release->number = number;
    *VECTOR_PUSH(arena, release->groups) = group;
    poll_merge(arena, &release->poll, &group->poll);
}

/* CPU devices that differ in memory or cores are different machines, whatever their driver. */
static bool machines_differ(const Findings *differences)
{
    FOR_EACH (const Finding, difference, *differences)
        if (difference->rule == RULE_LIMIT_REDUCED &&
            (property_id(difference->property) == DEVICE_global_mem_size ||
             property_id(difference->property) == DEVICE_max_compute_units))
            return true;
    return false;
}

/* On many cards, enabling ECC reduces the usable memory. */
static bool has_gained_ecc(const Answers *older, const Answers *newer)
{
    return answers_number(older, DEVICE_error_correction_support, 1) <
           answers_number(newer, DEVICE_error_correction_support, 0);
}

/* A changed trait is neither a gain nor a loss, so it is left to the majority. */
static bool is_loss(const Finding *difference)
{
    return difference->direction == DIRECTION_WORSE && difference->rule != RULE_TRAIT_CHANGED &&
           severity_exceeds(difference->severity, SEVERITY_IMPROVEMENT);
}

/* The differences that nothing but the version explains. */
static Findings losses_between(Arena *arena, const Answers *older, const Answers *newer,
                               bool is_cpu, const Policy *policy)
{
    Findings differences = compare_answers(arena, older, newer, policy), losses = {0};
    bool skips_limits = is_cpu && machines_differ(&differences),
         skips_sizes = has_gained_ecc(older, newer);
    FOR_EACH (const Finding, difference, differences) {
        bool is_limit = difference->before && difference->property->type == TYPE_NUMBER;
        if (is_loss(difference) &&
            !(is_limit &&
              (skips_limits || (skips_sizes && property_is_memory_size(difference->property)))))
            *VECTOR_PUSH(arena, losses) = *difference;
    }
    return losses;
}

static void add_reference(Arena *arena, const Release *release, Reference reference)
{
    for (size_t i = 0; reference.subjects.count && i < release->groups.count; i++)
        *VECTOR_PUSH(arena, release->groups.items[i]->references) = reference;
}

/* Something is lost if three in four devices had it and fewer than half have it, since that can tip
 * the fleet's majority. Each loss is compared with the last release that had it. */
static void find_losses(Arena *arena, Releases *releases, bool is_cpu, const Policy *policy)
{
    enum { MAX_RELEASES_BACK = 50 };
    Arena scratch = {0};
    VECTOR_SORT(*releases, oldest_first);
    for (size_t i = 1; i < releases->count; i++) {
        Release *newer = &releases->items[i];
        Answers usual = poll_usual(arena, &newer[-1].poll),
                now = poll_majority_or_error(&scratch, &newer->poll);
        newer[-1].usual = arena_copy(arena, &usual, sizeof usual);
        for (size_t back = 1; back <= MIN(i, MAX_RELEASES_BACK); back++) {
            Release *older = newer - back;
            Findings losses = losses_between(&scratch, older->usual, &now, is_cpu, policy);
            Reference reference = {.answers = older->usual};
            FOR_EACH (const Finding, difference, losses) {
                map_mark(arena, &older->lost_later, subject_key(difference));
                if (map_mark(arena, &newer->lost, subject_key(difference)))
                    map_mark(arena, &reference.subjects, subject_key(difference));
            }
            add_reference(arena, newer, reference);
        }
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    /* Devices that kept what newer versions lost must not be reported as improved. */
    FOR_EACH (const Release, release, *releases)
        add_reference(arena, release, (Reference){release->usual, release->lost_later});
}

void rollout_finish(Arena *arena, Rollout *rollout, bool is_cpu, const Policy *policy)
{
    Releases drivers = {0};
    Map positions = {0};
    rollout->arena = arena;
    rollout->lost_devices_cache = ARENA_NEW(arena, Map);
    for (size_t i = 0; i < rollout->groups.count; i++)
        add_to_release(arena, &drivers, &positions, rollout->groups.items[i]->driver,
                       rollout->groups.items[i]);
    find_losses(arena, &drivers, is_cpu, policy);
    /* Kernels are compared under one driver version, to tell their effects from the driver's. */
    FOR_EACH (const Release, driver, drivers) {
        Releases kernels = {0};
        positions = (Map){0};
        for (size_t i = 0; !is_cpu && i < driver->groups.count; i++)
            add_to_release(arena, &kernels, &positions, driver->groups.items[i]->kernel,
                           driver->groups.items[i]);
        find_losses(arena, &kernels, is_cpu, policy);
    }
}

static bool has_reference(const VersionGroup *group, Key subject)
{
    FOR_EACH (const Reference, reference, group->references)
        if (map_get(&reference->subjects, subject))
            return true;
    return false;
}

static Findings compare_device(Arena *arena, const Answers *peers, const Listing *listing,
                               const Policy *policy)
{
    Part *part = part_of_device(arena, listing);
    part->before = peers;
    return compare_with_peers(arena, part, policy);
}

Findings rollout_compare(Arena *arena, const Rollout *rollout, const Answers *majority,
                         const Report *report, const Listing *listing, const Policy *policy)
{
    const VersionGroup *group = map_get(&rollout->by_versions, version_group_key(report, listing));
    Findings all = {0};
    Map reported = {0};
    FOR_EACH (const Reference, reference, group->references) {
        Findings findings = compare_device(arena, reference->answers, listing, policy);
        FOR_EACH (const Finding, finding, findings)
            if (finding->severity != SEVERITY_INFO &&
                map_get(&reference->subjects, subject_key(finding)) &&
                map_mark(arena, &reported, subject_key(finding)))
                *VECTOR_PUSH(arena, all) = *finding;
    }
    Findings findings = compare_device(arena, majority, listing, policy);
    FOR_EACH (const Finding, finding, findings)
        if (!map_get(&reported, subject_key(finding)) &&
            (finding->direction == DIRECTION_WORSE || !has_reference(group, subject_key(finding))))
            *VECTOR_PUSH(arena, all) = *finding;
    return all;
}

static int compare_versions(const char *left, const char *right)
{
    DottedNumber a = {0}, b = {0};
    return left && right && dotted_find(left, &a) && dotted_find(right, &b)
               ? dotted_compare(&a, &b, MAX_DOTTED_PARTS)
               : 0;
}

static bool is_newer(const VersionGroup *group, const VersionGroup *other)
{
    int by_driver = compare_versions(group->driver, other->driver);
    return (by_driver ? by_driver : compare_versions(group->kernel, other->kernel)) > 0;
}

static size_t hosts_with(const VersionGroup *group, size_t devices)
{
    const DeviceCount *count = device_counts_find(&group->device_counts, devices);
    return count ? count->hosts : 0;
}

static bool are_fewer_on_newer(const Rollout *rollout, size_t full, size_t fewer)
{
    VersionGroup *const *newest_full = NULL;
    FOR_EACH (VersionGroup *const, group, rollout->groups)
        if (hosts_with(*group, full) && (!newest_full || is_newer(*group, *newest_full)))
            newest_full = group;
    if (!newest_full)
        return false;
    size_t all = 0, on_newer = 0;
    FOR_EACH (VersionGroup *const, group, rollout->groups) {
        all += hosts_with(*group, fewer);
        if (is_newer(*group, *newest_full))
            on_newer += hosts_with(*group, fewer);
    }
    return on_newer && quorum_reached(THREE_QUARTERS, on_newer, all);
}

bool rollout_lost_devices(const Rollout *rollout, size_t full, size_t fewer)
{
    Key key = {.numbers = {full, fewer}};
    bool *is_lost = map_get(rollout->lost_devices_cache, key);
    if (!is_lost) {
        is_lost = map_get_or_add(rollout->arena, rollout->lost_devices_cache, key, sizeof *is_lost);
        *is_lost = are_fewer_on_newer(rollout, full, fewer);
    }
    return *is_lost;
}
