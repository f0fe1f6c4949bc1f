/* What the files of this folder share. */
#ifndef CLREPORT_INPUT_INTERNAL_H
#define CLREPORT_INPUT_INTERNAL_H

#include <inttypes.h>

#include "input/input.h"

#define UTF8_MARK "\xef\xbb\xbf"

/* Whether the bytes start with a byte-order mark of UTF-16. */
bool encoding_is_utf16(const Text *bytes);

/* The two steps of encoding_normalise. The first leaves invalid UTF-8 as it is. */
bool encoding_decode(Text *text, Error *error);
bool encoding_check_utf8(const Text *text, Error *error);

bool paste_clean(Arena *arena, const char *text, Lines *lines, Error *error);

/* Where the line holds the words with which each line-by-line dialect starts, or NULL. */
const char *paste_find_opening(const char *line);

/* The same, but only with the count after them, which a sentence or a command does not have. */
const char *paste_find_whole_opening(const char *line);

/* Where the line holds the words with which `clinfo -l` starts, or NULL. */
const char *paste_find_list_opening(const char *line);

/* A clinfo dump on its way to becoming a report. */

typedef struct {
    Arena *arena;
    Report *report;
    Lines *not_understood;
    Error *error;
} Dump;

/* A reason that was just given is not repeated. */
void dump_mark_incomplete(Dump *dump, const char *pattern, ...) PRINTF_LIKE(2, 3);
bool dump_refuse_second_run(Dump *dump, uint32_t line);

/* The OpenCL calls that a dump shows to have failed. Both clinfo programs build a small kernel on
 * each device, and a failure on the way there is a failed `probe_kernel`. They never run it, so
 * success proves nothing. */
typedef struct {
    const char *function;
    int32_t code;
} FailedCall;

/* The dialects that put one property on a line. A dialect only says what a line's label means;
 * reading the lines is the same for all. */

typedef enum {
    FORM_VALUE,         /* ids[0] */
    FORM_NUMBERS,       /* one number for each id, as in "4 / 4" or "16384x16384" */
    FORM_ELEMENT,       /* the next number of the list ids[0] */
    FORM_BIT_POSITIONS, /* "0, 2" for the number 5 in ids[0] */
    FORM_ADDRESSING,    /* "64, Little-Endian" */
    FORM_NV_TOPOLOGY,   /* NVIDIA's three PCI numbers as one address */
    FORM_CHECKLIST,     /* opens the lines of yes and no that make up the flags ids[0] */
    FORM_CHECK,         /* one of those lines */
    FORM_LOADER,        /* loader_fact */
    FORM_PLATFORM_COUNT,
    FORM_DEVICE_COUNT,
    FORM_OFFLINE_DEVICES, /* those that follow are compile targets, not hardware */
    FORM_TRAILER,         /* repeats names, but adds nothing */
    FORM_FAILED_CALL,     /* after which clinfo gave up */
    FORM_IGNORED,
} Form;

enum { MAX_LABEL_IDS = 3 };

typedef struct {
    const char *text; /* NULL ends a table */
    Form form;
    PropertyId ids[MAX_LABEL_IDS];
    size_t id_count; /* of FORM_NUMBERS */
    const Fact *loader_fact;
    bool opens_device;
    bool is_telling; /* other programs do not print it */
} Label;

typedef struct {
    Label label;
    const char *value;
    const char *tag; /* "NV/0" in the raw dialect, else NULL */
    FailedCall call; /* of FORM_FAILED_CALL */
} Reading;

typedef struct {
    Source source;
    bool (*recognise)(Arena *arena, const char *line, Reading *reading);
} Dialect;

/* Reads what `clinfo --json` printed. */

/* Fills the report, or fails with the error set. */
bool dump_read_json(Dump *dump, const Lines *lines);

/* Makes valid JSON of what `clinfo --json` printed. It drops chatter, undoes wrapping, quotes
 * what clinfo leaves bare, and closes a document that was cut off after its last whole property.
 * Line numbers stay as they were, except after wrapping. */

/* Where such a document starts in this line, or NULL. `next` is the line after it. */
const char *json_dump_start(const char *line, const char *next);

/* Reads a dump in one of the dialects that put one property on a line. */

/* The dialect that knows the most lines, if it knows one that no other program prints; or NULL. */
const Dialect *dump_choose_dialect(const Lines *lines);

bool dump_read_lines(Dump *dump, const Dialect *dialect, Lines *lines);

/* What `clinfo -l` prints, with or without `--raw`: the names of platforms and devices. */

bool dump_is_list(const Lines *lines);
bool dump_read_list(Dump *dump, const Lines *lines);

/* What drivers printed into a dump, when standard error was saved or pasted with it. */

/* Gives the report each message once, and takes those off the lines that were not understood. */
void dump_keep_messages(Dump *dump, const Lines *lines);

/* Whether LLVM says that it ends the process, which it does before clinfo has printed a word. */
bool dump_died_in_llvm(const Lines *lines);

/* The compiler's log that clinfo writes to standard error, just before the one property that needs
 * a kernel. It may hold anything, and need not end with a newline. */

#define BUILD_LOG_NAME "CL_PROGRAM_BUILD_LOG"
#define BUILD_LOG_HEADING "=== " BUILD_LOG_NAME " ==="
#define KERNEL_SYMBOL "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"
#define KERNEL_LABEL "Preferred work group size multiple"

#endif
