/* Equal findings of many hosts as one problem. Problems live in the arena, and borrow only the
 * hosts' names. */
#ifndef CLREPORT_FLEET_PROBLEMS_H
#define CLREPORT_FLEET_PROBLEMS_H

#include "fleet/attribution.h"

/* One card that a host lacks. */
typedef struct {
    const char *host;
    const char *address, *uuid; /* NULL where no report says */
    size_t has, should_have;    /* cards of its model */
} LostCard;

typedef struct {
    Finding finding;   /* its places are its hosts */
    const char *peers; /* "partition=a" with --group-by, or else NULL */
    Attributions follows;
    VECTOR(LostCard) lost_cards;
} Problem;
typedef VECTOR(Problem *) Problems;

/* Gathers the problems of one group of peers. Start it zeroed but for the first three members. */
typedef struct {
    Arena *arena;
    const char *peers;
    bool has_many_hosts;
    Problems problems;
    SizeGroups index;
} ProblemList;

/* One host's report, with its baseline or NULL. */
typedef struct {
    const char *host;
    const Report *report, *earlier;
    Map card_counts; /* starts zeroed; problems_add fills it in the scratch arena */
} HostReports;

void problems_add(ProblemList *list, Arena *scratch, Finding finding, HostReports *of);

/* Worst first, and of those the ones with most hosts. */
void problems_sort(Problems *problems);

/* Lower is worse. */
int finding_rank(const Finding *finding);

#endif
