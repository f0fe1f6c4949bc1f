/* What the files of this folder share, and the interface of clinfo/. */
#ifndef CLREPORT_INPUT_INTERNAL_H
#define CLREPORT_INPUT_INTERNAL_H

#include "input/input.h"

/* encoding.c */

#define UTF8_MARK "\xef\xbb\xbf"

/* Whether the bytes start with a byte-order mark of UTF-16. */
bool encoding_is_utf16(const Text *bytes);

/* The two steps of encoding_normalise. The first leaves invalid UTF-8 as it is. */
bool encoding_decode(Text *text, Error *error);
bool encoding_check_utf8(const Text *text, Error *error);

/* stream.c */

/* The state of a search for the end of a document. Start it zeroed for each document. */
typedef struct {
    JsonScan json;      /* of the document */
    JsonScan candidate; /* of an object inside it that may be the next document */
    size_t offset;      /* where the search resumes */
    bool has_start, is_yaml, in_build_log;
} BoundarySearch;

#define BOUNDARY_NOT_FOUND SIZE_MAX

/* The offset at which the document that starts at `first` ends, once the buffer shows it. `at_end`
 * says that no more bytes will come. The result does not depend on how the bytes arrived. */
size_t boundary_find(BoundarySearch *search, const Text *buffer, size_t first, bool at_end);

/* clinfo/ */

/* Converts the output of clinfo, in any dialect, or returns NULL with the error set. */
Report *dump_parse(Arena *arena, const char *text, Lines *not_understood, Error *error);

/* Each finds the first words of a dump in a line, or returns NULL. The first is for the dialects
 * with one property on a line. The second also requires the count after the words, which prose and
 * commands do not have. The third is for `clinfo -l`. */
const char *dump_find_start(const char *line);
const char *dump_find_counted_start(const char *line);
const char *dump_find_list_start(const char *line);

/* If its test kernel does not build, clinfo writes the compiler's log to standard error, just
 * before the one property that needs the kernel. The log may hold anything, and need not end with a
 * newline. */
#define BUILD_LOG_NAME "CL_PROGRAM_BUILD_LOG"
#define BUILD_LOG_HEADING "=== " BUILD_LOG_NAME " ==="
#define KERNEL_SYMBOL "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"
#define KERNEL_LABEL "Preferred work group size multiple"

#endif
