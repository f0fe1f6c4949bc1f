/* What runs in a child: the only place where a driver is ever loaded. */
#ifndef CLREPORT_COLLECT_WORKER_H
#define CLREPORT_COLLECT_WORKER_H

#include <stdbool.h>

#include "collect/protocol.h"

typedef enum {
    SELECT_NONE, /* hide every driver, to learn about the loader alone */
    SELECT_ONE,
    SELECT_FOLDER,
    SELECT_ALL, /* leave the environment as an application has it */
} Selection;

typedef struct {
    Selection selection;
    const char *library; /* for SELECT_ONE */
    const char *folder;  /* for SELECT_FOLDER */
    bool deep;
    bool kernel_only; /* run only the first probe, and do not resume after a crash */
    bool resumes;     /* an earlier worker got as far as `resume_after`; send only what follows */
    ProbePosition resume_after;
} Assignment;

void worker_run(const Assignment *assignment, int descriptor);

#endif
