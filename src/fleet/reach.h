/* How much of a fleet a program can run on, for someone who is choosing its minimum. It lives in
 * the arena, and borrows from the host store. */
#ifndef CLREPORT_FLEET_REACH_H
#define CLREPORT_FLEET_REACH_H

#include "check/check.h"

/* Hosts that have something, that lack it, and of which that cannot be told. */
typedef struct {
    const char *name;
    size_t hosts[ANSWER_COUNT];
} Tally;
typedef VECTOR(Tally) Tallies;

/* The cards that have one value of a limit. */
typedef struct {
    const Value *value;
    uint64_t rank;
    size_t cards;
    const char *device, *host; /* the first of them */
} Level;

/* One limit over all cards. */
typedef struct {
    const Property *property;
    VECTOR(Level *) levels; /* least first */
    Map levels_by_rank;
    size_t known, unknown; /* cards */
} Spread;

typedef struct HostsAlike HostsAlike;

/* Start it zeroed. */
typedef struct {
    size_t hosts; /* those with a device, since only they say anything */
    VECTOR(Spread) spreads;
    Tallies extensions; /* that some host lacks, commonest first; a host has what any of its devices
                           has */
    Tallies requirements; /* each by itself, over the hosts that it is asked of */
    VECTOR(HostsAlike *) kinds;
    Map kinds_by_extensions, requirement_positions;
} Reach;

void reach_add_host(Arena *arena, Arena *scratch, Reach *reach, const char *host,
                    const Report *report, const Listings *listings);
void reach_add_check(Arena *arena, Arena *scratch, Reach *reach, const Check *check);
void reach_conclude(Arena *arena, Reach *reach);

const Level *spread_median(const Spread *spread); /* some card must be known */

#endif
