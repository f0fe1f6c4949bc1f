/* The formats of `export`: reports as rows, SQL, metrics and labels. */
#ifndef CLREPORT_EXPORT_EXPORT_H
#define CLREPORT_EXPORT_EXPORT_H

#include "doctor/doctor.h"

/* A snapshot is one report, prepared for export. */
typedef struct {
    const char *host;
    const Origin *origin;
    const Report *report;
    Listings listings;
    Listings devices;     /* one listing for each physical device */
    const Policy *policy; /* for its retired hosts; may be NULL */
} Snapshot;

Snapshot snapshot_of(Arena *arena, const char *host, const Report *report);

/* The state of one export. Start it zeroed, except for the arenas, which own all but `out`. */
typedef struct {
    Arena *arena;
    Text out;                 /* the caller may drain it between reports */
    size_t reports;           /* so far, including the current one */
    size_t skipped;           /* inputs that could not be read; known before `end` */
    Map written;              /* the ids of the capability sets in the current SQL transaction */
    const Policy *policy;     /* for its retired hosts; NULL if none was given */
    ReportStore latest;       /* filled by export_keep_latest */
    Hosts hosts;              /* those of `latest` that are in service */
    uint32_t max_age_seconds; /* how long after collection the output expires; 0 is never */
} Export;

/* A format. Each has a file in this folder and a row in cli/formats.def. */
typedef struct {
    void (*begin)(Export *run); /* may be NULL */
    /* The snapshot and the scratch arena are released after the call. */
    void (*add)(Export *run, Arena *scratch, const Snapshot *snapshot);
    bool (*end)(Export *run, Error *error); /* may be NULL */
    bool can_expire;                        /* it uses `max_age_seconds` */
    bool lacks_labels;                      /* it cannot hold a host's labels */
    bool keeps_history;  /* it adds to earlier exports, so host names must be stable and unique */
    bool counts_skipped; /* it writes `skipped`, so it has an output even without a report */
} Exporter;

/* The `add` of a format that describes only each host's latest report, and so writes in `end`. */
void export_keep_latest(Export *run, Arena *scratch, const Snapshot *snapshot);
Snapshot snapshot_of_latest(Arena *arena, const Host *host);

/* Sets `hosts`. Call it after the last report, and before `end`. */
void export_find_hosts(Export *run);

/* The result of `clreport doctor` without a policy. */
DoctorResult export_run_doctor(Arena *arena, const Snapshot *snapshot);

/* Database keys. A report has the same id in JSON and in YAML, and in every later release. */

typedef enum {
    ID_CURRENT,
    ID_0_1_0, /* ignores the details of answers, as release 0.1.0 did */
} IdVersion;

const char *snapshot_id(Arena *arena, const Snapshot *snapshot, IdVersion version); /* quoted */

/* The id of the answers that identical devices share. */
uint64_t capability_set_id(const Listing *listing);

/* Columns. NDJSON and CSV join all the lists below into one flat row. SQL has a table in tables.sql
 * for each of the first four, and for the names. A released column keeps its name, type and
 * position, so new columns go at the end of the row. */

typedef enum { COLUMN_TEXT, COLUMN_INTEGER, COLUMN_BOOLEAN, COLUMN_THOUSANDTHS } ColumnType;

/* In a flat row where `device` or `card` is NULL, its columns are null. */
typedef struct {
    Arena *arena;
    const Snapshot *snapshot;
    const Listing *device;
    const Card *card;
} CellSource;

typedef struct {
    bool is_known; /* otherwise the cell is null */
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
    speed_columns[], asset_columns[], name_columns[], card_detail_columns[];

/* The source must have the device or the card that the columns are about. */
Cell named_cell(const Column *columns, const char *name, const CellSource *source);

/* Writes a boolean or a number, which CSV and JSON spell alike. */
void write_scalar_cell(Text *out, const Column *column, Cell cell);

/* In a flat row, a column's name is `prefix` followed by its own name. */
typedef void (*CellWriter)(Text *out, const char *prefix, const Column *column, Cell cell);

/* Both separate the columns with commas. write_flat_rows writes a row for each device, or one row
 * for a host without devices, and puts each between `start` and `end`. */
void write_flat_header(Text *out);
void write_flat_rows(Text *out, Arena *arena, const Snapshot *snapshot, CellWriter write_cell,
                     const char *start, const char *end);

#endif
