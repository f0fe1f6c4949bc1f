/* The parent's reading of one driver's stream: it decodes records into platforms as they arrive,
 * and in the end says what became of the driver. Results go into the given arena. */
#ifndef CLREPORT_COLLECT_TRANSCRIPT_H
#define CLREPORT_COLLECT_TRANSCRIPT_H

#include "base/text.h"
#include "collect/protocol.h"
#include "model/report.h"

typedef struct {
    Arena *arena;
    Text pending; /* the start of a record */
    VECTOR(Platform) platforms;
    Node *loader;
    const char *library_path;
    DriverStatus status;
    const char *detail;
    const Property *during;
    Builds builds;        /* the outcomes of DEEP_user_kernels, in the order of the files */
    const char *obstacle; /* what kept the worker from asking at all */

    const char *step; /* the last call announced */
    ProbePosition position;
    size_t device_count;
    size_t probes_begun;
    bool in_device, in_probe, ended, garbled;
} Transcript;

void transcript_init(Transcript *transcript, Arena *arena);
void transcript_feed(Transcript *transcript, const void *bytes, size_t size);

/* A crash outweighs whatever a later worker says. */
void transcript_set_status(Transcript *transcript, DriverStatus status, const char *detail,
                           const Property *during);

/* Records that the worker came to a bad end, such as "SIGSEGV". Returns whether it was probing,
 * in which case another worker can go on after `position` into the same transcript. */
bool transcript_break_off(Transcript *transcript, DriverStatus status, const char *cause);

void transcript_finish(Transcript *transcript);

#endif
