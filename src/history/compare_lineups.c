#include "history/compare_lineups.h"

#include "base/hash.h"
#include "base/str.h"
#include "diff/one_sided.h"

/* A track is the seats of a single device. */
typedef struct {
    Arena *arena;
    ReportColumns *columns;
    VECTOR(Seat *) tracks;
    Map by_device;
} Tracker;

static uint64_t device_key(const Listing *listing)
{
    return hash_number(0, (uintptr_t)listing->device);
}

static Seat *track_of(const Tracker *tracker, const Listing *listing)
{
    return map_get(&tracker->by_device, device_key(listing));
}

static uint64_t likeness_of(const Listing *listing)
{
    const BusCard *card = listing->device->bus_card;
    uint64_t likeness =
        hash_number(device_shared_hash(listing->device),
                    answers_hash(&listing->platform->answers, property_is_comparable));
    return card ? hash_number(likeness, answers_hash(&card->answers, property_is_comparable))
                : likeness;
}

static void take_seat(Tracker *tracker, Seat *track, size_t column, const Listing *listing)
{
    track[column] = (Seat){.listing = listing, .likeness = likeness_of(listing), .count = 1};
    if (listing_location(listing))
        strings_add(tracker->arena, &track[column].locations, listing_location(listing));
    map_put(tracker->arena, &tracker->by_device, device_key(listing), track);
}

static bool are_of_one_model(const Listings *listings)
{
    FOR_EACH (const Listing, listing, *listings)
        if (!str_equal(device_name(listing->device), device_name(listings->items[0].device)))
            return false;
    return listings->count > 0;
}

/* Whoever compares two unlike machines wants their devices side by side, though none is the other.
 * But a device that a fault took or may hide has no stranger put in its place. */
static bool are_strangers_comparable(const Diff *diff)
{
    const Pairing *pairing = &diff->pairing;
    FOR_EACH (const Finding, finding, diff->findings)
        if (finding->rule == RULE_DRIVER_FAILED || finding->rule == RULE_DRIVER_RECOVERED)
            return false;
    return diff->devices_not_compared.count == 0 && are_of_one_model(&pairing->only_old) &&
           are_of_one_model(&pairing->only_new) &&
           (pairing->pairs.count == 0 || str_equal(device_kind(pairing->only_old.items[0].device),
                                                   device_kind(pairing->only_new.items[0].device)));
}

static void seat_strangers(Tracker *tracker, size_t column, Diff *diff)
{
    const Listings *old = &diff->pairing.only_old, *new = &diff->pairing.only_new;
    for (size_t i = 0; i < SMALLER(old->count, new->count); i++)
        take_seat(tracker, track_of(tracker, &old->items[i]), column, &new->items[i]);
    note_one_sided(tracker->arena, &diff->gaps, &old->items[0].device->answers,
                   &new->items[0].device->answers, false);
}

/* A device that was away for a while goes on in the track that it left. */
static void seat_returners(Tracker *tracker, size_t column)
{
    const ReportColumn *columns = tracker->columns->items;
    for (size_t earlier = column - 1; earlier-- > 0;) {
        Pairing pairing =
            pair_devices(tracker->arena, columns[earlier].report, columns[column].report);
        FOR_EACH (const Pair, pair, pairing.pairs) {
            Seat *track = track_of(tracker, &pair->before);
            if (!track_of(tracker, &pair->after) && !track[column - 1].count &&
                !track[column].count)
                take_seat(tracker, track, column, &pair->after);
        }
    }
}

static void seat_the_rest(Tracker *tracker, size_t column)
{
    Listings listings = report_listings(tracker->arena, tracker->columns->items[column].report);
    FOR_EACH (const Listing, listing, listings) {
        if (track_of(tracker, listing))
            continue;
        Seat *track = ARENA_ARRAY(tracker->arena, Seat, tracker->columns->count);
        *VECTOR_PUSH(tracker->arena, tracker->tracks) = track;
        take_seat(tracker, track, column, listing);
    }
}

/* Diff names such a device first, and then says where it is. */
static bool may_be_hidden(const Diff *diff, const Listing *listing)
{
    for (size_t i = 0; i < diff->devices_not_compared.count; i++)
        if (str_starts(diff->devices_not_compared.items[i], device_name(listing->device)))
            return true;
    return false;
}

static void follow_step(Tracker *tracker, size_t position)
{
    ReportColumn *column = &tracker->columns->items[position];
    Diff *diff = &column->diff;
    FOR_EACH (const Pair, pair, diff->pairing.pairs)
        take_seat(tracker, track_of(tracker, &pair->before), position, &pair->after);
    column->meets_strangers = are_strangers_comparable(diff);
    if (column->meets_strangers)
        seat_strangers(tracker, position, diff);
    else if (diff->pairing.only_new.count)
        seat_returners(tracker, position);
    seat_the_rest(tracker, position);
    FOR_EACH (const Listing, listing, diff->pairing.only_old)
        track_of(tracker, listing)[position].has_lost = !may_be_hidden(diff, listing);
    FOR_EACH (const Listing, listing, diff->pairing.only_new)
        track_of(tracker, listing)[position].has_gained = !may_be_hidden(diff, listing);
}

static bool are_equal(const Seat *one, const Seat *other)
{
    if (one->likeness != other->likeness ||
        !devices_are_as_fast(one->listing->device, other->listing->device))
        return false;
    FOR_EACH_PROPERTY (property)
        if (property_is_memory_size(property) &&
            !sizes_nearly_equal(
                answers_number(&one->listing->device->answers, property_id(property), 0),
                answers_number(&other->listing->device->answers, property_id(property), 0)))
            return false;
    return true;
}

static bool belongs(const Seat *track, const Lineup *lineup, size_t width)
{
    bool have_met = false;
    for (size_t i = 0; i < width; i++) {
        if (!track[i].count || !lineup->seats[i].count)
            continue;
        if (!are_equal(&track[i], &lineup->seats[i]))
            return false;
        have_met = true;
    }
    return have_met;
}

static void join(Arena *arena, Seat *seat, const Seat *single)
{
    if (!seat->count) {
        seat->listing = single->listing;
        seat->likeness = single->likeness;
    }
    if (single->locations.count)
        strings_add(arena, &seat->locations, single->locations.items[0]);
    seat->count += single->count;
    seat->has_lost |= single->has_lost;
    seat->has_gained |= single->has_gained;
}

static void add_track(Arena *arena, Lineups *lineups, Seat *track, size_t width)
{
    FOR_EACH (Lineup, lineup, *lineups) {
        if (!belongs(track, lineup, width))
            continue;
        for (size_t i = 0; i < width; i++)
            join(arena, &lineup->seats[i], &track[i]);
        return;
    }
    VECTOR_PUSH(arena, *lineups)->seats = track;
}

Lineups line_up(Arena *arena, ReportColumns *columns)
{
    Tracker tracker = {.arena = arena, .columns = columns};
    Lineups lineups = {0};
    seat_the_rest(&tracker, 0);
    for (size_t i = 1; i < columns->count; i++)
        follow_step(&tracker, i);
    for (size_t i = 0; i < tracker.tracks.count && lineups.count <= MOST_LINEUPS; i++)
        add_track(arena, &lineups, tracker.tracks.items[i], columns->count);
    return lineups;
}
