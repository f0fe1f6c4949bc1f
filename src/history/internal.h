/* What the files of this folder share. Each report of a host is compared with the host's last known
 * state. Each finding is tracked until it is undone, and the findings of all hosts are joined into
 * events. A position is an index into a host's records. */
#ifndef CLREPORT_HISTORY_INTERNAL_H
#define CLREPORT_HISTORY_INTERNAL_H

#include "diff/diff.h"
#include "history/history.h"

static inline bool query_covers_host(const HistoryQuery *query, const Host *host)
{
    return !query->host || query->host == host;
}

/* An undated report may be of any time. */
static inline bool query_covers_record(const HistoryQuery *query, const Record *record)
{
    return !record->is_dated || record->seconds >= query->since;
}

/* reports.c: when hosts report. Only hosts whose reports are all dated count. */

typedef struct {
    int64_t interval; /* the usual seconds between a host's reports; 0 if no host has two */
    LatestTimes latest;
} ReportInterval;

ReportInterval report_interval_of(const ReportStore *store, int64_t now);

/* Whether another report of this host was long overdue when the newest one was taken. */
bool host_is_silent(ReportInterval timing, const Host *host);

/* Adds what was assumed about the order of the host's reports, and the times when it was silent. */
void note_timing_gaps(Arena *arena, ReportInterval timing, const Host *host, Gaps *gaps);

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
bool is_within_tolerance(const Policy *policy, AnswerPair sides, const Property *property,
                         const Value *before, const Value *after);

/* Whether the answer says nothing about the hardware, as with a probe that was skipped. */
bool is_uninformative(const Answers *answers, const Property *property);

/* events.c: an event is one finding, with every time that any host had it */

/* Where a card was last seen before it moved. */
typedef struct {
    const Host *host; /* NULL if it did not move */
    const char *place;
    size_t position;
} PreviousSlot;

enum { NEVER = 0 }; /* a position that no episode can end at */

/* One time that one host had a finding. */
typedef struct {
    const Host *host;
    size_t began, ended; /* the first report that showed it, and the first that showed it undone */
    bool is_lasting; /* it is a state, such as a loss, and not a single change, such as a move */
    Strings places, ids;   /* of the devices or cards concerned */
    const char *former_id; /* of the card that was in the slot before */
    PreviousSlot from;
} Episode;

typedef struct {
    Finding finding;          /* its places and its count are unused */
    bool is_flapping;         /* on these hosts it was undone and then recurred */
    VECTOR(Episode) episodes; /* by host, and then by time */
    SharedChanges context;    /* what else changed with the same reports, and may be the cause */
    size_t serial;            /* in the order in which events were made */
} Event;

/* Start it zeroed but for the arena, which owns the events. */
typedef struct {
    Arena *arena;
    VECTOR(Event *) list;
    SizeGroups groups;
    Map by_group;
} Events;

/* Adds a copy of the episode to the event of this finding. Episodes must come host by host. */
void events_add(Events *events, const Finding *finding, bool is_flapping, const Episode *episode,
                const HostChanges *context);

/* Sorts by status, then worst first, then by date. */
void events_sort(Events *events);

typedef enum {
    EVENT_OPEN,
    EVENT_FLAPPING,
    EVENT_RESOLVED,
    EVENT_OTHER,
    EVENT_STATUS_COUNT
} EventStatus;

EventStatus event_status(const Event *event);
Strings event_hosts(Arena *arena, const Event *event); /* sorted, with those that a card left */
Period event_period(const Event *event);               /* of the starts of its episodes */

const Record *episode_began(const Episode *episode);
const Record *episode_ended(const Episode *episode); /* NULL if it has not */

/* Whether the finding is a regression or a warning, by its rule or by the policy. */
bool finding_is_negative(const Finding *finding);

/* Whether the finding is a regression or a warning that the policy does not accept. */
bool finding_is_unaccepted_problem(const Finding *finding);

/* tracking.c: adds the events of one host. Its gaps are allocated in `scratch`. */
void track_host(Arena *scratch, const Host *host, const HistoryQuery *query, Events *events,
                Gaps *gaps);

/* moves.c: adds an event for each card that moved or was replaced. A diff cannot see these, since
 * it takes equal cards as the same. All hosts are searched, even if the query is for one. */
void find_moves(const ReportStore *store, ReportInterval timing, const HistoryQuery *query,
                Events *events, Gaps *gaps);

struct History {
    HistoryQuery query;
    Hosts hosts, silent_hosts; /* those that the query covers */
    ReportInterval timing;
    Period period;     /* of the reports that the query covers */
    Events events;     /* sorted */
    size_t info_count; /* events that are left out */
    Gaps *gaps;
};

/* timeline.c: hosts against time. The section is empty if there is no report to draw. */
Section history_timeline(Arena *arena, const History *history);

#endif
