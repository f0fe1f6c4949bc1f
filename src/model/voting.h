/* What most, or all, of a group of devices have. Each property, and each member of a value, is
 * voted on separately, so a split over driver versions does not hide a majority. */
#ifndef CLREPORT_MODEL_VOTING_H
#define CLREPORT_MODEL_VOTING_H

#include "model/report.h"

typedef struct {
    const Value *value; /* NULL where the query is unsupported */
    size_t weight;
} Vote;

typedef struct Ballot Ballot;

typedef struct {
    PropertyId id;
    Vote vote;
} SizeVote;

/* Start it zeroed. It borrows the devices' values, but not the devices. */
typedef struct {
    size_t voters, wrapping_voters; /* see answers_is_wrapped */
    Map ballots_by_hash, sizes_by_hash;
    VECTOR(Ballot *) ballots; /* one for each distinct set of shared answers */
    VECTOR(SizeVote) sizes; /* memory sizes and measured figures, which differ from card to card */
} Poll;

/* Returns the device's shared hash. */
uint64_t poll_add(Arena *arena, Poll *poll, const Device *device);

/* Adds the votes of another poll. After that, `poll` can only be counted. */
void poll_merge(Arena *arena, Poll *poll, const Poll *other);

/* What at least half of those who know have, or at least `enough` devices, which may be SIZE_MAX.
 * A tie goes to the better value. */
Answers poll_majority(Arena *arena, const Poll *poll, size_t enough);

/* What more than half of those who know have. */
Answers poll_usual(Arena *arena, const Poll *poll);

/* Like poll_majority, but where that is no value, their error. */
Answers poll_majority_or_error(Arena *arena, const Poll *poll, size_t enough);

/* The limits and capabilities that every device is known to have. */
Answers poll_common(Arena *arena, const Poll *poll);

/* The same, but a device that did not answer does not count. */
Answers poll_common_where_known(Arena *arena, const Poll *poll);

#endif
