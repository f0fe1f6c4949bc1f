#include "fleet/holdings.h"

#include "base/hash.h"
#include "base/str.h"
#include "model/wrapped.h"

uint64_t listing_name_key(const Listing *listing)
{
    return hash_string(
        hash_string(hash_string(0, platform_name(listing->platform)), listing->model.name),
        listing->model.chip);
}

/* AMD's device name is that of the chip, which several boards share. */
uint64_t listing_model_key(const Listing *listing)
{
    return hash_string(listing_name_key(listing),
                       str_or(answers_text(&listing->device->answers, DEVICE_board_name_amd), ""));
}

ModelDeviceLists group_by_model(Arena *arena, const Listings *listings)
{
    ModelDeviceLists models = {.items = ARENA_ARRAY(arena, ModelDevices, listings->count),
                               .capacity = listings->count};
    Map by_model = {0}, cards_seen = {0};
    FOR_EACH (const Listing, listing, *listings) {
        uint64_t key = listing_model_key(listing);
        if (!map_get(&by_model, key))
            map_put(arena, &by_model, key, &models.items[models.count++]);
        ModelDevices *devices = map_get(&by_model, key);
        *VECTOR_PUSH(arena, devices->listings) = *listing;
        devices->cards += map_mark(arena, &cards_seen, hash_number(key, listing->physical));
    }
    return models;
}

bool model_devices_have_equal_sizes(const ModelDevices *devices, const Policy *policy)
{
    const Answers *first = &devices->listings.items->device->answers;
    FOR_EACH_PROPERTY (property) {
        if (!property_is_memory_size(property) || !property_is_comparable(property))
            continue;
        uint64_t least = UINT64_MAX, most = 0;
        FOR_EACH (const Listing, listing, devices->listings) {
            const Answers *answers = &listing->device->answers;
            uint64_t size = is_wrapped(answers, property)
                                ? 0
                                : answers_number(answers, property_id(property), 0);
            least = MIN(least, size);
            most = MAX(most, size);
        }
        if (!is_tolerated(&policy->tolerances, (AnswerPair){first, first}, property, least, most))
            return false;
    }
    return true;
}

const char *device_model_name(Arena *arena, const Device *device)
{
    const char *name = device_name(device),
               *board = str_or(answers_text(&device->answers, DEVICE_board_name_amd), "");
    return *board ? arena_printf(arena, "%s (%s)", name, board) : name;
}

void add_host_once(Arena *arena, Strings *hosts, const char *host)
{
    if (!hosts->count || hosts->items[hosts->count - 1] != host)
        strings_add(arena, hosts, host);
}
