/* Follows the findings of one host from report to report: when each began, on which device, and
 * when it was undone. */
#ifndef CLREPORT_HISTORY_SPELLS_H
#define CLREPORT_HISTORY_SPELLS_H

#include "history/event.h"
#include "history/last_known.h"

/* One finding on one platform, device or card, or on the host as a whole. */
typedef struct {
    const Finding *finding;
    HostChanges circumstances;
    const char *place, *uuid;
    size_t began, ended; /* as in an Episode */
    bool lasts;
    /* While it is followed: */
    const Answers *subject; /* in what is last known; NULL for the host as a whole */
    const Value *origin;    /* the property's value before it began */
    const Value *judged;    /* the last value that was held against that */
    bool is_superseded;
} OpenFinding;
typedef VECTOR(OpenFinding *) OpenFindings;

/* Start it zeroed but for the arena, which owns the spells, and the policy. */
typedef struct {
    Arena *arena;
    const Policy *policy;
    OpenFindings all; /* in the order in which they began */
    OpenFindings followed;
} Tracker;

/* What one report brought. */
typedef struct {
    size_t position;
    const Report *report;
    Findings findings; /* against what was last known */
    HostChanges host_changes;
    Parts parts;
} Step;

void tracker_take(Tracker *tracker, Arena *scratch, const Step *step);

#endif
