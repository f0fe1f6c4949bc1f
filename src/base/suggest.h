/* Finds the valid name nearest to a mistyped one. Set `typed`, offer every candidate, then ask.
 * Candidates are borrowed. */
#ifndef CLREPORT_BASE_SUGGEST_H
#define CLREPORT_BASE_SUGGEST_H

#include "base/arena.h"

typedef struct {
    const char *typed;
    const char *nearest;
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

/* The nearest candidate if it is close enough to be a slip of the hand, else NULL. */
const char *suggestion_if_close(const Suggestion *suggestion);

/* "; did you mean 'x'?" when one of the names is close, else "; expected one of x, y". */
const char *suggest_among(Arena *arena, const char *typed, const char *const *names, size_t count);

#endif
