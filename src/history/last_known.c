/* The last known state of a host. */
#include "base/str.h"
#include "doctor/doctor.h"
#include "history/internal.h"

typedef struct {
    Arena *arena, *long_lived;
    const Diff *diff;
    const Policy *policy;
    Report *report;
    KnownParts parts;
    Map pairs;            /* by the latest report's device */
    Map paired_platforms; /* for a known platform, the one in the latest report */
    Map predecessors;     /* for such a platform, its Predecessors */
} Update;

/* The known platforms that one platform of the latest report is paired with. */
typedef struct {
    VECTOR(const Platform *) platforms;
    Listings absent;
} Predecessors;

bool may_be_truncated(const Diff *diff)
{
    return diff->after->incomplete.count && diff->pairing.only_old.count;
}

bool is_within_tolerance(const Policy *policy, const Part *part, const Property *property,
                         const Value *before, const Value *after)
{
    if (!before || !after || before->is_error || after->is_error)
        return false;
    if (property->type == TYPE_NUMBER)
        return is_tolerated(&policy->tolerances, part, property, before->number, after->number);
    bool is_within = property->type == TYPE_NUMBERS && before->count == after->count;
    for (size_t i = 0; is_within && i < before->count; i++)
        is_within = is_tolerated(&policy->tolerances, part, property, before->items[i].number,
                                 after->items[i].number);
    return is_within;
}

bool is_uninformative(const Answers *answers, const Property *property)
{
    const Value *value = answers_value(answers, property_id(property));
    if (value)
        return property->type == TYPE_PROBE && value->number == PROBE_SKIPPED;
    return answers_state(answers, property) != STATE_UNSUPPORTED;
}

static bool keeps_known_value(const Update *update, const Part *part, const Property *property)
{
    const Value *before = answers_value(part->before, property_id(property)),
                *after = part->after->of[property_id(property)];
    if (!before || before == after || property_id(property) == CARD_kernel_driver)
        return false;
    /* Absent devices stay in the last known state, so a property that counts them stays too. */
    if (property->counts_other_devices && after && after->number < before->number &&
        update->diff->pairing.only_old.count)
        return true;
    if (after && is_too_noisy(update->policy, part, property))
        return before->spread <= after->spread;
    bool has_fewer_flags_known =
        after && after->unknown_bits && after->number == (before->number & ~after->unknown_bits);
    return is_uninformative(part->after, property) || has_fewer_flags_known ||
           is_within_tolerance(update->policy, part, property, before, after);
}

/* A kernel file that the latest report did not try keeps its last build. */
static void keep_untried_builds(const Update *update, const Part *part, Answers *known)
{
    const Value *before = answers_value(part->before, DEEP_user_kernels),
                *after = answers_value(part->after, DEEP_user_kernels);
    if (!before || !after)
        return;
    Builds merged = {0};
    FOR_EACH (const Build, build, *after->builds)
        if (build->status != PROBE_SKIPPED)
            *VECTOR_PUSH(update->arena, merged) = *build;
    const Builds tried = merged;
    FOR_EACH (const Build, build, *before->builds)
        if (!builds_find(&tried, build->file, before->builds))
            *VECTOR_PUSH(update->arena, merged) = *build;
    if (merged.count > tried.count)
        known->of[DEEP_user_kernels] = value_finish(
            update->long_lived, &property_table[DEEP_user_kernels], (Value){.builds = &merged});
}

static void add_part(Update *update, const Part *part, Answers *known)
{
    FOR_EACH_PROPERTY (property)
        if (part->after && keeps_known_value(update, part, property))
            known->of[property_id(property)] = part->before->of[property_id(property)];
    if (part->after)
        keep_untried_builds(update, part, known);
    *VECTOR_PUSH(update->arena, update->parts) = (KnownPart){part, known};
}

static void add_listed_device(Update *update, Platform *platform, const Device *device)
{
    const Pair *pair = map_get(&update->pairs, pointer_key(device));
    if (!pair && may_be_truncated(update->diff))
        return;
    Device *known = &platform->devices.items[platform->devices.count++];
    *known = *device;
    if (pair)
        add_part(update, pair->part, &known->answers);
}

static void add_absent_device(Update *update, Platform *platform, const Listing *listing)
{
    Device *known = &platform->devices.items[platform->devices.count++];
    Part *part = part_of_device(update->arena, listing);
    part_move_to_old_side(part);
    *known = *listing->device;
    add_part(update, part, &known->answers);
}

/* A known platform that the latest report lacks is paired with itself. */
static const Platform *paired_platform(const Update *update, const Platform *platform)
{
    const Platform *paired = map_get(&update->paired_platforms, pointer_key(platform));
    return paired ? paired : platform;
}

static void pair_platforms(Update *update)
{
    const Diff *diff = update->diff;
    Map by_name = {0};
    FOR_EACH (Platform, platform, diff->after->platforms)
        map_put(update->arena, &by_name, text_key(platform_name(platform)), platform);
    FOR_EACH (const Platform, platform, diff->before->platforms) {
        Platform *same_name = map_get(&by_name, text_key(platform_name(platform)));
        if (same_name && (!same_name->driver || !platform->driver ||
                          driver_family(same_name->driver) == driver_family(platform->driver)))
            map_put(update->arena, &update->paired_platforms, pointer_key(platform), same_name);
    }
    FOR_EACH (Pair, pair, diff->pairing.pairs) {
        map_put(update->arena, &update->pairs, pointer_key(pair->after.device), pair);
        map_put(update->arena, &update->paired_platforms, pointer_key(pair->before.platform),
                pair->after.platform);
    }
}

static Predecessors *predecessors_of(Update *update, const Platform *paired)
{
    return map_get_or_add(update->arena, &update->predecessors, pointer_key(paired),
                          sizeof(Predecessors));
}

static void find_predecessors(Update *update)
{
    FOR_EACH (const Platform, platform, update->diff->before->platforms) {
        Predecessors *predecessors = predecessors_of(update, paired_platform(update, platform));
        *VECTOR_PUSH(update->arena, predecessors->platforms) = platform;
    }
    FOR_EACH (const Listing, listing, update->diff->pairing.only_old) {
        Predecessors *predecessors =
            predecessors_of(update, paired_platform(update, listing->platform));
        *VECTOR_PUSH(update->arena, predecessors->absent) = *listing;
    }
}

static void add_platform(Update *update, const Platform *paired, bool is_listed)
{
    const Predecessors *predecessors = predecessors_of(update, paired);
    Listings absent = predecessors->absent;
    if (!is_listed && absent.count == 0)
        return;
    Platform *known = &update->report->platforms.items[update->report->platforms.count++];
    *known = *paired;
    known->devices.count = 0;
    known->devices.capacity = paired->devices.count + absent.count;
    known->devices.items = ARENA_ARRAY(update->arena, Device, known->devices.capacity);
    FOR_EACH (const Device, device, paired->devices)
        if (is_listed)
            add_listed_device(update, known, device);
    FOR_EACH (const Listing, listing, absent)
        add_absent_device(update, known, listing);
    FOR_EACH (const Platform *, earlier, predecessors->platforms)
        add_part(update,
                 part_new(update->arena, (Part){PART_PLATFORM, platform_name(paired),
                                                .before = &(*earlier)->answers,
                                                .after = is_listed ? &paired->answers : NULL}),
                 &known->answers);
}

/* Parts point into these lists, so each is allocated at full size and never grows. */
static void update_platforms(Update *update)
{
    const Report *before = update->diff->before, *after = update->diff->after;
    Report *report = update->report;
    report->platforms.count = 0;
    report->platforms.capacity = before->platforms.count + after->platforms.count;
    report->platforms.items = ARENA_ARRAY(update->arena, Platform, report->platforms.capacity);
    pair_platforms(update);
    find_predecessors(update);
    FOR_EACH (const Platform, platform, after->platforms)
        add_platform(update, platform, true);
    FOR_EACH (const Platform, platform, before->platforms)
        if (paired_platform(update, platform) == platform)
            add_platform(update, platform, false);
}

static void add_card(Update *update, const CardPair *pair)
{
    const Report *after = update->diff->after;
    Report *report = update->report;
    /* If another model has taken a listed card's slot, the device findings report it. */
    if (!pair->after && pair->before->is_offered != ANSWER_NO &&
        report_card_at(after, card_address(pair->before)))
        return;
    Card *known = &report->cards.items[pair->after ? (size_t)(pair->after - after->cards.items)
                                                   : report->cards.count++];
    if (!pair->after)
        *known = *pair->before;
    add_part(update,
             part_new(update->arena, (Part){PART_CARD, .address = card_address(known),
                                            .before = &pair->before->answers,
                                            .after = pair->after ? &pair->after->answers : NULL}),
             &known->answers);
}

static void update_cards(Update *update)
{
    const Report *before = update->diff->before, *after = update->diff->after;
    Report *report = update->report;
    report->knows_cards |= before->knows_cards;
    report->cards.capacity = before->cards.count + after->cards.count;
    report->cards.items = ARENA_ARRAY(update->arena, Card, report->cards.capacity);
    for (size_t i = 0; i < after->cards.count; i++)
        report->cards.items[i] = after->cards.items[i];
    FOR_EACH (const CardPair, pair, update->diff->cards)
        add_card(update, pair);

    /* An absent card keeps its `is_offered`, even if its device is now linked to another card. */
    const Card *unlinked =
        arena_copy(update->arena, report->cards.items, report->cards.count * sizeof *unlinked);
    FOR_EACH (Platform, platform, report->platforms)
        FOR_EACH (Device, device, platform->devices)
            device->card = NULL;
    report_link_cards(update->arena, report);
    for (size_t i = after->cards.count; i < report->cards.count; i++)
        report->cards.items[i].is_offered = unlinked[i].is_offered;
}

static bool is_same_registration(const Driver *a, const Driver *b)
{
    return driver_family(a->library) == driver_family(b->library) ||
           (a->origin && str_ends(a->origin, ".icd") && str_equal(a->origin, b->origin));
}

static void update_drivers(Update *update)
{
    const Report *before = update->diff->before, *after = update->diff->after;
    Report *report = update->report;
    VECTOR_CLONE(update->arena, report->drivers);
    FOR_EACH (Driver, driver, report->drivers) {
        const char *path = driver->path;
        FOR_EACH (const Driver, earlier, before->drivers) {
            if (!driver_is_unusable(driver))
                break;
            if (earlier->status == DRIVER_OK && is_same_registration(driver, earlier))
                *driver = *earlier;
        }
        driver->path = str_or(path, driver->path);
    }
    if (!after->together.was_tried || drivers_clash(after))
        report->together = before->together;
}

LastKnown last_known_after(Arena *arena, Arena *long_lived, const Diff *diff, const Policy *policy)
{
    Update update = {.arena = arena,
                     .long_lived = long_lived,
                     .diff = diff,
                     .policy = policy,
                     .report = arena_copy(arena, diff->after, sizeof(Report))};
    if (diff->before->incomplete.count == 0)
        update.report->incomplete = (Strings){0};
    update_drivers(&update);
    update_platforms(&update);
    update_cards(&update);
    return (LastKnown){update.report, update.parts};
}
