/* The options of an OpenCL compiler, from --build-options or from a driver's variable. */
#ifndef CLREPORT_COLLECT_COMPILER_OPTIONS_H
#define CLREPORT_COLLECT_COMPILER_OPTIONS_H

#include "base/vector.h"

typedef enum {
    COMPILER_MACRO,  /* -D */
    COMPILER_FOLDER, /* -I and its like */
    COMPILER_HEADER, /* -include and its like */
    COMPILER_OTHER,
} CompilerOptionKind;

typedef struct {
    CompilerOptionKind kind;
    const char *name;  /* of a macro or another option, up to any '='; NULL for the rest */
    const char *value; /* without quotes; may be empty */
} CompilerOption;

typedef VECTOR(CompilerOption) CompilerOptions;

/* Those that were given, which may be NULL, and then those that drivers take from variables. */
CompilerOptions compiler_options_in_force(Arena *arena, const char *given);

/* What a compiler or a driver printed, without the values that may be secrets: those of the options
 * in force, and those of the variables that a report has as digests. */
const char *compiler_options_hide(Arena *arena, const char *printed, const char *options);

#endif
