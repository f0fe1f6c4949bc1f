/* What a worker is to do, and how that travels to it. */
#ifndef CLREPORT_COLLECT_ASSIGNMENT_H
#define CLREPORT_COLLECT_ASSIGNMENT_H

#include <stdbool.h>

#include "base/text.h"
#include "collect/caches.h"
#include "collect/kernel_source.h"
#include "collect/protocol.h"

typedef enum {
    SELECT_NONE, /* hide every driver, to learn about the loader alone */
    SELECT_ONE,
    SELECT_FOLDER,
    SELECT_ALL, /* leave the environment as an application has it */
} Selection;

typedef enum {
    TASK_ASK,
    TASK_PROBE,       /* after asking; the one task that another worker resumes after a crash */
    TASK_PROBE_FIRST, /* the same, but only the first probe */
    /* These visit one device, which they tell of as the first of the first platform. */
    TASK_BUILD,
    TASK_MEASURE,
} Task;

typedef struct {
    uint32_t platform, device;
    const char *name;      /* as the device gave it before */
    KernelSources sources; /* for TASK_BUILD */
    bool with_fp64;        /* for TASK_MEASURE */
} Visit;

typedef struct {
    Task task;
    Selection selection;
    const char *library; /* for SELECT_ONE */
    const char *folder;  /* for SELECT_FOLDER */
    bool resumes; /* an earlier worker got as far as `resume_after`; send only what follows */
    ProbePosition resume_after;
    Visit visit;
    CacheFolders cache_folders; /* the supervisor fills these in */
} Assignment;

/* Whether it builds what must really be compiled. The workloads of --measure need not be. */
bool assignment_bypasses_caches(const Assignment *assignment);

void assignment_pack(Text *orders, const Assignment *assignment);

/* Its strings point into the orders. */
Assignment assignment_unpack(Arena *arena, const Text *orders);

#endif
