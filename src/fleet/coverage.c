/* How much of a fleet has a limit or an extension, or meets a requirement. */
#include "base/hash.h"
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
struct HostsAlike {
    VECTOR(const Value *) lists;
    bool may_have_more;
    size_t hosts;
};

static void add_limits(Arena *arena, Coverage *coverage, const char *host, const Listing *card)
{
    while (coverage->spreads.count < COUNT_OF(main_limits)) {
        const Property *property = &property_table[main_limits[coverage->spreads.count]];
        VECTOR_PUSH(arena, coverage->spreads)->property = property;
    }
    const Answers *answers = &card->device->answers;
    FOR_EACH (LimitSpread, spread, coverage->spreads) {
        const Property *property = spread->property;
        const Value *value = answers_value(answers, property_id(property));
        if (property->topic == TOPIC_IMAGES && !answers_number(answers, DEVICE_image_support, true))
            continue;
        spread->unknown += !value;
        if (!value)
            continue;
        uint64_t rank = value_rank(property, value);
        LimitLevel *level =
            map_get_or_add(arena, &spread->levels_by_rank, number_key(rank), sizeof *level);
        if (level->cards == 0) {
            *level = (LimitLevel){value, rank, 0, device_name(card->device), host};
            *VECTOR_PUSH(arena, spread->levels) = level;
        }
        level->cards++;
        spread->known++;
    }
}

void coverage_add_host(Arena *arena, Arena *scratch, Coverage *coverage, const char *host,
                       const Report *report, const Listings *listings)
{
    Listings cards = listings_one_per_device(scratch, listings);
    HostsAlike own = {.may_have_more = report_is_incomplete(report)};
    Map seen = {0};
    uint64_t key = 0;
    if (listings->count == 0)
        return;
    FOR_EACH (const Listing, card, cards)
        add_limits(arena, coverage, host, card);
    FOR_EACH (const Listing, listing, *listings) {
        const Value *list = answers_value(&listing->device->answers, DEVICE_extensions);
        own.may_have_more |= !list;
        if (list && map_mark(scratch, &seen, number_key(list->hash))) {
            *VECTOR_PUSH(scratch, own.lists) = list;
            key += list->hash;
        }
    }
    HostsAlike *kind = map_get_or_add(arena, &coverage->kinds_by_extensions,
                                      (Key){.numbers = {key, own.may_have_more}}, sizeof *kind);
    if (kind->hosts++ == 0) {
        kind->may_have_more = own.may_have_more;
        for (size_t i = 0; i < own.lists.count; i++)
            *VECTOR_PUSH(arena, kind->lists) = own.lists.items[i];
        *VECTOR_PUSH(arena, coverage->kinds) = kind;
    }
    coverage->hosts++;
}

static HostCounts *obtain_tally(Arena *arena, HostCountList *tallies, Map *positions,
                                const char *name)
{
    HostCounts *tally = VECTOR_GET_OR_ADD(arena, *tallies, positions, text_key(name));
    if (!tally->name)
        tally->name = arena_string(arena, name);
    return tally;
}

void coverage_add_check(Arena *arena, Arena *scratch, Coverage *coverage, const Check *check)
{
    Map seen = {0};
    for (size_t i = 0; i < check->required.requirements.count; i++) {
        const Requirement *requirement = check->required.requirements.items[i];
        if (map_mark(scratch, &seen, text_key(requirement->text)))
            obtain_tally(arena, &coverage->requirements, &coverage->requirement_positions,
                         requirement->text)
                ->hosts[check_meets(scratch, check, i)]++;
    }
    if (check->required.count > 1 && check->required.count != COUNT_ALL)
        obtain_tally(arena, &coverage->requirements, &coverage->requirement_positions,
                     arena_printf(scratch, "at least %zu devices", check->wanted))
            ->hosts[check_has_enough_cards(check)]++;
}

static int commonest_first(const void *left, const void *right)
{
    const HostCounts *a = left, *b = right;
    int by_hosts = ORDER_OF(b->hosts[ANSWER_YES], a->hosts[ANSWER_YES]);
    return by_hosts ? by_hosts : str_compare(a->name, b->name);
}

static void tally_extensions(Arena *arena, Coverage *coverage)
{
    HostCountList all = {0};
    Map positions = {0}, seen = {0};
    size_t doubtful = 0;
    for (size_t i = 0; i < coverage->kinds.count; i++) {
        const HostsAlike *kind = coverage->kinds.items[i];
        doubtful += kind->may_have_more ? kind->hosts : 0;
        for (size_t j = 0; j < kind->lists.count; j++) {
            FOR_EACH_ITEM (extension, kind->lists.items[j]) {
                if (!map_mark(arena, &seen, (Key){{i}, {extension->name}}))
                    continue;
                HostCounts *tally = obtain_tally(arena, &all, &positions, extension->name);
                tally->hosts[ANSWER_YES] += kind->hosts;
                /* For now, this counts the doubtful hosts that leave no doubt here. */
                tally->hosts[ANSWER_UNKNOWN] += kind->may_have_more ? kind->hosts : 0;
            }
        }
    }
    FOR_EACH (HostCounts, tally, all) {
        tally->hosts[ANSWER_UNKNOWN] = doubtful - tally->hosts[ANSWER_UNKNOWN];
        tally->hosts[ANSWER_NO] =
            coverage->hosts - tally->hosts[ANSWER_YES] - tally->hosts[ANSWER_UNKNOWN];
        if (tally->hosts[ANSWER_NO])
            *VECTOR_PUSH(arena, coverage->extensions) = *tally;
    }
    VECTOR_SORT(coverage->extensions, commonest_first);
}

static int least_first(const void *left, const void *right)
{
    return ORDER_OF((*(const LimitLevel *const *)left)->rank,
                    (*(const LimitLevel *const *)right)->rank);
}

const LimitLevel *spread_median(const LimitSpread *spread)
{
    LimitLevel *const *level = spread->levels.items;
    size_t below = (*level)->cards;
    while (2 * below < spread->known)
        below += (*++level)->cards;
    return *level;
}

void coverage_finish(Arena *arena, Coverage *coverage)
{
    FOR_EACH (LimitSpread, spread, coverage->spreads)
        VECTOR_SORT(spread->levels, least_first);
    tally_extensions(arena, coverage);
}

/* A host with no device at all, or with a driver that broke off, may have lost one that matters. */
bool is_not_covered(const Policy *policy, const HostRequirements *required, const Report *report)
{
    const HostGroup *group = required->group;
    return !policy_fits_report(policy, report) && report_device_count(report) &&
           !report_is_incomplete(report) && !(group && (group->count || group->requirements.count));
}

HostRequirements requirements_for_host(Arena *arena, Arena *scratch,
                                       RequirementResults *requirement_results,
                                       const Policy *policy, const Report *report, Gaps *gaps)
{
    HostRequirements required = policy_host_requirements(scratch, policy, report);
    if (required.uncertain_group)
        gaps_add(scratch, gaps, GAP_GROUP_UNKNOWN, required.uncertain_group->title);
    map_mark(arena, &requirement_results->groups_used, pointer_key(required.group));
    requirement_results->ungrouped_hosts += !required.group;
    return required;
}

bool requirement_results_add(Arena *arena, RequirementResults *requirement_results,
                             const char *host, const Check *check)
{
    if (check->verdict != VERDICT_FAILED)
        return true;
    Shortfall *shortfall = VECTOR_PUSH(arena, requirement_results->shortfalls);
    *shortfall = (Shortfall){.host = host, .group = check->required.group};
    strings_add(arena, &shortfall->reasons, check_conclusion(arena, check));
    shortfall->kind = hash_string((uintptr_t)shortfall->group, shortfall->reasons.items[0]);
    if (!check->closest)
        return false;
    FOR_EACH (const RequirementResult, result, check->closest->results) {
        if (result->met == ANSWER_YES)
            continue;
        strings_add(arena, &shortfall->reasons,
                    arena_printf(arena, "%s: found %s", result->requirement->text, result->found));
        shortfall->kind = hash_string(shortfall->kind + result->met, result->requirement->text);
    }
    return false;
}

static int by_host(const void *left, const void *right)
{
    return str_compare(((const Shortfall *)left)->host, ((const Shortfall *)right)->host);
}

void requirement_results_finish(Arena *arena, RequirementResults *requirement_results,
                                const Policy *policy, Gaps *gaps)
{
    /* A slip of the hand in a group lets its hosts fall through to the top level. */
    GapKind kind = requirement_results->ungrouped_hosts ? GAP_GROUP_MISSED : GAP_GROUP_UNUSED;
    FOR_EACH (const HostGroup, group, policy->groups)
        if (!map_get(&requirement_results->groups_used, pointer_key(group)))
            gaps_add(arena, gaps, kind, group->title);
    VECTOR_SORT(requirement_results->shortfalls, by_host);
}
