/* What changed on each host, and when. */
#ifndef CLREPORT_HISTORY_HISTORY_H
#define CLREPORT_HISTORY_HISTORY_H

#include "diff/diff.h"

/* The reports of a history. Those that name no host wait until all paths are known. */
typedef struct {
    ReportStore *store;    /* with ORDER_AS_SERIES */
    Strings unnamed_paths; /* one for each record without a name */
} HistoryInput;

void history_input_add(HistoryInput *input, const Report *report, const Origin *origin);

/* Guesses the hosts of the unnamed reports, and finishes the store. `asked` is the host name that
 * the user gave, or NULL. */
void history_input_finish(HistoryInput *input, const char *asked, Gaps *gaps);

/* When hosts report. Only hosts whose reports are all dated count. */

typedef struct {
    int64_t interval; /* the usual seconds between a host's reports; 0 if no host has two */
    LatestTimes latest;
} ReportInterval;

ReportInterval report_interval_of(const Hosts *hosts, int64_t now);

/* Whether another report of this host was long overdue when the newest one was taken. */
bool host_is_silent(ReportInterval timing, const Host *host);

/* Adds what was assumed about the order of the host's reports. */
void note_order_gaps(Arena *arena, const Host *host, Gaps *gaps);

/* Episodes. A position is an index into a host's records. */

typedef struct {
    Policy *policy;
    const Host *host; /* NULL for all */
    int64_t since;    /* in seconds; INT64_MIN for no limit */
    int64_t now;
    bool in_full;
    bool wants_rows; /* history_rows will be called */
} HistoryQuery;

/* An undated report may be of any time. */
static inline bool is_since(const Record *record, int64_t since)
{
    return !record->is_dated || record->seconds >= since;
}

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
    const Finding *finding; /* its places and its count are unused */
    HostChanges context;    /* what else changed with the same report, and may be the cause */
    size_t began, ended; /* the first report that showed it, and the first that showed it undone */
    size_t devices;      /* that have it */
    size_t of_model;     /* for a loss, how many such devices the host is known to have had */
    Strings places, ids; /* of the devices or cards concerned */
    const char *former_id; /* of the card that was in the slot before */
    PreviousSlot from;
    bool is_lasting;  /* it is a state, such as a loss, and not a single change, such as a move */
    bool is_flapping; /* it was undone and then recurred */
    bool ended_with_loss; /* it was not undone, but its device is gone */
} Episode;
typedef VECTOR(Episode) Episodes;

static inline const Record *episode_began(const Episode *episode)
{
    return &episode->host->records.items[episode->began];
}

static inline const Record *episode_ended(const Episode *episode) /* NULL if it has not */
{
    return episode->ended == NEVER ? NULL : &episode->host->records.items[episode->ended];
}

/* One episode for each finding on each part, in the order in which they began. It adds the gaps of
 * the reports from `since` on, and marks the acceptances that it uses. */
Episodes track_host(Arena *arena, const Host *host, Policy *policy, int64_t since, Gaps *gaps);

/* An episode for each card that moved or was replaced, which takes all hosts to tell. They are in
 * the order of the hosts. */
Episodes find_moves(Arena *arena, const Hosts *hosts, ReportInterval timing,
                    const HistoryQuery *query, Gaps *gaps);

/* " at 0000:01:00.0: ID in place of ID" and the like, or "". `last_seen` says when a moved card was
 * last seen, and may be NULL for any other. */
const char *episode_describe_place(Arena *arena, const Episode *episode, const char *last_seen);

/* The history of many hosts */

typedef struct History History;

/* The result borrows from the store. It adds to `gaps`, and marks the acceptances that it uses. */
const History *history_of(Arena *arena, const ReportStore *store, HistoryQuery query, Gaps *gaps);

Page history_page(Arena *arena, const History *history);
Page history_recipient_page(Arena *arena, const History *history);
Node *history_document(Arena *arena, const History *history);

/* A row for each host and finding. A database also gets the keys that join its loads, and gets the
 * rows from before `since`, since it may not have heard how they ended. */
typedef enum { ROWS_FOR_FILE, ROWS_FOR_DATABASE } RowsPurpose;
Rows history_rows(Arena *arena, const History *history, RowsPurpose purpose);

#endif
