/* What the commands share: options, inputs and outputs. */
#ifndef CLREPORT_CLI_CLI_H
#define CLREPORT_CLI_CLI_H

#include <inttypes.h>

#include "check/check.h"
#include "collect/collect.h"
#include "diff/diff.h"
#include "export/export.h"
#include "input/input.h"
#include "os/file.h"

/* Output formats: the rows of formats.def */

typedef struct {
    const char *name;
    const char *endings[2];
    const Renderer *renderer; /* one of these two, or both */
    const Exporter *exporter;
} Format;

/* What a command can put out, which decides the formats that it offers. */
typedef struct {
    bool document, policy, page, table, rows, events, gauges, snapshots;
    bool has_verdict;
} OutputKinds;

/* NULL if there is none. */
const Format *format_by_name(const char *name);
const Format *format_by_ending(const char *path);

bool format_is_offered(const Format *format, const OutputKinds *outputs); /* false for NULL */
Strings format_names(Arena *arena, const OutputKinds *outputs);
bool has_formats(const OutputKinds *outputs);

/* Options. One table holds them all, and each command picks its own. */

typedef enum {
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_ALSO,
    OPTION_SAVE,
    OPTION_UPDATE,
    OPTION_CHECK,
    OPTION_ANY_MACHINE,
    OPTION_REASON,
    OPTION_REQUIRE,
    OPTION_COUNT,
    OPTION_BASELINE,
    OPTION_POLICY,
    OPTION_FAIL_ON,
    OPTION_ALL,
    OPTION_HOST,
    OPTION_MAX_AGE,
    OPTION_GROUP_BY,
    OPTION_SINCE,
    OPTION_LIST_UNKNOWN,
    OPTION_LABEL,
    OPTION_REPRODUCIBLE,
    OPTION_ANONYMOUS,
    OPTION_MACHINE_ID,
    OPTION_DEEP,
    OPTION_MEASURE,
    OPTION_KERNEL,
    OPTION_BUILD_OPTIONS,
    OPTION_DRIVER,
    OPTION_TOGETHER,
    OPTION_TIMEOUT,
    OPTION_SYSROOT,
    OPTION_HELP,
    OPTION_TOTAL
} OptionId;

/* For the initialiser of an array with a bool for each option. */
#define TAKES(name) [OPTION_##name] = true

/* With a saved report these cannot run anything, but a gate can require that it recorded them. */
#define RECORDED_OPTIONS TAKES(DEEP), TAKES(MEASURE), TAKES(KERNEL), TAKES(BUILD_OPTIONS)

/* The options of every command that may collect this machine. */
#define LIVE_OPTIONS                                                                               \
    RECORDED_OPTIONS, TAKES(DRIVER), TAKES(TOGETHER), TAKES(TIMEOUT), TAKES(SYSROOT),              \
        TAKES(MACHINE_ID)

typedef struct {
    const char *name;
    const char *argument; /* NULL if it takes none */
    const char *help;
    char letter;
    bool may_repeat;
} OptionSpec;
extern const OptionSpec option_specs[OPTION_TOTAL];

typedef struct {
    const Format *format; /* NULL for a command without formats */
    const char *path;     /* "-" is standard output */
} Destination;

typedef struct {
    bool given[OPTION_TOTAL];
    Strings operands;
    VECTOR(Destination) destinations; /* first the main one, then those of --also */
    CollectOptions collect;           /* without the kernels, which are read only to collect */
    Strings kernel_files;
    const char *build_options;
    Requirements requirements;
    size_t count;
    FailOn fail_on;
    uint32_t max_age_seconds; /* 0 if not given */
    const char *policy, *baseline, *host, *group_by, *reason;
    Destination save; /* without a path if not given */
    int64_t since;    /* in seconds since 1970 */
} Options;

/* The operand at this position, or NULL. */
const char *options_operand(const Options *options, size_t position);

/* Commands */

#define ANY_NUMBER SIZE_MAX

typedef struct {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;  /* one line */
    const char *details;
    const char *example;
    size_t min_operands, max_operands;
    bool options[OPTION_TOTAL]; /* besides --format, --output and --help */
    OutputKinds outputs;
    const char *default_format;
    bool runs_a_program;    /* the operands after the first are its command line */
    bool may_replace_input; /* it checks by itself that nothing is lost */
    bool requires_recorded; /* it calls policy_require_recorded */
    /* An ExitCode, except that replay passes on its command's. The arena outlives the call. */
    int (*run)(Arena *arena, const Options *options);
} Command;

extern const Command collect_command, diff_command, check_command, doctor_command, show_command,
    explain_command, convert_command, export_command, fleet_command, history_command,
    compare_command, replay_command, schema_command;

/* It skips `arguments[0]`. With --help given, the other options may be unfinished. */
bool options_parse(Arena *arena, const Command *command, int count, char **arguments,
                   Options *options, Error *error);

bool command_takes(const Command *command, OptionId id);

/* Inputs. Each function says on standard error why it failed. */

/* From a file, from standard input for "-", or from this machine for NULL. */
Report *load_report(Arena *arena, const char *path, const Options *options);

/* Bits that change how this machine is collected. The first two are what a policy needs. */
typedef enum {
    WITH_PROBES = NEEDS_PROBES,   /* even without --deep */
    WITH_SPEED = NEEDS_MEASURING, /* even without --measure */
    WITHOUT_ADVICE = 4,           /* the command gives the diagnosis itself */
    ALL_TOGETHER = 8,             /* even without --together */
    UNREDACTED = 16,              /* the command calls redact_collected itself */
    EXPLAINING_ALL = 32,          /* gather evidence for the info findings too */
} CollectFlag;

/* The same, with CollectFlag bits, and with the kernels that load_kernels gave a policy. Without a
 * policy, it builds those of --kernel. */
Report *load_report_for(Arena *arena, const char *path, const Options *options,
                        const Policy *policy, uint32_t flags);

/* Removes what --anonymous asks to, and the machine id unless --machine-id asks for it. */
void redact_collected(Arena *arena, Report *report, const Options *options);

/* True, with a message, if --machine-id is asked of an anonymous report. */
bool refuse_machine_id(const Options *options);

/* This machine's report as it is saved, with --reproducible applied. */
const Node *report_to_keep(Arena *arena, const Report *report, const Options *options);

/* The policy file, if there is one, with what the command line adds or overrides. */
Policy *load_policy(Arena *arena, const Options *options);
/* The same, and `bytes` gets the file as it was read. */
Policy *load_policy_and_bytes(Arena *arena, const Options *options, Text *bytes);
Node *policy_document_read(Arena *arena, const char *text, Error *error);
const char *policy_today(Arena *arena); /* the date for policy_read */

/* Says what was left out of a dump, and whether it is incomplete. */
void print_import_notes(const char *name, const Report *report, const Lines *not_understood,
                        bool list_lines);

extern const Origin this_machine; /* that of a report which was just collected */

/* The path, or "this machine" for NULL. */
const char *report_title(Arena *arena, const char *path);

/* Reads the files of --kernel and of the policy's sets into its `kernels`. */
bool load_kernels(Arena *arena, const Options *options, Policy *policy);

/* Adds the files that an argument of --kernel names to `kernel_files`. */
bool list_kernel_files(Arena *arena, const char *pattern, Options *options, Error *error);

/* Many inputs. Several threads parse them, but the reports are delivered one by one and in order,
 * so the result never depends on timing. */

typedef struct {
    /* The report and the arena are gone after the call. Returning false stops the run. */
    bool (*take)(void *context, Arena *scratch, const Report *report, const Origin *origin);
    /* Is told why an input could not be read. It may be NULL. */
    void (*skip)(void *context, const Origin *origin, const Error *error);
    void *context;
    bool writes_to_terminal;
    size_t taken; /* counted up */
    Gaps *gaps;   /* added to: the inputs that are bad or empty */
} Batch;

bool has_many_inputs(const Options *options); /* several operands, or a folder */

/* Says on standard error what it skips, and if there was nothing at all to read. */
void batch_read(Arena *arena, Batch *batch, const Strings *inputs);

/* Both fill and finish a store, and return false if not one report could be read. The first is for
 * each host's latest report, and the second for all of them, from the command's operands. */
bool read_latest(ReportStore *store, const Strings *inputs, Gaps *gaps);
bool read_series(ReportStore *store, const Options *options, Gaps *gaps);

/* Prints that an input is left out, and adds the gap. */
void batch_skip(Arena *arena, Gaps *gaps, const char *why);

/* Outputs. Each function says on standard error why it failed, and each `int` is an ExitCode. */

/* A command's outcome in each shape that its formats need. The other members are NULL. */
typedef struct {
    const Node *document;
    const Page *page;
    const Gauges *gauges;
    const Section *table;
    const Rows *rows, *events;
    const Page *recipient_page;
} CommandOutput;

bool has_recipient(const Options *options); /* some output needs a recipient's page */

/* A document can take more memory than the rest of a command, so it is made only for this. */
bool writes_document(const Options *options);
bool writes_any(const Options *options, OutputKinds outputs);

/* Rows have no place for what was left out, so if they are the main output, this prints it. */
void print_notes_beside_rows(const Options *options, const Strings *notes);

/* Writes to every destination. Returns `code`, or EXIT_ERROR if any write failed. */
int write_outputs(const Options *options, CommandOutput output, int code);
int write_output(const Destination *destination, CommandOutput output, int code);

/* Writes the text to one place and frees it, with the same result. */
int write_text(const char *path, Text *text, int code);

bool open_output(Sink *sink, const char *path);
int close_output(Sink *sink, const char *path, int code);

/* The terminal has colour only if the path is a terminal and NO_COLOR is not set. */
Terminal terminal_for(const char *path, Text *out);

const char *main_output(const Options *options);
/* True, with a message, if the policy's device filter left nothing to compare. */
bool refuse_unmatched_filter(const Options *options, const Gaps *gaps);

/* A command that only shows or writes a report gives 3 if a driver failed during collection. */
int exit_code_of_collecting(const Report *report, bool was_collected);

/* Messages on standard error. Control characters in them are made visible. */

void print_message(const char *pattern, ...) PRINTF_LIKE(1, 2);

/* "old.json:3:7: cause". The path may be NULL. */
const char *error_describe(Arena *arena, const char *path, const Error *error);
void print_error(const char *path, const Error *error);

const char *input_name(const char *path); /* "-" in words */

/* A line on a terminal that shows how far a long run has come. Elsewhere it shows nothing. */

typedef struct {
    size_t total; /* 0 if not known */
    int64_t due_ms;
    bool is_enabled, is_shown;
} Progress;

/* Off as well when the data itself is going to the terminal. */
Progress progress_start(size_t total, bool data_goes_to_terminal);
void progress_update(Progress *progress, size_t done);

/* Call it before any other message, and at the end. */
void progress_hide(Progress *progress);

/* A progress line for work that is not counted. NULL erases it. */
void progress_show_activity(const char *activity);

/* Guarding inputs against being overwritten */

/* Fails if an output leads, by whatever name, to an input, a policy or an earlier output, or if it
 * would become an input of the next run. */
bool refuse_overwriting(Arena *arena, const Command *command, const Options *options, Error *error);

/* Fails if the file is a dump, a paste or has comments, which a report written over it would lose.
 * Otherwise it returns the file's document, and sets `format` to its notation. */
const Node *read_replaceable_report(Arena *arena, const char *path, const Format **format,
                                    Error *error);

/* The two reports of diff. Each function says on standard error why it failed. */

typedef struct {
    const Report *before, *after; /* the same, if --update makes the first baseline */
    const Report *as_given;       /* for --check: `after` before it was made like the baseline */
    const Format *format;         /* in which --update writes the baseline */
    bool is_unsaved;              /* --save failed */
} DiffInputs;

/* It also writes the new report for --save. */
bool diff_inputs_load(Arena *arena, const Options *options, Policy *policy, DiffInputs *inputs);

/* The one verdict of diff: the comparison, and with --check the requirements too. */

typedef struct {
    Diff diff;   /* with the verdict of both */
    Check check; /* zeroed without --check */
} Gate;

Gate gate_judge(Arena *arena, const Options *options, const DiffInputs *inputs, Policy *policy);

/* Replaces the baseline with the new report, or else adds the gap that says why not. */
bool baseline_update(Arena *arena, const Options *options, const DiffInputs *inputs,
                     const Policy *policy, Gate *gate);

Page gate_recipient_page(Arena *arena, const Options *options, const Gate *gate,
                         const Policy *policy);
Page gate_page(Arena *arena, const Options *options, const Gate *gate, const Policy *policy);
Node *gate_document(Arena *arena, const Options *options, const Gate *gate, const Policy *policy);

/* The format `policy` of diff, which adds acceptances to the text of a policy. Each function says
 * on standard error why it failed. */

/* As load_policy, and `bytes` gets the file of --policy, which the arena owns. It fails early for
 * an output that exists and is no policy. */
Policy *policy_output_prepare(Arena *arena, const Options *options, Text *bytes);

/* A diff and its inputs. */
typedef struct {
    const Options *options;
    const DiffInputs *inputs;
    const Diff *diff;
    const Policy *policy;
    const Text *policy_bytes;
} PolicyOutput;

/* Returns `code`, or EXIT_ERROR. A file that exists keeps its text, and gains an acceptance for
 * whatever fails under the policy in it. Any other output starts as a copy of --policy. */
int policy_output_write(Arena *arena, const PolicyOutput *output, const Destination *destination,
                        int code);

#endif
