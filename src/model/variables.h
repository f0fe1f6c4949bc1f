/* The environment variables that loaders and drivers read, and how much of each is recorded. */
#ifndef CLREPORT_MODEL_VARIABLES_H
#define CLREPORT_MODEL_VARIABLES_H

#include <stdbool.h>

#include "base/arena.h"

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
