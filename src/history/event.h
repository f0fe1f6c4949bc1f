/* An event is one finding, with every time that any host had it. The arena of the list owns it. */
#ifndef CLREPORT_HISTORY_EVENT_H
#define CLREPORT_HISTORY_EVENT_H

#include "diff/host_changes.h"
#include "history/archive.h"
#include "policy/finding.h"

/* Where a card was last seen before it moved. */
typedef struct {
    const Chronicle *host; /* NULL if it did not move */
    const char *place;
    size_t position;
} PreviousSlot;

enum { NEVER = 0 }; /* nothing ends with the first report */

/* One time that one host had a finding. */
typedef struct {
    const Chronicle *host;
    size_t began, ended; /* the first report that showed it, and the first that showed it undone */
    bool lasts;          /* it is a state, such as a loss, and not a happening, such as a move */
    Strings places, ids; /* of the devices or cards concerned */
    const char *former_id; /* of the card that was in the slot before */
    PreviousSlot from;
} Episode;

/* Something else that changed with the same report, and may be the cause. */
typedef struct {
    HostChange change;
    Strings hosts;
} Circumstance;

typedef struct {
    Finding finding;          /* with no place and no count */
    bool flaps;               /* on these hosts it came, went and came again */
    VECTOR(Episode) episodes; /* by host, and then by time */
    VECTOR(Circumstance) circumstances;
    Map circumstance_positions;
    size_t serial; /* in the order of their making */
} Event;

/* Start it zeroed but for the arena. */
typedef struct {
    Arena *arena;
    VECTOR(Event *) list;
    SizeGroups groups;
    Map by_group;
} Events;

/* The event of the findings that say the same as this one. It keeps a copy. */
Event *events_find(Events *events, const Finding *finding, bool flaps);
/* Episodes come host by host. What they and the changes refer to is copied. */
void event_add_episode(Arena *arena, Event *event, const Episode *episode,
                       const HostChanges *changes);

/* In the order in which they are told. */
typedef enum {
    EVENT_OPEN,
    EVENT_FLAPPING,
    EVENT_RESOLVED,
    EVENT_OTHER,
    EVENT_STATUS_COUNT
} EventStatus;
extern const char *const event_status_names[EVENT_STATUS_COUNT];

/* Whether it is for the worse, whatever a policy makes of that. */
bool finding_is_negative(const Finding *finding);
/* Whether it is a regression or a warning that no policy accepts. */
bool finding_is_unaccepted_problem(const Finding *finding);
bool finding_is_driver_update(const Finding *finding);

EventStatus event_status(const Event *event);
Strings event_hosts(Arena *arena, const Event *event); /* sorted, with those that a card left */
Dates event_dates(const Event *event);                 /* of its beginnings */

/* By course, then worst first, then by date. */
void events_sort(Events *events);

const Record *episode_began(const Episode *episode);
const Record *episode_ended(const Episode *episode); /* NULL if it has not */

#endif
