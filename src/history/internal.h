/* What the files of this folder share. Each report of a host is compared with what was last known
 * of it. Each finding is then followed until it is undone, and those of all hosts become events. */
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

/* A part that was known before the latest report. Its `after` is NULL if that does not show it. */
typedef struct {
    const Part *part;
    Answers *known; /* as it is known now */
} KnownPart;
typedef VECTOR(KnownPart) KnownParts;

typedef struct {
    const Report *report;
    KnownParts parts;
} LastKnown;

/* The diff is from what was known to the latest report, both made of values in a store. The new
 * report needs nothing of the old one's arena: values that are in no store go into `lasting`. */
LastKnown last_known_after(Arena *arena, Arena *lasting, const Diff *diff, const Policy *policy);

/* Whether a dump ends where known devices would be. A device in it that pairs with none of them may
 * then be a truncated one. */
bool diff_may_hold_truncated(const Diff *diff);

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

enum { NEVER = 0 }; /* as a position; nothing ends with the first report */

/* One time that one host had a finding. */
typedef struct {
    const Host *host;
    size_t began, ended; /* the first report that showed it, and the first that showed it undone */
    bool lasts;          /* it is a state, such as a loss, and not a moment, such as a move */
    Strings places, ids; /* of the devices or cards concerned */
    const char *former_id; /* of the card that was in the slot before */
    PreviousSlot from;
} Episode;

typedef struct {
    Finding finding;          /* its places and its count mean nothing */
    bool flaps;               /* on these hosts it came, went and came again */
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
void events_add(Events *events, const Finding *finding, bool flaps, const Episode *episode,
                const HostChanges *context);

/* By status, then worst first, then by date. */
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
Period event_period(const Event *event);               /* of its beginnings */

const Record *episode_began(const Episode *episode);
const Record *episode_ended(const Episode *episode); /* NULL if it has not */

/* Whether it is for the worse, whatever severity a policy gives it. */
bool finding_is_negative(const Finding *finding);

/* Whether it is a regression or a warning that no policy accepts. */
bool finding_is_unaccepted_problem(const Finding *finding);

/* Adds the events of one host. Its gaps are made in `scratch`. */
void track_host(Arena *scratch, const Host *host, const HistoryQuery *query, Events *events,
                Gaps *gaps);

/* Adds the cards that moved or were replaced, which a diff cannot see: to it, an equal card is the
 * same card. It looks at every host, whichever is asked about. */
void find_moves(const ReportStore *store, ReportInterval timing, const HistoryQuery *query,
                Events *events, Gaps *gaps);

struct History {
    HistoryQuery query;
    Hosts hosts, silent_hosts; /* of those asked about */
    ReportInterval timing;
    Period period;     /* of the reports asked about */
    Events events;     /* sorted */
    size_t info_count; /* events that are left out */
    Gaps *gaps;
};

/* Hosts against time. The section is empty if there is no report to draw. */
Section history_timeline(Arena *arena, const History *history);

#endif
