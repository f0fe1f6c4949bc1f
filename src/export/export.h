/* One format of `export`. Each is a file in this folder and a row in cli/formats.def. */
#ifndef CLREPORT_EXPORT_EXPORT_H
#define CLREPORT_EXPORT_EXPORT_H

#include "doctor/doctor.h"
#include "export/columns.h"
#include "model/host_store.h"

/* One run. Start it zeroed but for the arenas, which own all of it except `out`. */
typedef struct {
    Arena *arena;
    Text out;                 /* the caller may drain it between reports */
    size_t reports;           /* so far, with the current one */
    size_t skipped;           /* inputs that could not be read; known before `end` */
    Map written;              /* for a format that writes what reports share only once */
    HostStore latest;         /* sorted before `end` */
    Map drafts;               /* a Text for each host in `latest` */
    uint32_t max_age_seconds; /* how long after collection the output holds; 0 is for ever */
} Export;

/* `begin` and `end` may be NULL. */
typedef struct {
    void (*begin)(Export *run);
    /* The snapshot and the scratch arena are gone after the call. */
    void (*add)(Export *run, Arena *scratch, const Snapshot *snapshot);
    bool (*end)(Export *run, Error *error);
    bool can_expire;     /* it heeds `max_age_seconds` */
    bool lacks_labels;   /* it has no place for a host's labels */
    bool keeps_history;  /* it adds to what earlier runs wrote, so a host's name must be its own */
    bool counts_skipped; /* it writes `skipped`, so it has an output even without a report */
} Exporter;

/* The formats that describe the present draft each host's part while its whole report is at hand,
 * and write the drafts at the end. This gives the host's draft, emptied, or NULL if a later report
 * of the host has come already. The exporter's `end` calls export_free_drafts. */
Text *export_begin_draft(Export *run, const Snapshot *snapshot);
Text *export_draft_of(Export *run, const char *host);
void export_free_drafts(Export *run);

/* What `clreport doctor` says without a policy. */
DoctorResult export_examine(Arena *arena, const Snapshot *snapshot);

#endif
