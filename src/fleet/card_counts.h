/* How many cards of one model the hosts have, and which of those counts are by design. A fleet may
 * well have nodes of 4 and of 8, but a node of 7 among them has lost one. */
#ifndef CLREPORT_FLEET_CARD_COUNTS_H
#define CLREPORT_FLEET_CARD_COUNTS_H

#include "base/map.h"
#include "base/vector.h"

/* The hosts that have one number of cards. */
typedef struct {
    size_t cards, hosts;
    Strings addresses;
    Map hosts_by_address;
} DeviceCount;

/* Start it zeroed. */
typedef struct {
    VECTOR(DeviceCount) counts;
    size_t hosts;
} DeviceCounts;

/* Adds a host. The result stays where it is until the next one is added. */
DeviceCount *device_counts_add(Arena *arena, DeviceCounts *all, size_t cards);
void device_count_add_address(Arena *arena, DeviceCount *count, const char *address);

DeviceCount *device_counts_find(const DeviceCounts *all, size_t cards); /* or NULL */

/* Whether it is a number such as 7, with which few hosts are built. */
bool device_count_is_odd(size_t cards);

/* What a host that was added with this many cards is meant to have. Where the user has said that
 * the hosts are alike, they are of one kind. */
const DeviceCount *device_counts_expect(const DeviceCounts *all, size_t cards, bool are_alike);

/* The addresses at which most of these hosts have a card. */
Strings device_count_usual_addresses(Arena *arena, const DeviceCount *count);

#endif
