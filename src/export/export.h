/* Reports as rows, SQL, metrics and labels. */
#ifndef CLREPORT_EXPORT_EXPORT_H
#define CLREPORT_EXPORT_EXPORT_H

#include "doctor/doctor.h"

/* The flat, typed columns of an export. NDJSON and CSV put the lists side by side in each row, and
 * SQL has a table in tables.sql for each but the last. A released column keeps its name, type and
 * place; new ones go at the end of the row. */

typedef enum { COLUMN_TEXT, COLUMN_INTEGER, COLUMN_BOOLEAN, COLUMN_THOUSANDTHS } ColumnType;

typedef struct {
    const char *host;
    const Origin *origin;
    const Report *report;
    Listings listings, devices; /* all, and one for each card */
} Snapshot;

/* What a cell is taken from. A column of a device or a card that is NULL here is null. */
typedef struct {
    Arena *arena;
    const Snapshot *snapshot;
    const Listing *device;
    const Card *card;
} CellSource;

typedef struct {
    bool is_known; /* otherwise null */
    const char *text;
    uint64_t number;
} Cell;

typedef struct Column Column;
struct Column {
    const char *name; /* NULL ends a list */
    ColumnType type;
    PropertyId property;
    Cell (*get)(const CellSource *source, const Column *column);
    const char *argument;
};

extern const Column host_columns[], device_columns[], machine_columns[], card_columns[],
    speed_columns[];

Snapshot snapshot_of(Arena *arena, const char *host, const Report *report);
void cell_write_thousandths(Text *out, Cell cell);
Cell column_cell(const Column *column, const CellSource *source);
Cell named_cell(const Column *columns, const char *name, const CellSource *source);

/* The column's name in a row is `prefix` followed by its own. */
typedef void (*CellWriter)(Text *out, const char *prefix, const Column *column, Cell cell,
                           bool is_first);

void columns_write_names(Text *out, const char *separator);

/* Writes a row for each device, or one for a host with none, each between the two strings. */
void snapshot_write_rows(Text *out, Arena *arena, const Snapshot *snapshot, CellWriter write_cell,
                         const char *start, const char *end);

/* One format of `export`. Each is a file in this folder and a row in cli/formats.def. */

/* One run. Start it zeroed but for the arenas, which own all of it except `out`. */
typedef struct {
    Arena *arena;
    Text out;                 /* the caller may drain it between reports */
    size_t reports;           /* so far, with the current one */
    size_t skipped;           /* inputs that could not be read; known before `end` */
    Map written;              /* for a format that writes what reports share only once */
    ReportStore latest;       /* sorted before `end` */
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

/* The key of a snapshot in a database. It is the same for one report in any notation, and a report
 * keeps it from release to release. */

/* Both are SQL literals. The core id leaves out the details of answers that 0.1.0 ignored. */
const char *snapshot_id(Arena *arena, const Snapshot *snapshot);
const char *snapshot_core_id(Arena *arena, const Snapshot *snapshot);

/* The key of what a device shares with its equals. */
uint64_t capability_set_id(const Listing *listing);

#endif
