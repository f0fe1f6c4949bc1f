/* The reports of many hosts, in little memory. A host is a machine over time, under whatever names
 * it had. The order in which dated reports come makes no difference. */
#ifndef CLREPORT_MODEL_STORE_H
#define CLREPORT_MODEL_STORE_H

#include "model/identity.h"

/* What packed reports share. Start it zeroed but for the arena, which owns them. */
typedef struct {
    Arena *arena;
    Map values, answers, strings, nodes, lists;
    Answers recent; /* the last value of each property, which the next device mostly has too */
} Pool;

/* A report without its time and its host's name. */
typedef struct PackedReport PackedReport;

const PackedReport *report_pack(Pool *pool, const Report *report);

/* The report's values belong to the pool. The name may be NULL. */
Report *report_unpack(Arena *arena, const PackedReport *packed, const char *host_name);

/* Where a report was found. */
typedef struct {
    const char *file; /* for messages */
    const char *stem; /* the absolute path without its ending; NULL in a stream */
    const char *host; /* made from the path, for a report that names none */
} Origin;

bool report_names_host(const Report *report);
const char *host_name_of(const Report *report, const Origin *origin);

/* One report in a store. */
typedef struct {
    /* With ORDER_AS_SERIES, reports that differ only in volatile values and logs share this. */
    const PackedReport *contents;
    const Identity *identity; /* equal ones are the same pointer */
    const char *name;         /* of its host at the time */
    const char *file;
    const char *stem; /* as in its Origin; only with FIND_LATEST */
    uint64_t path;    /* a hash of where the file is, however that was spelt */
    int64_t seconds;  /* since 1970, if it is dated */
    uint32_t serial;  /* its position among the inputs */
    bool is_dated, is_streamed;
    bool is_named; /* by the report itself */
} Record;
typedef VECTOR(Record) Records;

typedef struct {
    const char *name; /* that of its latest report, with its key if other hosts have that too */
    Records records;  /* the latest is last; a report's "position" is its index here */
    bool is_dated;    /* with FIND_LATEST its latest report is, and otherwise all are */
    bool has_name_clash;
    bool is_replaced; /* it has stopped reporting, and another host has taken its name */

    /* With ORDER_AS_SERIES: */
    Strings repeated_files, simultaneous_files;
} Host;
typedef VECTOR(const Host *) Hosts;

static inline const Record *host_latest(const Host *host)
{
    return &host->records.items[host->records.count - 1];
}

/* They differ in what they make of undated reports. In a series those stay where they were given,
 * and otherwise they are taken to be older than any dated one. */
typedef enum { FIND_LATEST, ORDER_AS_SERIES } StorePurpose;

/* Start it zeroed but for the purpose and the pool's arena, which owns all of it. */
typedef struct {
    StorePurpose purpose;
    bool keeps_volatile; /* in a series, reports that differ only in those are not one */
    Pool pool;
    Records records; /* as they were added */
    Map contents_by_hash, identities;
    Hosts hosts; /* these two are set by store_finish */
    Map hosts_by_name;
} ReportStore;

/* Keeps nothing that refers to the report or its origin. The name may be NULL, if the caller sets
 * it in the record before the store is finished. */
void store_add(ReportStore *store, const char *host_name, const Report *report,
               const Origin *origin);

/* Makes the hosts, sorted by name, and sorts their reports. Call it after the last report. */
void store_finish(ReportStore *store);

/* For store_finish (machines.c). Each host's records are in order of time, the undated first. */
Hosts hosts_of_records(Arena *arena, const Records *records);

/* The host of this name or, failing that, one that had it. NULL if there is none. */
const Host *store_find(const ReportStore *store, const char *host_name);

Strings hosts_names(Arena *arena, const Hosts *hosts);

Report *record_unpack(Arena *arena, const Record *record);
Report *host_unpack(Arena *arena, const Host *host); /* its latest report */

/* Whether two records hold one report: they have the same facts and the same time, or else file. */
bool is_same_report(const Record *a, const Record *b);

typedef struct {
    const char *from, *to;
} Rename;
typedef VECTOR(Rename) Renames;

/* Adds each name that the host no longer has, with the one that it took next. */
void renames_add(Arena *arena, Renames *renames, const Host *host);

/* The undated reports could be the latest, and so could those of the latest one's time. If they
 * differ, the first function gives their files, sorted, and the second does not count them. */
Strings host_conflicting_files(Arena *arena, const Host *host);
size_t hosts_count_superseded(const Hosts *hosts);

const char *record_time(Arena *arena, const Record *record); /* NULL if it is undated */

/* The times of some reports, in seconds since 1970. Start it zeroed. */
typedef struct {
    int64_t first, last;
    size_t dated, undated;
} Period;

void period_add(Period *period, const Record *record);
void period_add_report(Period *period, const Report *report);

/* When the hosts' latest reports were taken, as far as they are dated. */
typedef struct {
    int64_t now, median;
    int64_t newest; /* of those that are not misdated */
} LatestTimes;

LatestTimes hosts_latest_times(const Hosts *hosts, int64_t now); /* only dated hosts count */

/* Whether a host's clock must be wrong: its report is from the future, and days ahead of most. */
bool is_misdated(LatestTimes times, int64_t seconds);

typedef VECTOR(int64_t) Seconds;
int64_t seconds_median(Seconds *all); /* sorts them; 0 if there are none */

#endif
