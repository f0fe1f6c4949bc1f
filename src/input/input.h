/* Reads reports and clinfo dumps from files, folders and streams. */
#ifndef CLREPORT_INPUT_INPUT_H
#define CLREPORT_INPUT_INPUT_H

#include "format/format.h"
#include "model/store.h"

/* Reports and dumps */

/* A line of a dump, without the prefix and the formatting that a log or a mail added to it. */
typedef struct {
    const char *text; /* keeps its own indentation */
    uint32_t number;
    uint32_t length;       /* in characters, with the prefix */
    uint32_t width;        /* in columns, with the prefix and with tabs expanded */
    uint32_t quoted_width; /* the same, if tabs were expanded before the prefix was added */
    const char *build_log; /* the compiler's log that came just before this line, or NULL */
    bool lacks_newline;    /* so the input may have been cut inside this line */
    bool is_fence;         /* a Markdown code fence; `text` is then empty */
} Line;
typedef VECTOR(Line) Lines;

/* Parses a report or a dump, whichever the contents are, or returns NULL with the error set. It
 * rewrites `bytes`, and the report does not refer to them. `not_understood` receives the lines of a
 * dump that were left out. */
Report *input_parse(Arena *arena, Text *bytes, Lines *not_understood, Error *error);

/* The same for one input of many, and faster. The report is valid until the cache's next use. */
Report *input_parse_next(JsonCache *cache, Arena *arena, Text *bytes, Lines *not_understood,
                         Error *error);

/* The first line from this one on that is a Markdown code fence, or else the end of the text. */
const char *find_code_fence(const char *line);

/* Encodings */

/* Converts UTF-8, or UTF-16 with a byte-order mark, to UTF-8 with LF and no mark, in place. Fails
 * on anything else. */
bool encoding_normalise(Text *text, Error *error);

/* The same as a copy in the arena, or NULL. */
const char *encoding_normalised(Arena *arena, const Text *bytes, Error *error);

/* For recognising a file whatever its encoding: the same copy, or else only its ASCII. */
const char *encoding_best_effort(Arena *arena, const Text *bytes);

/* Applies edits of `text`, which encoding_normalised made of the bytes, to the bytes themselves.
 * They keep their encoding and their line ends. */
void splice_edits(Text *bytes, const char *text, const Edits *edits);

/* Files and folders */

typedef struct {
    const char *path;
    Origin origin;
    bool is_empty_folder;
    int listing_error; /* errno, if this is a folder that could not be listed */
} InputFile;
typedef VECTOR(InputFile) InputFiles;

/* Expands folders recursively in natural order, without dotfiles, pipes and devices. A file's host
 * name depends on which other files there are, but not on how their paths were written. `folders`,
 * unless it is NULL, receives the set of folders that were visited. */
InputFiles list_input_files(Arena *arena, const Strings *inputs, Map *folders);

/* Whether that listing would include a new file at this path, which must not be a symbolic link. */
bool would_list_input_file(Arena *arena, const Map *folders, const char *path);

/* A shell's glob puts night10 before night9. Inputs that are in such an order are sorted like the
 * files of a folder; any other order is the user's, and stays. */
Strings inputs_in_natural_order(Arena *arena, const Strings *inputs);

/* Adds the files that a pattern names, each as the pattern would spell it. A relative one starts in
 * `folder`. Within a name, `*` and `?` are wildcards that skip dotfiles, and `**` is any depth of
 * folders. A folder stands for the files below it that have this ending. It fails if nothing fits.
 */
bool list_matching_files(Arena *arena, const char *folder, const char *pattern, const char *ending,
                         Strings *paths, Error *error);

/* Streams of concatenated reports and dumps */

/* Start with only the descriptor set, and free `buffer` afterwards. */
typedef struct {
    int descriptor;
    Text buffer;
    bool started, at_end;
} Stream;

typedef enum { STREAM_DOCUMENT, STREAM_END, STREAM_FAILED } StreamStatus;

/* Appends the next document's bytes. After a failure the stream is at its end. */
StreamStatus stream_next(Stream *stream, Text *document, Error *error);

#endif
