/* What changed around the drivers: variables, limits, the kernel. It is often the cause. */
#ifndef CLREPORT_ANALYSIS_CONTEXT_H
#define CLREPORT_ANALYSIS_CONTEXT_H

#include "model/report.h"

typedef struct {
    const char *name;      /* "POCL_MEMORY_LIMIT", "limits.data", "kernel" */
    const char *old, *new; /* NULL when not set */
} ContextChange;
typedef VECTOR(ContextChange) ContextChanges;

/* Empty unless both reports were collected live: a dump records none of it. */
ContextChanges compare_context(Arena *arena, const Report *old, const Report *new);

#endif
