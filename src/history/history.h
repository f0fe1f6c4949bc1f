/* What changed on each host, and when. */
#ifndef CLREPORT_HISTORY_HISTORY_H
#define CLREPORT_HISTORY_HISTORY_H

#include "diff/diff.h"

/* Every report of every host, in order of time. Most nights bring nothing new, and such a report
 * costs only its time and the name of its file. The store's arena owns all of it. */

/* One report. */
typedef struct {
    const Host *contents; /* one and the same for reports that differ in nothing that is compared */
    const char *file;
    uint64_t path;   /* a hash of where the file is, however that was spelt */
    int64_t seconds; /* since 1970, if it is dated */
    uint32_t serial; /* its position among the inputs */
    bool is_dated, is_streamed;
} Record;
typedef VECTOR(Record) Records;

/* One host's reports. Elsewhere, a report's "position" is its index here. */
typedef struct {
    const char *name;
    Records records;
    bool is_dated; /* every one of them */
    Strings repeated_files, simultaneous_files;
} Chronicle;

/* Start it zeroed but for the store's arena. */
typedef struct {
    HostStore store;
    Map contents, by_name;
    VECTOR(Chronicle *) hosts;
    Records nameless;
    Strings nameless_paths; /* one for each of those */
    uint32_t count;
} Archive;

/* Keeps nothing that refers to the report or its origin. */
void archive_add(Archive *archive, const Report *report, const Origin *origin);

/* Finds hosts for the reports that name none, sorts the hosts by name and puts their reports in
 * order. `asked` is the name that the user gave, or NULL. */
void archive_close(Archive *archive, const char *asked, Gaps *gaps);

const Chronicle *archive_find(const Archive *archive, const char *name); /* or NULL */

/* The first and the last of some reports. Both are NULL while none is dated. */
typedef struct {
    const Record *first, *last;
} Dates;

/* An event is one finding, with every time that any host had it. The arena of the list owns it. */

/* Where a card was last seen before it moved. */
typedef struct {
    const Chronicle *host; /* NULL if it did not move */
    const char *place;
    size_t position;
} PreviousSlot;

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

/* What a history is asked to tell. */
typedef struct {
    Policy *policy;
    const Chronicle *host; /* NULL for all */
    int64_t since;         /* in seconds; INT64_MIN for no limit */
    int64_t now;
    bool with_info;
} HistoryQuery;

/* How often hosts report, and which have stopped. It goes by the reports; the clock only tells
 * which of their dates cannot be right. */

/* Of the hosts whose reports are all dated. */
typedef struct {
    int64_t interval;       /* the usual seconds between a host's reports; 0 if no host has two */
    int64_t median, newest; /* of the hosts' last reports; the second is not misdated */
    int64_t now;
} ReportInterval;

/* What changed on each host, and when. It refers to the archive, which must outlive it. */

typedef VECTOR(const Chronicle *) Chronicles;

typedef struct {
    HistoryQuery query;
    Chronicles hosts, silent_hosts; /* of those asked about */
    ReportInterval timing;
    /* These two are of the reports asked about. */
    size_t report_count;
    Dates dates;
    Events events;     /* sorted */
    size_t info_count; /* events that are left out */
    Gaps gaps;
} History;

/* `gaps` are those of the reading. It marks the policy's acceptances that it uses. */
History history_of(Arena *arena, const Archive *archive, HistoryQuery query, Gaps gaps);

/* A history in words. */
Page history_page(Arena *arena, const History *history);

/* A history as a document, which schema/history_shapes.c describes. */
Node *history_document(Arena *arena, const History *history);

#endif
