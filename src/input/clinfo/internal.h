/* What the readers of clinfo's output share.
 *
 * paste.c splits a dump into clean lines, and import.c chooses a reader for them: json.c, list.c or
 * lines.c. The last reads the three dialects that put one property on a line. For it, unwrap.c
 * rejoins wrapped lines, a dialect recognises their labels, and owner.c finds their device. */
#ifndef CLREPORT_INPUT_CLINFO_INTERNAL_H
#define CLREPORT_INPUT_CLINFO_INTERNAL_H

#include <inttypes.h>

#include "input/input.h"

/* dump.c: the report under construction */

typedef struct {
    Arena *arena;
    Lines lines;
    Report *report;
    Lines *not_understood;
    Error *error;
} Dump;

/* These two return NULL, with the error set, past the limits. */
Platform *dump_add_platform(Dump *dump);
Device *dump_add_device(Dump *dump, Platform *platform);

/* Keeps only the first value of each fact. */
void dump_add_loader_fact(Dump *dump, const Fact *fact, const char *text);

/* Does not repeat the reason that was given last. */
void dump_mark_incomplete(Dump *dump, const char *pattern, ...) PRINTF_LIKE(2, 3);
bool dump_refuse_second_run(Dump *dump, uint32_t line);

/* Makes the lists that may have lost members unknown, since a shorter list would read as a loss.
 * `last` is the answer with which the dump ends, or NULL. */
void dump_drop_partial_lists(Dump *dump, const Value *const *last);

/* Drops invalid values, and marks the report incomplete if a device lacks what clinfo always
 * prints. Fails if devices could be confused. `last_line` is the last that clinfo printed. */
bool dump_finish(Dump *dump, uint32_t last_line);

/* paste.c */

bool dump_split_lines(Dump *dump, const char *text);

/* messages.c: failed calls, driver output and build logs */

enum { DEVICE_NOT_FOUND = -1, BUILD_PROGRAM_FAILURE = -11, PLATFORM_NOT_FOUND = -1001 };

typedef struct {
    const char *function;
    int32_t code;
} FailedCall;

bool scan_error_code(const char **cursor, int32_t *code);

/* Parses "main:3810: number of platforms : error -6", or the same in angle brackets as a value. */
bool failed_call_parse(const char *text, FailedCall *call);

/* Both clinfo programs build a small kernel on each device, so a call that failed on the way there
 * is a failed `probe_kernel`. They never run the kernel, so success proves nothing. The log may be
 * NULL. */
void probe_record_call(Arena *arena, Answers *answers, FailedCall call, const char *log);

/* The same from the text that was printed in place of the kernel's property. Returns false if
 * neither that text nor the log shows a failure. */
bool probe_record_printed(Arena *arena, Answers *answers, const char *printed, const char *log);

bool line_is_message(const Line *line);

/* Adds each message of a driver to the report once, and removes it from `not_understood`. */
void dump_collect_messages(Dump *dump);

/* Whether LLVM says that it ends the process, which it does before clinfo has printed anything. */
bool dump_has_fatal_llvm_error(const Dump *dump);

/* Adds a crashed driver, without a name, if the shell reports a signal right after `last_line`. */
void dump_record_crash(Dump *dump, uint32_t last_line);

/* Moves each build log out of the lines, into `build_log` of the kernel's line that follows it. A
 * log anywhere else could belong to any device, and stays. */
void build_logs_attach(Arena *arena, Lines *lines);

/* If a build log starts at `text`, inside clinfo's JSON, this sets *log and returns where the JSON
 * continues. Otherwise it returns NULL. */
const char *build_log_scan_json(Arena *arena, const char *text, const char **log);

/* values.c: values as any dialect prints them */

/* clinfo prints the three flags for local FP atomics under the names of the global ones. */
enum { LOCAL_FP_ATOMICS_SHIFT = 16 };

/* Returns false if the text is not understood. On success, *value is NULL if the text holds nothing
 * to keep, such as handles. An error string gives an error value. */
bool parse_value(Arena *arena, const Property *property, const char *text, const Value **value);

/* The error that a text such as "<... : error -30>" stands for, or NULL. */
const Value *parse_query_error(Arena *arena, const char *text);

/* Adds all the numbers outside parentheses as items. */
bool parse_numbers(Arena *arena, const char *text, Value *numbers);

/* Looks up a flag or an enum value by clinfo's phrase, its OpenCL name or its number. */
bool flag_word_value(const Vocabulary *vocabulary, const char *word, uint64_t *value);
bool flag_word_is_known(const char *word);

/* Whether the line continues the text dialect's list of Intel's queue families. */
bool continues_queue_families(const char *line);

/* dialect*.c: what the label of a line means */

typedef enum {
    FORM_VALUE,         /* the value of ids[0] */
    FORM_NUMBERS,       /* one number for each id, as in "4 / 4" or "16384x16384" */
    FORM_ELEMENT,       /* the next number of the list ids[0] */
    FORM_BIT_POSITIONS, /* "0, 2" for the number 5 in ids[0] */
    FORM_ADDRESSING,    /* "64, Little-Endian" */
    FORM_NV_TOPOLOGY,   /* NVIDIA's three PCI numbers as one address */
    FORM_CHECKLIST,     /* the heading of lines that say Yes or No for each flag of ids[0] */
    FORM_CHECK,         /* one of those lines */
    FORM_LOADER,        /* the value of loader_fact */
    FORM_PLATFORM_COUNT,
    FORM_DEVICE_COUNT,
    FORM_OFFLINE_DEVICES, /* the devices that follow are compile targets, not hardware */
    FORM_TRAILER,         /* clinfo's last sections, which only repeat names */
    FORM_FAILED_CALL,     /* an error after which clinfo exits */
    FORM_IGNORED,
} Form;

enum { MAX_LABEL_IDS = 3 };

typedef struct {
    const char *text; /* NULL ends a table */
    Form form;
    PropertyId ids[MAX_LABEL_IDS];
    size_t id_count;
    const Fact *loader_fact;
    bool opens_device;
    bool is_distinctive; /* other programs do not print it */
} Label;

/* clang-format off */
#define ROW(text_, form_, ...) \
    {.text = (text_), .form = FORM_##form_, .ids = {__VA_ARGS__}, \
     .id_count = COUNT_OF(((PropertyId[]){__VA_ARGS__}))}
/* clang-format on */
#define PLATFORM(text, key) ROW(text, VALUE, PLATFORM_##key)
#define DEVICE(text, key) ROW(text, VALUE, DEVICE_##key)
#define CHECKLIST(text, key) ROW(text, CHECKLIST, DEVICE_##key)

/* A line that a dialect recognises. */
typedef struct {
    Label label;
    const char *value;
    const char *tag; /* "NV/0" in the raw dialect, else NULL */
    FailedCall call; /* of FORM_FAILED_CALL */
} Field;

typedef struct {
    Source source;
    bool (*recognise)(Arena *arena, const char *line, Field *field);
} Dialect;

extern const Dialect text_dialect, amd_dialect, raw_dialect;

/* The property of a FORM_VALUE, and NULL for any other form. */
const Property *label_property(const Label *label);
bool label_is(const Label *label, PropertyId id);

/* What follows the label, if the line starts with it; else NULL. The label must end at the
 * `terminator`, or at a gap if that is '\0'. */
const char *label_value(const char *line, const char *label, char terminator);

/* Finds the longest such label in a table. A flag's phrase with Yes or No is a FORM_CHECK. */
bool labels_match(Arena *arena, const Label *labels, char terminator, const char *line,
                  Field *field);

/* Matches the error with which clinfo exits, in its text and raw dialects. */
bool fatal_error_match(const char *line, Field *field);

/* Whether a value contains another label and its value, because a newline was lost. */
bool value_contains_label(const Dialect *dialect, const char *value);

/* unwrap.c */

enum { MIN_WRAP_WIDTH = 40, MAX_WRAP_WIDTH = 500 };

/* Whether the last value of a dump is all there. */
typedef enum {
    END_COMPLETE,
    END_UNCERTAIN, /* a newline follows it, but it could be the start of a longer value */
    END_CUT,       /* it could be such a start, and the input stops inside it or at a wrap */
} ValueEnd;

/* A label with its whole value, however many lines that took; or one line without a label. */
typedef struct {
    const Line *line; /* the first */
    bool has_label;
    Field field;
    bool is_damaged;     /* the value is truncated, or has another program's output in it */
    ValueEnd end;        /* set only for the last line with a label */
    bool precedes_blank; /* likewise: an empty line follows */
} LogicalLine;
typedef VECTOR(LogicalLine) LogicalLines;

LogicalLines unwrap_lines(Arena *arena, const Dialect *dialect, const Lines *lines);

/* owner.c: the platform or device that a line belongs to */

typedef struct {
    Dump *dump;
    size_t platform;         /* the index of the one whose devices are being listed */
    size_t platforms_listed; /* the devices of the platforms below this index have been listed */
    bool in_devices, has_device;
    bool lacks_headings; /* as after --prop, so each platform name starts a new platform */
    bool describes_platforms, has_fatal_error;
    bool has_platform_count;
    uint64_t platform_count; /* as declared */
    uint64_t *device_counts; /* for each platform: as declared plus one, or 0 if not declared */
} Owner;

/* These three fail, with the error set, only past the limits. */
Answers *owner_platform_for(Owner *owner, PropertyId id);
bool owner_begin_devices(Owner *owner);
Answers *owner_new_device(Owner *owner);

Answers *owner_device(const Owner *owner); /* the current one, or NULL */

/* Records the error with which clinfo exited. Returns false if clinfo makes no call at this point,
 * so that the error must be another program's. */
bool owner_record_failure(Owner *owner, FailedCall call);

/* Marks the report incomplete where it holds less than the dump declares. Fails if the devices
 * cannot be assigned to platforms. */
bool owner_finish(Owner *owner);

/* The readers. Each fills the report, or fails with the error set. */

bool dump_read_lines(Dump *dump, const Dialect *dialect);

/* Where clinfo's JSON starts in the line at this index, or NULL. */
const char *dump_find_json_start(const Lines *lines, size_t index);
bool dump_read_json(Dump *dump);

bool dump_is_list(const Dump *dump);
bool dump_read_list(Dump *dump);

#endif
