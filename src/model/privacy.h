/* What must not be published in a report. */
#ifndef CLREPORT_MODEL_PRIVACY_H
#define CLREPORT_MODEL_PRIVACY_H

#include "model/report.h"

/* Makes a report fit for a public bug tracker. */

/* Removes UUIDs, the LUID, serials, the machine's id and key, and the names of this host and this
 * user. Folders outside the system's become digests. Labels stay: the user chose them. */
void report_anonymise(Arena *arena, Report *report);

/* What stands in a report in the place of a text that must not be published, and how such texts
 * are compared. */

#define REMOVED "(removed)"
#define REDACTED_HOST "(host)"
#define REDACTED_USER "(user)"

/* "(digest 0123456789abcdef)". It shows a change of the text, and does not give it away. */
const char *digest_of(Arena *arena, const char *text);
bool is_digest(const char *text);

/* Adds machine_key to the facts of a host. */
void add_machine_key(Node *host, const char *machine_id);

/* Whether the path starts in a folder that only packages fill, so that it names no person. */
bool is_system_path(const char *path);

/* False also if the texts may differ only in how much of them was redacted. Each may be NULL. */
bool redacted_texts_differ(Arena *arena, const char *one, const char *other);

/* Rewrites the strings of a report that came from this machine. */

typedef enum {
    STRING_ANSWER, /* what a driver or the system calls something; comparisons rest on it */
    STRING_LOCAL,  /* a path, a variable, a message or a log */
    STRING_LABEL,
} StringKind;

typedef struct {
    const char *(*rewrite)(Arena *arena, const char *text, StringKind kind, const void *context);
    const void *context;
} Rewriter;

void report_rewrite(Arena *arena, Report *report, Rewriter rewriter);

/* Keeps the credentials in URLs out of labels, and out of what drivers answer and print. */
void report_remove_passwords(Arena *arena, Report *report);

/* The environment variables that loaders and drivers read, and how much of each is recorded. */

typedef enum {
    VARIABLE_UNKNOWN, /* no driver reads it, so it is not recorded */
    VARIABLE_NUMBERS, /* also switches, sizes and versions */
    VARIABLE_NAMES,   /* of devices, processors or features */
    VARIABLE_PATHS,
    VARIABLE_TEXT, /* such as a compiler's flags, which can hold anything */
} VariableKind;

VariableKind variable_kind(const char *name);

/* The value if it has the harmless form that its kind of variable takes, and else its digest. */
const char *variable_recorded(Arena *arena, VariableKind kind, const char *value);

#endif
