/* A diff's entries for people: the members that one property lost or gained share a line. */
#ifndef CLREPORT_DIFF_DIGEST_H
#define CLREPORT_DIFF_DIGEST_H

#include "policy/policy.h"
#include "render/summary.h"

/* Start it zeroed, but for the arena. */
typedef struct {
    Arena *arena;
    Entries entries;
    Map open_lines;
} Digest;

/* `entry` is the finding's own. */
void digest_add(Digest *digest, const Finding *finding, const Entry *entry);

#endif
