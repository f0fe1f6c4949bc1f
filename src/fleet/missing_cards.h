/* Why a host lacks a device that its peers have. */
#ifndef CLREPORT_FLEET_MISSING_CARDS_H
#define CLREPORT_FLEET_MISSING_CARDS_H

#include "fleet/card_builds.h"
#include "fleet/card_usage.h"

/* One host's cards. An idle one that is given as a cause is no finding of its own. */
typedef struct {
    Arena *arena;
    const CardUsage *usage;
    const CardLayouts *layouts;
    const Report *report;
    IdleCards idle;
} MissingCards;

/* Each gives the finding its cause and its remedy, where the reports show them. The first is for
 * a model of which the host still has this listing; `key` is as for card_usage_source. */
void explain_fewer_devices(MissingCards *missing, Finding *finding, const Listing *survivor);
void explain_no_device(MissingCards *missing, Finding *finding, uint64_t key);
void explain_driver_failure(MissingCards *missing, Finding *finding, const Driver *driver);

/* Adds the idle cards that explained nothing, and that are neither usual nor only info. */
void add_other_idle_cards(const MissingCards *missing, Findings *findings);

/* The cards of this listing's model that are on the bus and idle: all, or those that are not so on
 * most hosts. */
size_t count_idle_cards(const MissingCards *missing, const Listing *listing, bool with_usual);
/* However many hosts leave them idle. */
void take_idle_cards_for_lost(MissingCards *missing, const Listing *listing);

#endif
