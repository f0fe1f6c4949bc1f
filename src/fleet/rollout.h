/* What a newer driver or kernel took from one model of card. The majority cannot show that, since
 * it changes sides halfway through a rollout. */
#ifndef CLREPORT_FLEET_ROLLOUT_H
#define CLREPORT_FLEET_ROLLOUT_H

#include "fleet/card_counts.h"
#include "model/voting.h"
#include "policy/policy.h"

typedef struct Reference Reference;

/* The cards that run one driver version on one kernel. */
typedef struct {
    const char *driver, *kernel; /* NULL where not known */
    Poll poll;
    DeviceCounts device_counts;
    VECTOR(Reference) references; /* what they are held against in place of the majority */
} VersionGroup;

/* Start it zeroed. It borrows the reports' values. */
typedef struct {
    VECTOR(VersionGroup *) groups;
    Map by_versions;
    Arena *arena;    /* these two are set by rollout_finish */
    Map *took_cards; /* the answers of rollout_took_cards, which each host asks for */
} Rollout;

VersionGroup *rollout_join(Arena *arena, Rollout *rollout, const Report *report,
                           const Listing *listing);

/* Call it once every card has voted in its cohort. */
void rollout_finish(Arena *arena, Rollout *rollout, bool is_cpu, const Policy *policy);

/* How a card that has joined differs from the majority, and in what was lost, from the older
 * version. */
Findings rollout_compare(Arena *arena, const Rollout *rollout, const Answers *majority,
                         const Report *report, const Listing *listing, const Policy *policy);

/* Whether three in four hosts with fewer cards run a newer driver or kernel than any with the full
 * number. */
bool rollout_took_cards(const Rollout *rollout, size_t full, size_t fewer);

const char *report_kernel(const Report *report); /* or NULL */

#endif
