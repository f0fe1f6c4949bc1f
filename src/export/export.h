/* One format of `export`. Each is a file in this folder and a row in cli/formats.def. */
#ifndef CLREPORT_EXPORT_EXPORT_H
#define CLREPORT_EXPORT_EXPORT_H

#include "export/columns.h"
#include "model/host_store.h"

/* One run. Start it zeroed but for the arenas, which own all of it except `out`. */
typedef struct {
    Arena *arena;
    Text out;                 /* the caller may drain it between reports */
    size_t reports;           /* so far, with the current one */
    Map written;              /* for a format that writes what reports share only once */
    HostStore latest;         /* sorted before `end` */
    uint32_t max_age_seconds; /* how long after collection the output holds; 0 is for ever */
} Export;

/* `begin` and `end` may be NULL. */
typedef struct {
    void (*begin)(Export *run);
    /* The snapshot and the scratch arena are gone after the call. */
    void (*add)(Export *run, Arena *scratch, const Snapshot *snapshot);
    bool (*end)(Export *run, Error *error);
    bool can_expire; /* it heeds `max_age_seconds` */
} Exporter;

/* An `add` for the formats that describe the present, and so write only at the end. */
void export_keep_latest(Export *run, Arena *scratch, const Snapshot *snapshot);

bool exporter_writes_host_labels(const Exporter *exporter);

#endif
