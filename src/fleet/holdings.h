/* One host's listings, by model. They live in the arena. */
#ifndef CLREPORT_FLEET_HOLDINGS_H
#define CLREPORT_FLEET_HOLDINGS_H

#include "policy/policy.h"

/* A model is a name with its chip and its board, under one platform. The first leaves the board
 * out. */
uint64_t listing_name_key(const Listing *listing);
uint64_t listing_model_key(const Listing *listing);

typedef struct {
    Listings listings;
    size_t cards;
} ModelDevices;
typedef VECTOR(ModelDevices) ModelDeviceLists;

ModelDeviceLists group_by_model(Arena *arena, const Listings *listings);

/* Whether the policy tolerates the differences between their memory sizes. */
bool model_devices_have_equal_sizes(const ModelDevices *devices, const Policy *policy);

/* For people: the device's name, with its board where that says more. */
const char *device_model_name(Arena *arena, const Device *device);

/* Hosts are gone through one by one, so a repeat can only be the last in the list. */
void add_host_once(Arena *arena, Strings *hosts, const char *host);

#endif
