/* Finds where one report or dump ends and the next begins, in bytes that arrive in pieces. The
 * answer depends neither on where a piece ends, nor on the strings and keys of a whole report. */
#ifndef CLREPORT_INPUT_BOUNDARY_H
#define CLREPORT_INPUT_BOUNDARY_H

#include "format/json.h"

#define BOUNDARY_NOT_FOUND SIZE_MAX

/* How far the search has come. Start it zeroed for each document. */
typedef struct {
    JsonScan json, doubtful;     /* the document, and an object in it that may be the next one */
    size_t next_byte, next_line; /* in JSON, which may have scanned past it, or else by lines */
    bool has_opening, is_yaml, in_build_log;
} BoundarySearch;

/* The length of the document whose first character is at `first`, once the buffer shows it.
 * `is_all` says that no more bytes will come. */
size_t boundary_find(BoundarySearch *search, const Text *buffer, size_t first, bool is_all);

#endif
