/* The command line, parsed. One table holds every option, and each command picks its own. */
#ifndef CLREPORT_CLI_OPTIONS_H
#define CLREPORT_CLI_OPTIONS_H

#include "cli/formats.h"
#include "collect/collect.h"
#include "policy/policy.h"

typedef enum {
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_ALSO,
    OPTION_SAVE,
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
    OPTION_TOGETHER,
    OPTION_TIMEOUT,
    OPTION_SYSROOT,
    OPTION_HELP,
    OPTION_TOTAL
} OptionId;

#define OPTION(name) (1U << OPTION_##name)

/* What goes with collecting, for every command that may look at this machine. */
#define LIVE_OPTIONS                                                                               \
    (OPTION(DEEP) | OPTION(MEASURE) | OPTION(KERNEL) | OPTION(BUILD_OPTIONS) | OPTION(TOGETHER) |  \
     OPTION(TIMEOUT) | OPTION(SYSROOT) | OPTION(MACHINE_ID))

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
    uint32_t given; /* OPTION bits */
    Strings operands;
    VECTOR(Destination) destinations; /* first the main one, then those of --also */
    CollectOptions collect;           /* without the kernels, which are read only to collect */
    Strings kernel_files;
    Requirements requirements;
    size_t count;
    FailOn fail_on;
    uint32_t max_age_seconds; /* 0 if not given */
    const char *policy, *baseline, *host, *group_by, *reason;
    Destination save;  /* without a path if not given */
    const char *since; /* a time in UTC, as reports have it */
} Options;

/* The operand at this position, or NULL. */
const char *options_operand(const Options *options, size_t position);

#endif
