/* Gets a command its report and its policy. Each function says on standard error why it failed. */
#ifndef CLREPORT_CLI_LOAD_H
#define CLREPORT_CLI_LOAD_H

#include "base/text.h"
#include "cli/options.h"
#include "input/clinfo/repair/paste.h"

/* From a file, from standard input for "-", or from this machine for NULL. */
Report *load_report(Arena *arena, const char *path, const Options *options);

/* As bits, of which the first two are what a policy needs. */
typedef enum {
    WITH_PROBES = NEEDS_PROBES,   /* even without --deep */
    WITH_SPEED = NEEDS_MEASURING, /* even without --measure */
    WITHOUT_ADVICE = 4,           /* the command gives the diagnosis itself */
    ALL_TOGETHER = 8,             /* even without --together */
} CollectFlag;

/* The same, with wishes for collecting from this machine. */
Report *load_report_for(Arena *arena, const char *path, const Options *options, uint32_t flags);

/* Says so if --machine-id is asked of an anonymous report. */
bool refuse_machine_id(const Options *options);

/* The document of a report of this machine, as --reproducible would have it. */
const Node *report_to_keep(Arena *arena, const Report *report, const Options *options);

/* The policy file, if there is one, with what the command line adds or overrides. */
Policy *load_policy(Arena *arena, const Options *options);
/* The same, and `bytes` gets the file as it was read. */
Policy *load_policy_and_bytes(Arena *arena, const Options *options, Text *bytes);
const char *policy_today(Arena *arena); /* the date for policy_read */

/* Says what was left out of a dump, and whether it is incomplete. */
void print_import_notes(const char *name, const Report *report, const Lines *not_understood,
                        bool list_lines);

/* The path, or "this machine" for NULL. */
const char *report_title(Arena *arena, const char *path);

#endif
