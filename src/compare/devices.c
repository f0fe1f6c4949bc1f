/* Decides which devices stand side by side. */
#include "base/hash.h"
#include "base/str.h"
#include "compare/internal.h"

/* A track follows one device through the reports: it is an array of one DeviceColumn per column. */
typedef struct {
    Arena *arena;
    ReportColumns *columns;
    VECTOR(DeviceColumn *) tracks;
    Map by_device;
} Aligner;

static DeviceColumn *track_of(const Aligner *aligner, const Listing *listing)
{
    return map_get(&aligner->by_device, pointer_key(listing->device));
}

static uint64_t hash_of(const Listing *listing)
{
    const Card *card = listing->device->card;
    uint64_t hash = hash_number(device_shared_hash(listing->device),
                                answers_hash(&listing->platform->answers, property_is_comparable));
    return card ? hash_number(hash, answers_hash(&card->answers, property_is_comparable)) : hash;
}

static void place_device(Aligner *aligner, DeviceColumn *track, size_t column,
                         const Listing *listing)
{
    track[column] = (DeviceColumn){.listing = listing, .hash = hash_of(listing), .count = 1};
    if (listing_location(listing))
        strings_add(aligner->arena, &track[column].locations, listing_location(listing));
    map_put(aligner->arena, &aligner->by_device, pointer_key(listing->device), track);
}

static bool have_one_name(const Listings *listings)
{
    FOR_EACH (const Listing, listing, *listings)
        if (!str_equal(device_name(listing->device), device_name(listings->items[0].device)))
            return false;
    return listings->count > 0;
}

/* Two different machines are shown with their devices side by side, though the diff does not pair
 * them. That is not done if a fault removed a device or may hide one. */
static bool can_align_unrelated(const Diff *diff)
{
    const Pairing *pairing = &diff->pairing;
    FOR_EACH (const Finding, finding, diff->findings)
        if (finding->rule == RULE_DRIVER_FAILED || finding->rule == RULE_DRIVER_RECOVERED)
            return false;
    return diff->hidden.count == 0 && !(diff->unasked.count && pairing->pairs.count) &&
           have_one_name(&pairing->only_old) && have_one_name(&pairing->only_new) &&
           (pairing->pairs.count == 0 || str_equal(device_kind(pairing->only_old.items[0].device),
                                                   device_kind(pairing->only_new.items[0].device)));
}

static void place_unrelated(Aligner *aligner, size_t column, Diff *diff)
{
    const Listings *old = &diff->pairing.only_old, *new = &diff->pairing.only_new;
    for (size_t i = 0; i < MIN(old->count, new->count); i++)
        place_device(aligner, track_of(aligner, &old->items[i]), column, &new->items[i]);
    note_one_sided_properties(aligner->arena, &diff->gaps, &old->items[0].device->answers,
                              &new->items[0].device->answers, false);
}

/* A device that was absent for some columns continues its old track. */
static void place_returning(Aligner *aligner, size_t column)
{
    const ReportColumn *columns = aligner->columns->items;
    for (size_t earlier = column - 1; earlier-- > 0;) {
        Pairing pairing =
            pair_devices(aligner->arena, columns[earlier].report, columns[column].report);
        FOR_EACH (const Pair, pair, pairing.pairs) {
            DeviceColumn *track = track_of(aligner, &pair->before);
            if (!track_of(aligner, &pair->after) && !track[column - 1].count &&
                !track[column].count)
                place_device(aligner, track, column, &pair->after);
        }
    }
}

static void place_remaining(Aligner *aligner, size_t column)
{
    Listings listings = report_listings(aligner->arena, aligner->columns->items[column].report);
    FOR_EACH (const Listing, listing, listings) {
        if (track_of(aligner, listing))
            continue;
        DeviceColumn *track = ARENA_ARRAY(aligner->arena, DeviceColumn, aligner->columns->count);
        *VECTOR_PUSH(aligner->arena, aligner->tracks) = track;
        place_device(aligner, track, column, listing);
    }
}

static void mark_parts(Arena *arena, Map *by_answers, const Parts *parts)
{
    FOR_EACH (const Part *, part, *parts)
        map_mark(arena, by_answers,
                 pointer_key((*part)->before ? (*part)->before : (*part)->after));
}

static void align_column(Aligner *aligner, size_t position)
{
    ReportColumn *column = &aligner->columns->items[position];
    Diff *diff = &column->diff;
    FOR_EACH (const Pair, pair, diff->pairing.pairs)
        place_device(aligner, track_of(aligner, &pair->before), position, &pair->after);
    column->devices_unrelated = can_align_unrelated(diff);
    if (column->devices_unrelated)
        place_unrelated(aligner, position, diff);
    else if (diff->pairing.only_new.count)
        place_returning(aligner, position);
    place_remaining(aligner, position);
    Map hidden = {0};
    mark_parts(aligner->arena, &hidden, &diff->hidden);
    mark_parts(aligner->arena, &hidden, &diff->unasked);
    FOR_EACH (const Listing, listing, diff->pairing.only_old)
        track_of(aligner, listing)[position].has_lost =
            !map_get(&hidden, pointer_key(&listing->device->answers));
    FOR_EACH (const Listing, listing, diff->pairing.only_new)
        track_of(aligner, listing)[position].has_gained =
            !map_get(&hidden, pointer_key(&listing->device->answers));
}

static bool devices_are_equal(const DeviceColumn *one, const DeviceColumn *other)
{
    if (one->hash != other->hash ||
        !devices_have_equal_speed(one->listing->device, other->listing->device))
        return false;
    FOR_EACH_PROPERTY (property)
        if (property_is_memory_size(property) &&
            !sizes_nearly_equal(
                answers_number(&one->listing->device->answers, property_id(property), 0),
                answers_number(&other->listing->device->answers, property_id(property), 0)))
            return false;
    return true;
}

static bool belongs_to_group(const DeviceColumn *track, const RowGroup *group, size_t width)
{
    bool overlap = false;
    for (size_t i = 0; i < width; i++) {
        if (!track[i].count || !group->columns[i].count)
            continue;
        if (!devices_are_equal(&track[i], &group->columns[i]))
            return false;
        overlap = true;
    }
    return overlap;
}

static void merge_column(Arena *arena, DeviceColumn *devices, const DeviceColumn *single)
{
    if (!devices->count) {
        devices->listing = single->listing;
        devices->hash = single->hash;
    }
    if (single->locations.count)
        strings_add(arena, &devices->locations, single->locations.items[0]);
    devices->count += single->count;
    devices->has_lost |= single->has_lost;
    devices->has_gained |= single->has_gained;
}

static void add_track(Arena *arena, RowGroups *groups, DeviceColumn *track, size_t width)
{
    FOR_EACH (RowGroup, group, *groups) {
        if (!belongs_to_group(track, group, width))
            continue;
        for (size_t i = 0; i < width; i++)
            merge_column(arena, &group->columns[i], &track[i]);
        return;
    }
    VECTOR_PUSH(arena, *groups)->columns = track;
}

RowGroups align_devices(Arena *arena, ReportColumns *columns)
{
    Aligner aligner = {.arena = arena, .columns = columns};
    RowGroups groups = {0};
    place_remaining(&aligner, 0);
    for (size_t i = 1; i < columns->count; i++)
        align_column(&aligner, i);
    for (size_t i = 0; i < aligner.tracks.count && groups.count <= MAX_ROW_GROUPS; i++)
        add_track(arena, &groups, aligner.tracks.items[i], columns->count);
    return groups;
}

static void add_driver_track(Aligner *aligner, RowGroups *groups, const Listings *of_device,
                             const Map *positions)
{
    Arena *arena = aligner->arena;
    DeviceColumn *track = ARENA_ARRAY(arena, DeviceColumn, aligner->columns->count);
    FOR_EACH (const Listing, listing, *of_device) {
        size_t column = 0;
        map_find_position(positions, pointer_key(listing->platform), &column);
        place_device(aligner, track, column, listing);
        if (listing != of_device->items)
            note_one_sided_properties(arena, &aligner->columns->items[column].diff.gaps,
                                      &listing[-1].device->answers, &listing->device->answers,
                                      false);
    }
    add_track(arena, groups, track, aligner->columns->count);
}

RowGroups align_drivers(Arena *arena, ReportColumns *columns)
{
    ReportColumn whole = columns->items[0];
    Listings listings = report_listings(arena, whole.report);
    size_t devices = listings_one_per_device(arena, &listings).count;
    Listings *by_device = ARENA_ARRAY(arena, Listings, devices);
    FOR_EACH (const Listing, listing, listings)
        *VECTOR_PUSH(arena, by_device[listing->physical]) = *listing;

    Map positions = {0};
    *columns = (ReportColumns){0};
    FOR_EACH (const Listing, listing, listings)
        if (by_device[listing->physical].count > 1)
            *VECTOR_GET_OR_ADD(arena, *columns, &positions, pointer_key(listing->platform)) =
                (ReportColumn){whole.report, listing->platform, .origin = whole.origin};
    Aligner aligner = {.arena = arena, .columns = columns};
    RowGroups groups = {0};
    for (size_t i = 0;
         i < devices && groups.count <= MAX_ROW_GROUPS && columns->count <= MAX_COLUMNS; i++)
        if (by_device[i].count > 1)
            add_driver_track(&aligner, &groups, &by_device[i], &positions);
    return groups;
}

size_t column_before(const ReportComparison *comparison, const RowGroup *group, size_t column)
{
    size_t before = column - 1;
    while (comparison->is_of_drivers && before && !group->columns[before].count)
        before--;
    return before;
}
