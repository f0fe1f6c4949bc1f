/* The flat, typed columns of an export. NDJSON and CSV put the lists side by side in each row, and
 * SQL has a table in tables.sql for each but the last. A released column keeps its name, type and
 * place; new ones go at the end of the row. */
#ifndef CLREPORT_EXPORT_COLUMNS_H
#define CLREPORT_EXPORT_COLUMNS_H

#include "base/text.h"
#include "model/card.h"
#include "model/host.h"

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

#endif
