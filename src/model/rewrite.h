/* Rewrites the strings of a report that came from this machine. */
#ifndef CLREPORT_MODEL_REWRITE_H
#define CLREPORT_MODEL_REWRITE_H

#include "model/report.h"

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

#endif
