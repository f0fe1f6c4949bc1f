/* The reports of many hosts, in little memory. A host is a machine over time. A store keeps either
 * all the reports of each host or only the latest, whatever the order in which they come. */
#ifndef CLREPORT_MODEL_STORE_H
#define CLREPORT_MODEL_STORE_H

#include "model/report.h"

/* What packed reports share. Start it zeroed but for the arena, which owns them. */
typedef struct {
    Arena *arena;
    Map values, answers, strings, nodes, lists;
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
    /* With KEEP_ALL, reports that differ only in volatile values and logs share this. */
    const PackedReport *contents;
    const char *file;
    uint64_t path;   /* a hash of where the file is, however that was spelt */
    int64_t seconds; /* since 1970, if it is dated */
    uint32_t serial; /* its position among the inputs */
    bool is_dated, is_streamed;
} Record;
typedef VECTOR(Record) Records;

typedef struct {
    const char *name;
    /* The latest is last. With KEEP_LATEST, the others are those that could be the latest too: the
     * undated ones, and those with the same time. A report's "position" is its index here. */
    Records records;
    size_t report_count; /* that were added */
    bool is_dated;       /* every record is */

    /* With KEEP_LATEST, of the latest report: */
    const char *stem; /* as in its Origin */
    bool is_named;    /* by the report itself */

    /* With KEEP_ALL: */
    Strings repeated_files, simultaneous_files;
} Host;
typedef VECTOR(const Host *) Hosts;

typedef enum { KEEP_LATEST, KEEP_ALL } Retention;

/* Start it zeroed but for the retention and the pool's arena, which owns all of it. */
typedef struct {
    Retention retention;
    Pool pool;
    Hosts hosts;
    Map hosts_by_name, contents_by_hash;
    uint32_t report_count;
} ReportStore;

/* Keeps nothing that refers to the report or its origin. With KEEP_LATEST, it returns whether the
 * report is now its host's latest. */
bool store_add(ReportStore *store, const char *host_name, const Report *report,
               const Origin *origin);

/* The two halves of that, with KEEP_ALL, for a report whose host is not known until later. */
Record store_make_record(ReportStore *store, const Report *report, const Origin *origin);
void store_add_record(ReportStore *store, const char *host_name, Record record);

/* Sorts the hosts by name and their reports by time. Call it after the last report. */
void store_finish(ReportStore *store);

const Host *store_find(const ReportStore *store, const char *host_name); /* or NULL */
size_t store_count_superseded(const ReportStore *store);

const Record *host_latest(const Host *host);
Report *host_unpack(Arena *arena, const Host *host); /* its latest report */

/* These two are for KEEP_LATEST. If the reports that could be the latest differ, the first gives
 * their files, sorted. */
Strings host_conflicting_files(Arena *arena, const Host *host);
size_t host_count_superseded(const Host *host);

const char *record_time(Arena *arena, const Record *record); /* NULL if it is undated */

/* The times of some reports, in seconds since 1970. Start it zeroed. */
typedef struct {
    int64_t first, last;
    size_t dated, undated;
} Period;

void period_add(Period *period, const Record *record);

/* When the hosts' latest reports were taken, as far as they are dated. */
typedef struct {
    int64_t now, median;
    int64_t newest; /* of those that are not misdated */
} LatestTimes;

/* With KEEP_ALL, only hosts whose reports are all dated count. */
LatestTimes store_latest_times(const ReportStore *store, int64_t now);

/* Whether a host's clock must be wrong: its report is from the future, and days ahead of most. */
bool is_misdated(LatestTimes times, int64_t seconds);

typedef VECTOR(int64_t) Seconds;
int64_t seconds_median(Seconds *all); /* sorts them; 0 if there are none */

#endif
