#include "fleet/reach.h"

#include "base/hash.h"
#include "base/str.h"
#include "model/ranking.h"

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

static void add_limits(Arena *arena, Reach *reach, const char *host, const Listing *card)
{
    while (reach->spreads.count < COUNT_OF(main_limits)) {
        const Property *property = &property_table[main_limits[reach->spreads.count]];
        VECTOR_PUSH(arena, reach->spreads)->property = property;
    }
    const Answers *answers = &card->device->answers;
    FOR_EACH (Spread, spread, reach->spreads) {
        const Property *property = spread->property;
        const Value *value = answers_value(answers, property_id(property));
        if (property->topic == TOPIC_IMAGES && !answers_number(answers, DEVICE_image_support, true))
            continue;
        spread->unknown += !value;
        if (!value)
            continue;
        uint64_t rank = value_rank(property, value);
        Level *level =
            map_obtain(arena, &spread->levels_by_rank, hash_number(0, rank), sizeof *level);
        if (level->cards == 0) {
            *level = (Level){value, rank, 0, device_name(card->device), host};
            *VECTOR_PUSH(arena, spread->levels) = level;
        }
        level->cards++;
        spread->known++;
    }
}

void reach_add_host(Arena *arena, Arena *scratch, Reach *reach, const char *host,
                    const Report *report, const Listings *listings)
{
    Listings cards = listings_by_card(scratch, listings);
    HostsAlike own = {.may_have_more = report_is_incomplete(report)};
    Map seen = {0};
    uint64_t key = 0;
    if (listings->count == 0)
        return;
    FOR_EACH (const Listing, card, cards)
        add_limits(arena, reach, host, card);
    FOR_EACH (const Listing, listing, *listings) {
        const Value *list = answers_value(&listing->device->answers, DEVICE_extensions);
        own.may_have_more |= !list;
        if (list && map_mark(scratch, &seen, list->hash)) {
            *VECTOR_PUSH(scratch, own.lists) = list;
            key += list->hash;
        }
    }
    HostsAlike *kind = map_obtain(arena, &reach->kinds_by_extensions,
                                  hash_number(key, own.may_have_more), sizeof *kind);
    if (kind->hosts++ == 0) {
        kind->may_have_more = own.may_have_more;
        for (size_t i = 0; i < own.lists.count; i++)
            *VECTOR_PUSH(arena, kind->lists) = own.lists.items[i];
        *VECTOR_PUSH(arena, reach->kinds) = kind;
    }
    reach->hosts++;
}

static Tally *obtain_tally(Arena *arena, Tallies *tallies, Map *positions, const char *name)
{
    Tally *tally = VECTOR_OBTAIN(arena, *tallies, positions, hash_string(0, name));
    if (!tally->name)
        tally->name = arena_string(arena, name);
    return tally;
}

void reach_add_check(Arena *arena, Arena *scratch, Reach *reach, const Check *check)
{
    Map seen = {0};
    for (size_t i = 0; i < check->demand.requirements.count; i++) {
        const Requirement *requirement = check->demand.requirements.items[i];
        if (map_mark(scratch, &seen, hash_string(0, requirement->text)))
            obtain_tally(arena, &reach->requirements, &reach->requirement_positions,
                         requirement->text)
                ->hosts[check_meets(scratch, check, i)]++;
    }
    if (check->demand.count > 1 && check->demand.count != COUNT_ALL)
        obtain_tally(arena, &reach->requirements, &reach->requirement_positions,
                     arena_printf(scratch, "at least %zu devices", check->wanted))
            ->hosts[check_has_enough_cards(check)]++;
}

static int commonest_first(const void *left, const void *right)
{
    const Tally *a = left, *b = right;
    int by_hosts = ORDER_OF(b->hosts[ANSWER_YES], a->hosts[ANSWER_YES]);
    return by_hosts ? by_hosts : str_compare(a->name, b->name);
}

static void tally_extensions(Arena *arena, Reach *reach)
{
    Tallies all = {0};
    Map positions = {0}, seen = {0};
    size_t doubtful = 0;
    for (size_t i = 0; i < reach->kinds.count; i++) {
        const HostsAlike *kind = reach->kinds.items[i];
        doubtful += kind->may_have_more ? kind->hosts : 0;
        for (size_t j = 0; j < kind->lists.count; j++) {
            FOR_EACH_ITEM (extension, kind->lists.items[j]) {
                if (!map_mark(arena, &seen, hash_string(i, extension->name)))
                    continue;
                Tally *tally = obtain_tally(arena, &all, &positions, extension->name);
                tally->hosts[ANSWER_YES] += kind->hosts;
                /* For now, this counts the doubtful hosts that leave no doubt here. */
                tally->hosts[ANSWER_UNKNOWN] += kind->may_have_more ? kind->hosts : 0;
            }
        }
    }
    FOR_EACH (Tally, tally, all) {
        tally->hosts[ANSWER_UNKNOWN] = doubtful - tally->hosts[ANSWER_UNKNOWN];
        tally->hosts[ANSWER_NO] =
            reach->hosts - tally->hosts[ANSWER_YES] - tally->hosts[ANSWER_UNKNOWN];
        if (tally->hosts[ANSWER_NO])
            *VECTOR_PUSH(arena, reach->extensions) = *tally;
    }
    VECTOR_SORT(reach->extensions, commonest_first);
}

static int least_first(const void *left, const void *right)
{
    return ORDER_OF((*(const Level *const *)left)->rank, (*(const Level *const *)right)->rank);
}

const Level *spread_median(const Spread *spread)
{
    Level *const *level = spread->levels.items;
    size_t below = (*level)->cards;
    while (2 * below < spread->known)
        below += (*++level)->cards;
    return *level;
}

void reach_conclude(Arena *arena, Reach *reach)
{
    FOR_EACH (Spread, spread, reach->spreads)
        VECTOR_SORT(spread->levels, least_first);
    tally_extensions(arena, reach);
}
