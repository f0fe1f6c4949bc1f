/* What changed around the drivers: variables, limits, the kernel. It is often the cause. */
#ifndef CLREPORT_DIFF_HOST_CHANGES_H
#define CLREPORT_DIFF_HOST_CHANGES_H

#include "model/report.h"

typedef struct {
    const char *name;           /* "POCL_MEMORY_LIMIT", "limits.data", "kernel" */
    const char *before, *after; /* NULL when not set */
} HostChange;
typedef VECTOR(HostChange) HostChanges;

/* Empty unless both reports were collected live: a dump records none of it. */
HostChanges find_host_changes(Arena *arena, const Report *before, const Report *after);

#endif
