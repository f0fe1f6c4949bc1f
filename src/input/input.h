/* Reads reports and clinfo dumps from files, folders and streams. */
#ifndef CLREPORT_INPUT_INPUT_H
#define CLREPORT_INPUT_INPUT_H

#include "format/format.h"
#include "model/store.h"

/* Cleans off what a terminal, a mail program or a CI log adds to each line of a dump. */

typedef struct {
    const char *text; /* keeps its own indentation */
    uint32_t number;
    uint32_t length, width; /* before the prefix came off: characters, and columns with tabs */
    uint32_t quoted_width;  /* if the tabs were laid out before the prefix went on */
    const char *build_log;  /* the one that came just before it, or NULL */
    bool lacks_newline;     /* so the input may have been cut inside it */
    bool is_fence;          /* its text is then empty */
} Line;
typedef VECTOR(Line) Lines;

/* Reads anything that clreport takes for a report, recognising it by its contents. */

/* Rewrites `bytes` in place; the report does not refer to them. `not_understood` receives the
 * lines of a dump that were left out. NULL with the error set if this is no report or dump. */
Report *input_parse(Arena *arena, Text *bytes, Lines *not_understood, Error *error);

/* The same for one input of many, and faster. The report lasts until the memo's next use. */
Report *input_parse_next(JsonMemo *memo, Arena *arena, Text *bytes, Lines *not_understood,
                         Error *error);

/* Undoes the ways in which editors and shells save a text file. */

/* Turns UTF-8, UTF-16, UTF-32 or Windows-1252, with or without a byte-order mark and with any
 * line ends, into UTF-8 with LF, in place. Fails on data that is not text. */
bool encoding_normalise(Text *text, Error *error);

/* The same as a copy in the arena, or NULL. */
const char *encoding_normalised(Arena *arena, const Text *bytes, Error *error);
/* For recognising a file whatever its encoding: the same copy, or else only its ASCII. */
const char *encoding_best_effort(Arena *arena, const Text *bytes);

/* Applies edits to a file's bytes, whose encoding and line ends stay as they are. */

/* `text` is what encoding_normalise makes of the bytes. Each edit must begin and end before an
 * ASCII character or at the end, and add other characters only inside double quotes. */
void splice_edits(Text *bytes, const char *text, const Edits *edits);

/* Turns the inputs on a command line into a list of files. */

typedef struct {
    const char *path;
    Origin origin;
    bool is_empty_folder;
    int listing_error; /* errno, if this is a folder that could not be listed */
} InputFile;
typedef VECTOR(InputFile) InputFiles;

/* Goes through folders in order of name, passing over dotfiles and whatever is no regular file. A
 * file's host name depends on which other files there are, but not on how any was reached.
 * `folders`, unless it is NULL, gets those that were gone through. */
InputFiles list_input_files(Arena *arena, const Strings *inputs, Map *folders);

/* Whether that would list a file at this path, if there were one. The path is no symbolic link. */
bool would_list_input_file(Arena *arena, const Map *folders, const char *path);

/* A shell's pattern puts night10 before night9. Inputs that are in a shell's order get that of a
 * folder, and any others stay as they are. */
Strings inputs_in_natural_order(Arena *arena, const Strings *inputs);

/* Splits a stream of concatenated reports and dumps, holding only one of them at a time. */

/* Start it zeroed but for the descriptor, and free `buffer` afterwards. */
typedef struct {
    int descriptor;
    Text buffer;
    bool started, at_end;
} Stream;

typedef enum { STREAM_DOCUMENT, STREAM_END, STREAM_FAILED } StreamStatus;

/* Appends the next document's bytes. After a failure the stream is at its end. */
StreamStatus stream_next(Stream *stream, Text *document, Error *error);

/* Finds where one report or dump ends and the next begins, in bytes that arrive in pieces. The
 * answer depends neither on where a piece ends, nor on the strings and keys of a whole report. */

/* How far the search has come. Start it zeroed for each document. */
typedef struct {
    JsonScan json, doubtful;     /* the document, and an object in it that may be the next one */
    size_t next_byte, next_line; /* in JSON, which may have scanned past it, or else by lines */
    bool has_opening, is_yaml, in_build_log;
} BoundarySearch;

/* The length of the document whose first character is at `first`, once the buffer shows it.
 * `is_all` says that no more bytes will come. */
size_t boundary_find(BoundarySearch *search, const Text *buffer, size_t first, bool is_all);

#define BOUNDARY_NOT_FOUND SIZE_MAX

#endif
