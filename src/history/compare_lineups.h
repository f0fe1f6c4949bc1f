/* Decides which devices stand side by side. It follows each through the columns by diff's pairing,
 * and makes one lineup of those that are equal wherever both are there. */
#ifndef CLREPORT_HISTORY_COMPARE_LINEUPS_H
#define CLREPORT_HISTORY_COMPARE_LINEUPS_H

#include "history/compare_columns.h"

enum { MOST_LINEUPS = 256 };

/* A lineup's devices in one column. */
typedef struct {
    const Listing *listing; /* one of them; NULL if there is none */
    uint64_t likeness;
    size_t count;
    Strings locations;
    bool has_lost, has_gained; /* a device since the left neighbour, as diff tells it */
} Seat;

typedef struct {
    Seat *seats; /* one for each column */
} Lineup;
typedef VECTOR(Lineup) Lineups;

/* It sets each column's `meets_strangers`, and gives up at one more than MOST_LINEUPS. */
Lineups line_up(Arena *arena, ReportColumns *columns);

#endif
