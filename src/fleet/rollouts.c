/* What a model lost or gained with a newer driver or kernel. */
#include "base/hash.h"
#include "base/str.h"
#include "fleet/internal.h"

struct Reference {
    const Answers *answers;
    Map subjects;      /* the properties and members for which these answers are the reference */
    const char *newer; /* "driver" or "kernel" if a newer one has more of those; else NULL */
};

/* One version of the driver or of the kernel, and the groups that run it. */
typedef struct {
    DottedNumber number;
    VECTOR(VersionGroup *) groups;
    size_t hosts;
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
    release->hosts += group->device_counts.hosts;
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
static Findings losses_between(Arena *arena, const Model *model, const Answers *older,
                               const Answers *newer, const Policy *policy)
{
    Findings differences = compare_answers(arena, model->platform, older, newer, policy),
             losses = {0};
    bool skips_limits = str_equal(model->kind, "cpu") && machines_differ(&differences),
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

/* Something is lost if most devices had it and most now lack it. Each loss is compared with the
 * last release that had it. Returns whether there is any. */
static bool find_losses(Arena *arena, const Model *model, Releases *releases, const Policy *policy)
{
    enum { MAX_RELEASES_BACK = 50 };
    Arena scratch = {0};
    bool has_loss = false;
    VECTOR_SORT(*releases, oldest_first);
    for (size_t i = 1; i < releases->count; i++) {
        Release *newer = &releases->items[i];
        Answers usual = poll_usual(arena, &newer[-1].poll),
                now = poll_majority_or_error(&scratch, &newer->poll, SIZE_MAX);
        newer[-1].usual = arena_copy(arena, &usual, sizeof usual);
        for (size_t back = 1; back <= MIN(i, MAX_RELEASES_BACK); back++) {
            Release *older = newer - back;
            Findings losses = losses_between(&scratch, model, older->usual, &now, policy);
            Reference reference = {.answers = older->usual};
            FOR_EACH (const Finding, difference, losses) {
                map_mark(arena, &older->lost_later, subject_key(difference));
                if (map_mark(arena, &newer->lost, subject_key(difference)))
                    map_mark(arena, &reference.subjects, subject_key(difference));
            }
            add_reference(arena, newer, reference);
        }
        has_loss |= newer->lost.count > 0;
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    /* Devices that kept what newer versions lost must not be reported as improved. */
    FOR_EACH (const Release, release, *releases)
        add_reference(arena, release, (Reference){release->usual, .subjects = release->lost_later});
    return has_loss;
}

/* An older driver does not explain a device that does not work, or whose ECC is off. */
static bool may_come_with_version(const Finding *finding)
{
    PropertyId id = property_id(finding->property);
    return finding->rule != RULE_PROBE_FAILED && id != DEVICE_available &&
           id != DEVICE_compiler_available && id != DEVICE_error_correction_support;
}

static Answers majority_of(Arena *arena, const Model *model, const Release *release)
{
    return poll_majority_or_error(arena, &release->poll,
                                  model_is_mixed(model) ? release->hosts / 2 + 1 : SIZE_MAX);
}

/* What the peers have and an older release lacks as a whole, its hosts have yet to get. Returns
 * whether there is any such thing. */
static bool find_gains(Arena *arena, const Model *model, const Release *release,
                       const Answers *peers, const char *newer, const Policy *policy)
{
    Arena scratch = {0};
    Answers own = majority_of(&scratch, model, release);
    Findings differences = compare_answers(&scratch, model->platform, peers, &own, policy);
    Reference reference = {.newer = newer};
    FOR_EACH (const Finding, difference, differences)
        if (finding_is_negative(difference) && may_come_with_version(difference))
            map_mark(arena, &reference.subjects, subject_key(difference));
    arena_free(&scratch);
    if (reference.subjects.count == 0)
        return false;
    own = majority_of(arena, model, release);
    reference.answers = arena_copy(arena, &own, sizeof own);
    add_reference(arena, release, reference);
    return true;
}

/* Kernels are compared under one driver version, to tell their effects from the driver's. They
 * seldom bring anything, so one host alone is no evidence of that. */
static void compare_kernels(Arena *arena, const Model *model, const Release *driver,
                            const Policy *policy)
{
    Releases kernels = {0};
    Map positions = {0};
    FOR_EACH (VersionGroup *const, group, driver->groups)
        add_to_release(arena, &kernels, &positions, (*group)->kernel, *group);
    if (kernels.count < 2)
        return;
    find_losses(arena, model, &kernels, policy);
    Answers peers = majority_of(arena, model, driver);
    for (size_t i = 0; i + 1 < kernels.count; i++)
        if (kernels.items[i].hosts > 1)
            find_gains(arena, model, &kernels.items[i], &peers, "kernel", policy);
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

static void find_lost_devices(Arena *arena, Model *model)
{
    FOR_EACH (const DeviceCount, full, model->device_counts.counts)
        FOR_EACH (const DeviceCount, fewer, model->device_counts.counts)
            if (fewer->devices < full->devices &&
                are_fewer_on_newer(&model->rollout, full->devices, fewer->devices))
                map_mark(arena, &model->rollout.lost_devices,
                         (Key){.numbers = {full->devices, fewer->devices}});
}

bool rollout_lost_devices(const Rollout *rollout, size_t full, size_t fewer)
{
    return map_get(&rollout->lost_devices, (Key){.numbers = {full, fewer}});
}

void rollout_finish(Arena *arena, Model *model, const Policy *policy)
{
    Rollout *rollout = &model->rollout;
    Releases drivers = {0};
    Map positions = {0};
    bool is_cpu = str_equal(model->kind, "cpu"), has_gain = false, shares_version = false;
    find_lost_devices(arena, model);
    FOR_EACH (VersionGroup *const, group, rollout->groups)
        add_to_release(arena, &drivers, &positions, (*group)->driver, *group);
    bool has_loss = find_losses(arena, model, &drivers, policy);
    for (size_t i = 0; i < drivers.count; i++) {
        const Release *driver = &drivers.items[i];
        if (!is_cpu)
            compare_kernels(arena, model, driver, policy);
        if (i + 1 < drivers.count)
            has_gain |= find_gains(arena, model, driver, &model->majority, "driver", policy);
        shares_version |= driver->hosts > 1;
    }
    rollout->has_too_few_peers =
        model->device_counts.hosts == 2 && !shares_version && has_loss && has_gain;
}

/* The first reference for the subject, or NULL. Those of losses come first. */
static const Reference *find_reference(const VersionGroup *group, Key subject)
{
    FOR_EACH (const Reference, reference, group->references)
        if (map_get(&reference->subjects, subject))
            return reference;
    return NULL;
}

static Findings compare_device(Arena *arena, const Answers *peers, const Listing *listing,
                               const Policy *policy)
{
    Part *part = part_of_device(arena, listing);
    part->before = peers;
    return compare_with_peers(arena, part, policy);
}

/* Adds how the device differs in the subjects that have a reference, and returns those. */
static Map compare_with_references(Arena *arena, Findings *all, const VersionGroup *group,
                                   const Listing *listing, const Policy *policy)
{
    Map reported = {0};
    FOR_EACH (const Reference, reference, group->references) {
        Findings findings = compare_device(arena, reference->answers, listing, policy);
        FOR_EACH (const Finding, finding, findings)
            if (finding->severity != SEVERITY_INFO &&
                (!reference->newer || finding->direction == DIRECTION_WORSE) &&
                map_get(&reference->subjects, subject_key(finding)) &&
                map_mark(arena, &reported, subject_key(finding)))
                *VECTOR_PUSH(arena, *all) = *finding;
    }
    return reported;
}

static void add_not_yet_upgraded(Arena *arena, Findings *all, const Listing *listing, Strings names,
                                 const char *newer)
{
    Finding *finding = findings_add(arena, all, RULE_NOT_YET_UPGRADED, MESSAGE_NOT_YET_UPGRADED,
                                    part_of_device(arena, listing));
    finding->names = finding->related = names;
    finding->details[0] = newer;
    finding->cause.remedy =
        "One night cannot show whether the host ever had that, and --since can.";
}

Findings rollout_compare(Arena *arena, const Model *model, const Report *report,
                         const Listing *listing, const Policy *policy)
{
    Findings findings = compare_device(arena, &model->majority, listing, policy), all = {0};
    if (model->rollout.has_too_few_peers) {
        VECTOR_FILTER(const Finding, finding, findings, !may_come_with_version(finding));
        return findings;
    }
    const VersionGroup *group =
        map_get(&model->rollout.by_versions, version_group_key(report, listing));
    Map reported = compare_with_references(arena, &all, group, listing, policy);
    Strings awaited = {0};
    const char *newer = NULL;
    FOR_EACH (const Finding, finding, findings) {
        if (map_get(&reported, subject_key(finding)))
            continue;
        const Reference *reference = find_reference(group, subject_key(finding));
        if (reference && reference->newer && finding_is_negative(finding)) {
            strings_add(arena, &awaited, str_or(finding->item, finding->property->key));
            newer = reference->newer;
        } else if (!reference || finding->direction == DIRECTION_WORSE) {
            *VECTOR_PUSH(arena, all) = *finding;
        }
    }
    if (newer)
        add_not_yet_upgraded(arena, &all, listing, awaited, newer);
    return all;
}
