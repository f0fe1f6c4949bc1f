/* Runs workers side by side, each against a deadline, and leaves none behind. If the command is
 * interrupted meanwhile, it kills them and then lets the signal take its course. */
#ifndef CLREPORT_COLLECT_SUPERVISOR_H
#define CLREPORT_COLLECT_SUPERVISOR_H

#include "collect/assignment.h"
#include "collect/transcript.h"
#include "os/child.h"

typedef struct {
    Assignment assignment;
    Strings scratch; /* folders that are removed when the job ends, in whatever way */

    Transcript transcript;
    const char *chatter; /* the start of what the driver printed */
    bool chatter_was_cut;
} Job;

/* The timeout covers the plain queries, and then each probe anew. It fails only if no process can
 * be started or set up; a driver's own failure is in its transcript. */
bool supervise(Arena *arena, Job *jobs, size_t count, uint32_t timeout_ms, Error *error);

/* The same in two steps, for a caller with something brief to do meanwhile. If `standby` is a
 * worker that waits for orders, the first job takes it over. */
typedef struct Supervisor Supervisor;
Supervisor *supervise_begin(Arena *arena, Job *jobs, size_t count, uint32_t timeout_ms,
                            Child *standby);
bool supervise_finish(Supervisor *supervisor, Error *error);

#endif
