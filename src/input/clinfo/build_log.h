/* The compiler's log that clinfo writes to standard error, just before the one property that needs
 * a kernel. It may hold anything, and need not end with a newline. */
#ifndef CLREPORT_INPUT_CLINFO_BUILD_LOG_H
#define CLREPORT_INPUT_CLINFO_BUILD_LOG_H

#include "input/clinfo/repair/paste.h"

#define BUILD_LOG_NAME "CL_PROGRAM_BUILD_LOG"
#define BUILD_LOG_HEADING "=== " BUILD_LOG_NAME " ==="
#define KERNEL_SYMBOL "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"
#define KERNEL_LABEL "Preferred work group size multiple"

/* Moves each log out of the lines, into `build_log` of the line that it explains. A log that
 * stands anywhere else could be of any device, and stays. */
void build_logs_gather(Arena *arena, Lines *lines);

/* If such a log starts at `text`, inside clinfo's JSON: sets *log and returns where the JSON goes
 * on. Else NULL. */
const char *build_log_scan_json(Arena *arena, const char *text, const char **log);

#endif
