/* What the files of this folder share. */
#ifndef CLREPORT_HISTORY_INTERNAL_H
#define CLREPORT_HISTORY_INTERNAL_H

#include "history/history.h"

/* Adds what had to be assumed about the order of the host's reports. */
void chronicle_note_gaps(Arena *arena, const Chronicle *host, Gaps *gaps);

const Record *chronicle_last(const Chronicle *host);
const char *record_time(Arena *arena, const Record *record); /* NULL if it is undated */

void dates_add(Dates *dates, const Record *record);

static inline bool query_covers_host(const HistoryQuery *query, const Chronicle *host)
{
    return !query->host || query->host == host;
}

/* An undated report may be of any time. */
static inline bool query_covers_record(const HistoryQuery *query, const Record *record)
{
    return !record->is_dated || record->seconds >= query->since;
}

ReportInterval report_interval_of(const Archive *archive, int64_t now);

/* Whether another report of this host was long due when the newest was taken. */
bool host_is_silent(ReportInterval timing, const Chronicle *host);

/* Adds the host's misdated reports, and the times when it was silent. */
void note_interval_gaps(Arena *arena, ReportInterval timing, const Chronicle *host, Gaps *gaps);

enum { NEVER = 0 }; /* nothing ends with the first report */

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

/* Holds each of a host's reports against what was known before it, and files what that shows. */

/* The gaps are the host's own, and are put in `scratch`. */
void trace_host(Arena *scratch, const Chronicle *host, const HistoryQuery *query, Events *events,
                Gaps *gaps);

/* What is last known of a host, in the shape of a report, for the next report to be held against.
 * It is the latest report, but for what that would make a diff miss:
 *
 *   - an answer that is unknown or an error stays as it was last read;
 *   - a number that moved within its tolerance stays where it was, so that drift adds up;
 *   - of two measured figures that noise keeps from being told apart, the steadier stays;
 *   - a file of kernels that was not tried stays as it last built;
 *   - a device or a card that is gone or hidden stays, to be compared when it returns;
 *   - a driver that failed stays as it worked.
 *
 * A diff against it therefore tells of a loss for as long as that lasts. */

/* A platform, a device or a card that was known before the latest report. */
typedef struct {
    Scope scope;
    const char *platform, *device, *place, *uuid; /* as a finding would have them */
    const Answers *before;                        /* as it was known */
    const Answers *after;                         /* NULL if the report does not show it */
    Answers *known;                               /* as it is known now */
} Part;
typedef VECTOR(Part) Parts;

typedef struct {
    const Report *report;
    Parts parts;
} LastKnown;

/* The diff is from what was known to the latest report, both made of values in a HostStore. The new
 * report needs nothing of the old one's arena: values that are in no store go into `lasting`. */
LastKnown last_known_after(Arena *arena, Arena *lasting, const Diff *diff, const Policy *policy);

/* Whether a dump broke off where known devices would be. A device in it that fits none of them may
 * then be the stump of one. */
bool diff_may_hold_truncated(const Diff *diff);

/* Whether both are numbers, or lists of them, and no further apart than the policy allows. */
bool is_within_tolerance(const Policy *policy, AnswerPair sides, const Property *property,
                         const Value *before, const Value *after);

/* Whether the answer says nothing of the hardware, as with a probe that was skipped. */
bool is_silent_on(const Answers *answers, const Property *property);

/* Tells from their ids which cards moved and which were replaced, which a diff cannot: to it, an
 * equal card is as good as the same one. */

/* It looks at every host, whichever is asked about. The gaps go in the arena of the events. */
void find_moves(const Archive *archive, ReportInterval timing, const HistoryQuery *query,
                Events *events, Gaps *gaps);

/* A history as hosts against time. */

/* Its section is empty if there is no report to draw. */
Section history_timeline(Arena *arena, const History *history);

#endif
