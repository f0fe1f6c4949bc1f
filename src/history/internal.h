/* What the files of this folder share. Each report of a host is compared with the host's last known
 * state. Each finding is tracked until it is undone, and the findings of all hosts are joined into
 * events. */
#ifndef CLREPORT_HISTORY_INTERNAL_H
#define CLREPORT_HISTORY_INTERNAL_H

#include "base/str.h"
#include "history/history.h"

/* A name that several machines have stands for all of them. */
static inline bool query_covers_host(const HistoryQuery *query, const Host *host)
{
    return !query->host || str_equal(host_latest(query->host)->name, host_latest(host)->name);
}

/* Whether it began or ended at that time or later. */
static inline bool episode_is_since(const Episode *episode, int64_t since)
{
    return is_since(episode->ended == NEVER ? episode_began(episode) : episode_ended(episode),
                    since);
}

/* reports.c: adds the times when the host was silent, and its reports from the future. */
void note_timing_gaps(Arena *arena, ReportInterval timing, const Host *host, Gaps *gaps);

/* The reports after which the host was silent for long, and then came back. */
typedef VECTOR(size_t) Positions;
Positions find_pauses(Arena *arena, ReportInterval timing, const Host *host);

/* last_known.c: what is last known of a host, in the shape of a report. It is the latest report,
 * except where that would make the next diff miss something:
 *
 *   - an answer that is unknown or an error stays as it was last read;
 *   - a number that moved within its tolerance stays where it was, so that drift adds up;
 *   - of two measured figures that are too noisy to compare, the steadier one stays;
 *   - a file of kernels that was not tried stays as it last built;
 *   - a device or a card that is gone or hidden stays, to be compared when it returns;
 *   - a driver that failed stays as it worked.
 *
 * A diff against it therefore reports a loss for as long as the loss lasts. */

/* A part that was known before the latest report. Its `after` is NULL if that report lacks it. */
typedef struct {
    const Part *part;
    Answers *answers; /* its answers in the new last known state */
} KnownPart;
typedef VECTOR(KnownPart) KnownParts;

typedef struct {
    const Report *report;
    KnownParts parts;
} LastKnown;

/* The diff is from the last known state to the latest report, and the values of both are in a
 * store. The result does not point into the old state's arena: new values go into `long_lived`. */
LastKnown last_known_after(Arena *arena, Arena *long_lived, const Diff *diff, const Policy *policy);

/* Whether the latest report is a truncated dump that lacks known devices. An unpaired device in it
 * may then be a known one that was cut short. */
bool may_be_truncated(const Diff *diff);

/* Whether both are numbers, or lists of them, and no further apart than the policy allows. */
bool is_within_tolerance(const Policy *policy, const Part *part, const Property *property,
                         const Value *before, const Value *after);

/* Whether the answer says nothing about the hardware, as with a probe that was skipped. */
bool is_uninformative(const Answers *answers, const Property *property);

/* tracking.c: follows the findings of one host from report to report */

/* One finding on one part, or on the host as a whole. */
typedef struct {
    const Finding *finding;
    HostChanges context;
    const char *place, *uuid;
    size_t began, ended, of_model; /* as in an Episode */
    size_t lost_at; /* its device was gone from this position until the finding's end, or NEVER */
    bool is_lasting;

    /* While it is open: */
    const Answers *subject;     /* its part, in what is last known; NULL for the host as a whole */
    const Value *original;      /* the property's value before it began */
    const Value *last_compared; /* the last value that was compared with the original */
    bool is_superseded;
} TrackedFinding;
typedef VECTOR(TrackedFinding *) TrackedFindings;

/* All the host's findings. It adds the gaps of the reports from `since` on. */
TrackedFindings track_findings(Arena *arena, const Host *host, Policy *policy, int64_t since,
                               Gaps *gaps);

/* events.c: an event is one finding, with the episodes of all hosts that have one status */

typedef enum {
    EVENT_OPEN,
    EVENT_FLAPPING,
    EVENT_RESOLVED,
    EVENT_OTHER,
    EVENT_STATUS_COUNT
} EventStatus;

typedef struct {
    Finding finding; /* its places and its count are unused */
    EventStatus status;
    Episodes episodes; /* by host, and then by time; without their findings and contexts */
    SharedChanges context;
    size_t serial; /* in the order in which events were made */
} Event;
typedef VECTOR(Event *) EventList;

/* Start it zeroed but for the first two; the arena owns the events. */
typedef struct {
    Arena *arena;
    bool keeps_hosts_apart; /* and their reports, so that each event has values and a cause of its
                               own */
    EventList list;
    SizeGroups groups;
    Map by_group;
} Events;

EventStatus episode_status(const Episode *episode, const Policy *policy);

/* Adds a copy of the episode to the event of its finding. Episodes must come host by host. */
void events_add(Events *events, const Episode *episode, EventStatus status);

/* Sorts by status, then worst first, then by date. */
void events_sort(Events *events);

/* Whether some host undid it, and none still has it. One whose devices were lost was not undone. */
bool event_is_over(const Event *event);

Strings event_hosts(Arena *arena, const Event *event); /* sorted, with those that a card left */
Period event_period(const Event *event);               /* of the starts of its episodes */

struct History {
    HistoryQuery query;
    Hosts hosts, silent_hosts; /* those that the query covers */
    Strings retired_hosts;
    Renames renames;
    ReportInterval timing;
    Period period;         /* of the reports that the query covers */
    Events events;         /* sorted */
    Events earlier_events; /* problems from before `since` that still stand */
    Events host_events;    /* if the query wants rows: each host's own, of any time */
    EventList all_events;  /* with those that are left out of `events` */
    Gaps *gaps;
};

static inline size_t history_count_left_out(const History *history)
{
    return history->all_events.count - history->events.list.count;
}

/* timeline.c: the axis of a recipient's page, and what lies along it */

typedef struct {
    bool is_dated;       /* or else its steps are the positions of reports */
    int64_t start, unit; /* in seconds */
    int64_t interval;    /* the steps for which a report holds */
    Axis axis;
} Timeline;

Timeline timeline_of(Arena *arena, const History *history);

/* Each adds a span to the note, unless the host's reports have no place on the axis. `first` and
 * `end` are positions of reports; if they are equal, the span is a moment. */
void timeline_add_span(Arena *arena, const Timeline *timeline, HostNote *note, const Host *host,
                       size_t first, size_t end, Tone tone);
void timeline_add_lasting(Arena *arena, const Timeline *timeline, HostNote *note, const Host *host,
                          size_t first, bool still_reports, Tone tone);
void timeline_add_silence(Arena *arena, const Timeline *timeline, HostNote *note, const Host *host,
                          size_t last_report);

/* page.c: a report's day; its time, where hosts report more often; or its file or its number. */
const char *describe_moment(Arena *arena, const History *history, Audience audience,
                            const Host *host, const Record *record);

#endif
