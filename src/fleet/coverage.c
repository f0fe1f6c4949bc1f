/* How much of a fleet has a limit or an extension, or meets a requirement. */
#include "base/str.h"
#include "fleet/internal.h"

static const PropertyId main_limits[] = {
    DEVICE_version,           DEVICE_opencl_c_version,
    DEVICE_global_mem_size,   DEVICE_max_mem_alloc_size,
    DEVICE_local_mem_size,    DEVICE_max_constant_buffer_size,
    DEVICE_max_compute_units, DEVICE_max_work_group_size,
    DEVICE_image2d_max_width, DEVICE_image2d_max_height,
};

/* The hosts whose devices have the same lists of extensions. */
struct ExtensionGroup {
    VECTOR(const Value *) lists;
    bool may_have_more;
    size_t hosts;
};

static void add_limits(Arena *arena, Coverage *coverage, const char *host, const Listing *listing)
{
    while (coverage->limits.count < COUNT_OF(main_limits)) {
        const Property *property = &property_table[main_limits[coverage->limits.count]];
        VECTOR_PUSH(arena, coverage->limits)->property = property;
    }
    const Answers *answers = &listing->device->answers;
    FOR_EACH (LimitHistogram, limit, coverage->limits) {
        const Property *property = limit->property;
        const Value *value = answers_value(answers, property_id(property));
        if (property->topic == TOPIC_IMAGES && !answers_number(answers, DEVICE_image_support, true))
            continue;
        limit->unknown += !value;
        if (!value)
            continue;
        uint64_t rank = value_rank(property, value);
        LimitBin *bin =
            VECTOR_GET_OR_ADD(arena, limit->bins, &limit->bins_by_rank, number_key(rank));
        if (bin->devices == 0)
            *bin = (LimitBin){value, rank, 0, device_name(listing->device), host};
        bin->devices++;
        limit->known++;
    }
}

void coverage_add_host(Arena *arena, Arena *scratch, Coverage *coverage, const char *host,
                       const Report *report, const Listings *listings)
{
    Listings physical = listings_one_per_device(scratch, listings);
    ExtensionGroup own = {.may_have_more = report_is_incomplete(report)};
    Map seen = {0};
    uint64_t key = 0;
    if (listings->count == 0)
        return;
    FOR_EACH (const Listing, listing, physical)
        add_limits(arena, coverage, host, listing);
    FOR_EACH (const Listing, listing, *listings) {
        const Value *list = answers_value(&listing->device->answers, DEVICE_extensions);
        own.may_have_more |= !list;
        if (list && map_mark(scratch, &seen, number_key(list->hash))) {
            *VECTOR_PUSH(scratch, own.lists) = list;
            key += list->hash;
        }
    }
    ExtensionGroup *group = map_get_or_add(
        arena, &coverage->by_extensions, (Key){.numbers = {key, own.may_have_more}}, sizeof *group);
    if (group->hosts++ == 0) {
        group->may_have_more = own.may_have_more;
        group->lists = own.lists;
        VECTOR_CLONE(arena, group->lists);
        *VECTOR_PUSH(arena, coverage->groups) = group;
    }
    coverage->hosts++;
}

static HostCounts *counts_of(Arena *arena, HostCountList *list, Map *positions, const char *name)
{
    HostCounts *counts = VECTOR_GET_OR_ADD(arena, *list, positions, text_key(name));
    if (!counts->name)
        counts->name = arena_string(arena, name);
    return counts;
}

void coverage_add_check(Arena *arena, Arena *scratch, Coverage *coverage, const Check *check)
{
    Map seen = {0};
    for (size_t i = 0; i < check->required.requirements.count; i++) {
        const Requirement *requirement = check->required.requirements.items[i];
        if (map_mark(scratch, &seen, text_key(requirement->text)))
            counts_of(arena, &coverage->requirements, &coverage->requirement_positions,
                      requirement->text)
                ->hosts[check_meets(scratch, check, i)]++;
    }
    if (check->required.count > 1 && check->required.count != COUNT_ALL)
        counts_of(arena, &coverage->requirements, &coverage->requirement_positions,
                  arena_printf(scratch, "at least %zu devices", check->wanted))
            ->hosts[check_has_enough_devices(check)]++;
}

static int commonest_first(const void *left, const void *right)
{
    const HostCounts *a = left, *b = right;
    return FIRST_DIFFERENCE(ORDER_OF(b->hosts[ANSWER_YES], a->hosts[ANSWER_YES]),
                            str_compare(a->name, b->name));
}

static void count_extensions(Arena *arena, Coverage *coverage)
{
    HostCountList all = {0};
    Map positions = {0}, seen = {0};
    size_t incomplete = 0;
    for (size_t i = 0; i < coverage->groups.count; i++) {
        const ExtensionGroup *group = coverage->groups.items[i];
        incomplete += group->may_have_more ? group->hosts : 0;
        for (size_t j = 0; j < group->lists.count; j++) {
            FOR_EACH_ITEM (extension, group->lists.items[j]) {
                if (!map_mark(arena, &seen, (Key){{i}, {extension->name}}))
                    continue;
                HostCounts *counts = counts_of(arena, &all, &positions, extension->name);
                counts->hosts[ANSWER_YES] += group->hosts;
                /* Until the loop below, this counts the incomplete hosts that do have it. */
                counts->hosts[ANSWER_UNKNOWN] += group->may_have_more ? group->hosts : 0;
            }
        }
    }
    FOR_EACH (HostCounts, counts, all) {
        counts->hosts[ANSWER_UNKNOWN] = incomplete - counts->hosts[ANSWER_UNKNOWN];
        counts->hosts[ANSWER_NO] =
            coverage->hosts - counts->hosts[ANSWER_YES] - counts->hosts[ANSWER_UNKNOWN];
        if (counts->hosts[ANSWER_NO])
            *VECTOR_PUSH(arena, coverage->extensions) = *counts;
    }
    VECTOR_SORT(coverage->extensions, commonest_first);
}

static int least_first(const void *left, const void *right)
{
    return ORDER_OF(((const LimitBin *)left)->rank, ((const LimitBin *)right)->rank);
}

const LimitBin *histogram_median(const LimitHistogram *limit)
{
    const LimitBin *bin = limit->bins.items;
    for (size_t below = bin->devices; !quorum_reached(AT_LEAST_HALF, below, limit->known);)
        below += (++bin)->devices;
    return bin;
}

void coverage_finish(Arena *arena, Coverage *coverage)
{
    FOR_EACH (LimitHistogram, limit, coverage->limits)
        VECTOR_SORT(limit->bins, least_first);
    count_extensions(arena, coverage);
}
