/* The formats of `export`. The first three take one snapshot after another, and keep nothing of
 * it. The others describe the present, so they take the latest report of each host. */
#ifndef CLREPORT_EXPORT_EXPORT_H
#define CLREPORT_EXPORT_EXPORT_H

#include "export/columns.h"
#include "model/host_store.h"

void ndjson_write(Text *out, Arena *scratch, const Snapshot *snapshot);

void csv_write_head(Text *out);
void csv_write(Text *out, Arena *scratch, const Snapshot *snapshot);

/* Start it zeroed but for the arena. */
typedef struct {
    Arena *arena;
    Map capability_sets; /* those already in this script */
    size_t snapshots;
} SqlScript;

bool sql_has_column(const Column *column);
void sql_write_head(Text *out);
void sql_write(Text *out, SqlScript *script, Arena *scratch, const Snapshot *snapshot);
void sql_write_foot(Text *out);

void prometheus_write(Text *out, const HostStore *store);
void nfd_write(Text *out, Arena *scratch, const Snapshot *snapshot);

#endif
