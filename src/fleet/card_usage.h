/* Which cards a fleet's drivers serve, and which its hosts usually leave idle. */
#ifndef CLREPORT_FLEET_CARD_USAGE_H
#define CLREPORT_FLEET_CARD_USAGE_H

#include "policy/policy.h"

/* What a model of device, a driver or a platform is known to be made of, from the hosts where it
 * gives devices. */
typedef struct {
    Listing example;
    Map vendors, card_models;
} DeviceSource;

enum { ANY_SOURCE = 0 }; /* the key for all devices together */

/* Start it zeroed but for the arena, which owns it. It borrows from the host store. */
typedef struct {
    Arena *arena;
    Map models, idle, sources;
} CardUsage;

/* The listings are those that the policy covers. */
void card_usage_add(CardUsage *usage, Arena *scratch, const Report *report,
                    const Listings *covered);

/* The key is a listing_model_key, a driver_family, a platform_source_key or ANY_SOURCE. NULL if no
 * host has such a device. */
const DeviceSource *card_usage_source(const CardUsage *usage, uint64_t key);
uint64_t platform_source_key(const char *name, const char *kind);

/* A card that no platform lists. */
typedef struct {
    const Card *card;
    Finding finding;
    bool is_usual; /* no fault, and most hosts with its model leave as many idle */
    bool is_told;  /* for the caller */
} IdleCard;
typedef VECTOR(IdleCard) IdleCards;

/* Less those of a model whose devices the policy leaves out on other hosts. */
IdleCards find_idle_cards(Arena *arena, const CardUsage *usage, const Report *report);

#endif
