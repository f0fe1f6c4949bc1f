/* The flat, typed columns of an export. NDJSON and CSV have both lists in each row, and SQL has a
 * table for each in tables.sql. A released column keeps its name, type and place; new ones go at
 * the end. */
#ifndef CLREPORT_EXPORT_COLUMNS_H
#define CLREPORT_EXPORT_COLUMNS_H

#include "base/text.h"
#include "model/card.h"
#include "model/host.h"

typedef enum { COLUMN_TEXT, COLUMN_INTEGER, COLUMN_BOOLEAN } ColumnType;

typedef struct {
    const char *host;
    const Origin *origin; /* NULL once the report has been through a store */
    const Report *report;
    Listings listings, devices; /* all, and one for each card */
} Snapshot;

/* What a cell is taken from. `device` is NULL in the row of a host that has none. */
typedef struct {
    Arena *arena;
    const Snapshot *snapshot;
    const Listing *device;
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

extern const Column host_columns[], device_columns[];

Snapshot snapshot_of(Arena *arena, const char *host, const Report *report);
Cell column_cell(const Column *column, const CellSource *source);
Cell device_cell(const char *column_name, const CellSource *source);

typedef void (*CellWriter)(Text *out, const Column *column, Cell cell, bool is_first);

/* Writes a row for each device, or one for a host with none, each between the two strings. */
void snapshot_write_rows(Text *out, Arena *arena, const Snapshot *snapshot, CellWriter write_cell,
                         const char *start, const char *end);

#endif
