/* Reads many inputs. Several threads parse, one report each at a time, but the reports are handed
 * over one by one and in order, so the result never depends on timing. */
#ifndef CLREPORT_CLI_BATCH_H
#define CLREPORT_CLI_BATCH_H

#include "model/host.h"
#include "policy/gap.h"

typedef struct {
    /* The report and the arena are gone after the call. Returning false stops the run. */
    bool (*take)(void *context, Arena *scratch, const Report *report, const Origin *origin);
    void *context;
    bool writes_to_terminal;
    size_t taken; /* counted up */
    Gaps *gaps;   /* added to: the inputs that are bad or empty */
} Batch;

/* Says on standard error what it skips, and if there was nothing at all to read. */
void batch_read(Arena *arena, Batch *batch, const Strings *inputs);

/* Says and notes that an input is left out. */
void batch_skip(Arena *arena, Gaps *gaps, const char *why);

#endif
