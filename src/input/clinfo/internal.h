/* What the files of this folder share. */
#ifndef CLREPORT_INPUT_CLINFO_INTERNAL_H
#define CLREPORT_INPUT_CLINFO_INTERNAL_H

#include "input/internal.h"

/* A clinfo dump on its way to becoming a report. */

#define PARTIAL_RUN ", as after `clinfo -l`, `-d` or `--prop`"

/* NULL, with the error set, past the limits. */
Platform *dump_add_platform(Dump *dump);
Device *dump_add_device(Dump *dump, Platform *platform);

/* Drops junk, and marks the report incomplete if a device lacks what clinfo always prints.
 * Fails if devices could be taken for each other. */
bool dump_finish(Dump *dump);

/* The first value given for a fact stands. */
void dump_add_loader_fact(Dump *dump, const Fact *fact, const char *text);

/* The OpenCL calls that a dump shows to have failed. Both clinfo programs build a small kernel on
 * each device, and a failure on the way there is a failed `probe_kernel`. They never run it, so
 * success proves nothing. */

enum { DEVICE_NOT_FOUND = -1, BUILD_PROGRAM_FAILURE = -11, PLATFORM_NOT_FOUND = -1001 };

/* AMD's "ERROR: clBuildProgram(-11)". */
bool failed_call_parse_amd(Arena *arena, const char *text, FailedCall *call);

/* "main:3810: number of platforms : error -6", or the same in angle brackets as a value. */
bool failed_call_parse(const char *text, FailedCall *call);

/* Fails the probe if the call is a step towards the kernel. The log may be NULL. */
void probe_record_call(Arena *arena, Answers *answers, FailedCall call, const char *log);

/* The same from what was printed in place of the kernel's property. False if that, and the log,
 * show no failure. */
bool probe_record_printed(Arena *arena, Answers *answers, const char *printed, const char *log);

/* Works out which platform or device a line belongs to. A dump first describes each platform,
 * then names each again above its devices; a filter may have removed any of that. */

typedef struct {
    Dump *dump;
    size_t platform;         /* whose devices are being listed */
    size_t platforms_listed; /* those before this position have had their turn */
    bool in_devices;
    bool has_device;
    bool lacks_headings; /* so each name of a platform is another platform */
    bool describes_platforms, gave_up;
    bool has_platform_count;
    uint64_t platform_count;
    uint64_t *device_counts; /* as declared, plus one; 0 where not declared */
} Owner;

void owner_init(Owner *owner, Dump *dump);

/* Each returns NULL or false, with the error set, only past a limit. */
Answers *owner_platform_for(Owner *owner, PropertyId id);
bool owner_begin_devices(Owner *owner);
Answers *owner_new_device(Owner *owner);

Answers *owner_device(const Owner *owner); /* the current one, or NULL */

/* Takes in the error with which clinfo gave up. False if the dump has no place for that call, so
 * that it must be another program's. */
bool owner_take_failure(Owner *owner, FailedCall call);

/* Marks the report incomplete where it holds less than the dump declares. Fails if the devices
 * cannot be matched to the platforms. */
bool owner_finish(Owner *owner);

/* The dialects that put one property on a line. A dialect only says what a line's label means;
 * reading the lines is the same for all. */

extern const Dialect text_dialect, raw_dialect, amd_dialect;

/* What follows the label if it starts the line and ends at a gap or at `terminator`; else NULL. */
const char *label_value(const char *line, const char *label, char terminator);

/* Finds the longest label that starts the line and ends at a gap, or at `terminator` if given.
 * A line of yes or no becomes a FORM_CHECK with the phrase as its label. */
bool labels_match(Arena *arena, const Label *labels, char terminator, const char *line,
                  Reading *reading);

/* The line with which clinfo gives up, in its text and raw dialects. */
bool fatal_error_match(const char *line, Reading *reading);

/* Whether a value runs on into another label and its value, because a newline was lost. */
bool value_holds_a_line(const Dialect *dialect, const char *value);

/* Values as the clinfo programs print them, in any dialect. */

/* False if the text is not understood. On success *value is NULL where the text holds nothing
 * to keep, such as handles. An error string gives an error value. */
bool parse_value(Arena *arena, const Property *property, const char *text, const Value **value);

/* The error that the text stands for, or NULL. */
const Value *parse_query_error(Arena *arena, const char *text);

/* All the numbers outside parentheses, as items. */
bool parse_numbers(Arena *arena, const char *text, Value *numbers);

/* Lists of flags and enum values as the clinfo programs print them. */

/* clinfo prints the three flags for local FP atomics under the names of the global ones. */
enum { LOCAL_FP_ATOMICS_SHIFT = 16 };

/* Intel's queue families as clinfo prints them. It repeats each family's properties in the place
 * of its capabilities, so those stay unknown. */

/* Whether the line carries on the text dialect's list of families. */
bool continues_queue_families(const char *line);

/* The words that the clinfo programs use for flags and enum values. */

/* By phrase, OpenCL name or hex number. */
bool flag_word_value(const Vocabulary *vocabulary, const char *word, uint64_t *value);

bool flag_word_is_known(const char *word);

/* What drivers printed into a dump, when standard error was saved or pasted with it. */

bool line_is_message(const Line *line);

/* Adds a crashed driver, which has no name, if the dump is incomplete and the shell reports a fault
 * right after its last line. */
void dump_note_crash(Dump *dump, const Lines *lines, uint32_t last_line);

/* The compiler's log that clinfo writes to standard error, just before the one property that needs
 * a kernel. It may hold anything, and need not end with a newline. */

/* Moves each log out of the lines, into `build_log` of the line that it explains. A log that
 * stands anywhere else could be of any device, and stays. */
void build_logs_gather(Arena *arena, Lines *lines);

/* If such a log starts at `text`, inside clinfo's JSON: sets *log and returns where the JSON goes
 * on. Else NULL. */
const char *build_log_scan_json(Arena *arena, const char *text, const char **log);

/* Undoes wrapping. A joined line is a label with all of its value, without the chatter that came
 * in between. */

typedef struct {
    Reading reading;
    bool has_label;
    bool is_open_ended;  /* it is the last, and could be the start of a longer value */
    bool may_be_cut;     /* that, and no line end shows that it is not */
    bool precedes_blank; /* set only for the last */
    const Line *line;
    bool is_torn; /* a line of it is cut at the margin, or another program wrote into it */
} JoinedLine;
typedef VECTOR(JoinedLine) JoinedLines;

JoinedLines unwrap_lines(Arena *arena, const Dialect *dialect, const Lines *lines);

/* Finds the lists in a line-by-line dump that lost members on the way, since a shorter list would
 * read as a loss. */

/* Whether a value, as printed, was cut at the margin or has another program's message in it. */
bool value_is_torn(const Property *property, const char *printed);

/* Makes such lists unknown. `last` is the answer with which the dump stops, if any. */
void drop_partial_lists(Dump *dump, const Value *const *last);

#endif
