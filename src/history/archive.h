/* Every report of every host, in order of time. Most nights bring nothing new, and such a report
 * costs only its time and the name of its file. The store's arena owns all of it. */
#ifndef CLREPORT_HISTORY_ARCHIVE_H
#define CLREPORT_HISTORY_ARCHIVE_H

#include "policy/gap.h"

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

/* Adds what had to be assumed about the order of the host's reports. */
void chronicle_note_gaps(Arena *arena, const Chronicle *host, Gaps *gaps);

const Record *chronicle_last(const Chronicle *host);
const char *record_time(Arena *arena, const Record *record); /* NULL if it is undated */

/* The first and the last of some reports. Both are NULL while none is dated. */
typedef struct {
    const Record *first, *last;
} Dates;

void dates_add(Dates *dates, const Record *record);

#endif
