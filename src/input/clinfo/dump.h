/* A clinfo dump on its way to becoming a report. */
#ifndef CLREPORT_INPUT_CLINFO_DUMP_H
#define CLREPORT_INPUT_CLINFO_DUMP_H

#include "input/clinfo/repair/paste.h"
#include "model/facts.h"
#include "model/report.h"

typedef struct {
    Arena *arena;
    Report *report;
    Lines *not_understood;
    Error *error;
} Dump;

#define PARTIAL_RUN ", as after `clinfo -l`, `-d` or `--prop`"

/* A reason that was just given is not repeated. */
void dump_mark_incomplete(Dump *dump, const char *pattern, ...) PRINTF_LIKE(2, 3);
bool dump_refuse_second_run(Dump *dump, uint32_t line);

/* NULL, with the error set, past the limits. */
Platform *dump_add_platform(Dump *dump);
Device *dump_add_device(Dump *dump, Platform *platform);

/* Drops junk, and marks the report incomplete if a device lacks what clinfo always prints.
 * Fails if devices could be taken for each other. */
bool dump_finish(Dump *dump);

/* The first value given for a fact stands. */
void dump_add_loader_fact(Dump *dump, const Fact *fact, const char *text);

#endif
