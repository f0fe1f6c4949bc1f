/* What the two kinds of SQL script share: that of snapshots, and that of events. */
#ifndef CLREPORT_EXPORT_INTERNAL_H
#define CLREPORT_EXPORT_INTERNAL_H

#include "export/export.h"

/* The lines of tables.sql and events.sql, which make converts to C. NULL ends them. */
extern const char *const sql_tables[], *const sql_events[];

/* Brings the tables up to date, and begins a transaction. */
void script_begin(Text *out);
void script_begin_transaction(Text *out);
void script_add_string(Text *out, const char *text); /* as a literal */
void script_add_lines(Text *out, const char *const *lines);

/* An INSERT statement with any number of rows. */
typedef struct {
    Text *out;
    const char *table, *columns;
    const char *parent_key;  /* the literals that start each row */
    const char *condition;   /* for inserting the rows, or NULL */
    const char *on_conflict; /* NULL to do nothing */
    size_t rows;
} Insert;

void insert_row(Insert *insert);
void insert_indexed_row(Insert *insert, size_t index); /* with the index as its next value */
void insert_end(const Insert *insert);

/* Each adds a value to the current row. */
void insert_text(Insert *insert, const char *text); /* may be NULL */
void insert_null(Insert *insert, const char *type);
void insert_number(Insert *insert, bool is_known, uint64_t number);
void insert_boolean(Insert *insert, bool is_known, bool value);

#endif
