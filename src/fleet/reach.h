/* How much of a fleet a program can run on, for someone who is choosing its minimum. It lives in
 * the arena, and borrows from the host store. */
#ifndef CLREPORT_FLEET_REACH_H
#define CLREPORT_FLEET_REACH_H

#include "check/check.h"

/* Hosts that have something, that lack it, and of which that cannot be told. */
typedef struct {
    const char *name;
    size_t hosts[ANSWER_COUNT];
} HostCounts;
typedef VECTOR(HostCounts) HostCountList;

/* The cards that have one value of a limit. */
typedef struct {
    const Value *value;
    uint64_t rank;
    size_t cards;
    const char *device, *host; /* the first of them */
} LimitLevel;

/* One limit over all cards. */
typedef struct {
    const Property *property;
    VECTOR(LimitLevel *) levels; /* least first */
    Map levels_by_rank;
    size_t known, unknown; /* cards */
} LimitSpread;

typedef struct HostsAlike HostsAlike;

/* Start it zeroed. */
typedef struct {
    size_t hosts; /* those with a device, since only they say anything */
    VECTOR(LimitSpread) spreads;
    HostCountList extensions;   /* that some host lacks, commonest first; a host has what any of its
                             devices   has */
    HostCountList requirements; /* each by itself, over the hosts that it is asked of */
    VECTOR(HostsAlike *) kinds;
    Map kinds_by_extensions, requirement_positions;
} Coverage;

void coverage_add_host(Arena *arena, Arena *scratch, Coverage *coverage, const char *host,
                       const Report *report, const Listings *listings);
void coverage_add_check(Arena *arena, Arena *scratch, Coverage *coverage, const Check *check);
void coverage_finish(Arena *arena, Coverage *coverage);

const LimitLevel *spread_median(const LimitSpread *spread); /* some card must be known */

#endif
