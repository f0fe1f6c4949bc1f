/* An entry under `accept`: findings that a team has decided to live with, and how far. Its strings
 * are borrowed from the document. */
#ifndef CLREPORT_POLICY_ACCEPTANCE_H
#define CLREPORT_POLICY_ACCEPTANCE_H

#include "policy/bound.h"
#include "policy/selector.h"

typedef struct {
    Selector selector;
    Bounds bounds;         /* from `down_to`, one for each property that can take it */
    Strings related_names; /* from `with`: all that may go with a finding */
    Bounds derived;        /* for those of them that were given a bound */
    size_t count;          /* of devices on one host; 0 for any number */
    const char *reason;
    const char *expires; /* the last day on which it holds */
    uint32_t line;
    bool has_with, has_expired, was_used;
} Acceptance;
typedef VECTOR(Acceptance) Acceptances;

/* `today` is a date such as "2026-12-25". */
bool acceptance_read(Arena *arena, const Node *entry, const char *today, Acceptance *acceptance,
                     Error *error);

/* The accepting of one host's findings. The last two members start zeroed. */
typedef struct {
    Arena *arena;
    Acceptances *acceptances;
    const SelectorIndex *index; /* of those */
    const char *host;
    Acceptance *fell_short; /* the latest that named the finding in vain */
    Map spent;              /* of each entry's count */
} AcceptanceMatch;

/* Accepts the finding and returns the entry that does, or notes in it which one fell short. */
const Acceptance *acceptance_match(AcceptanceMatch *match, Finding *finding);

/* Whether a follower goes with a finding that this entry accepts. If not, it notes why. */
bool acceptance_covers_derived(Arena *arena, const Acceptance *acceptance, Finding *derived_limit);

#endif
