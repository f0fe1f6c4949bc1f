/* With a saved report, --deep, --measure and --kernel cannot run anything. A verdict then rests on
 * what the report recorded of them. */
#ifndef CLREPORT_CLI_RECORDED_H
#define CLREPORT_CLI_RECORDED_H

#include "cli/options.h"
#include "policy/verdict.h"

#define RECORDED_OPTIONS (OPTION(DEEP) | OPTION(MEASURE) | OPTION(KERNEL) | OPTION(BUILD_OPTIONS))

/* Adds a gap for each of those that the report has no record of, and then lets nothing pass.
 * False, with a message, if a kernel file cannot be used. */
bool require_recorded(Arena *arena, const Options *options, const Report *report,
                      const Policy *policy, Gaps *gaps, Verdict *verdict);

#endif
