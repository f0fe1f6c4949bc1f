/* ROCm's own loader skips two kinds of registration that others take: a folder that is named
 * without a final slash, and a second library of one base name. It does not say who it is, so
 * where that matters, the report is held against what the loader gives in one process. */
#ifndef CLREPORT_COLLECT_SKIPPED_DRIVERS_H
#define CLREPORT_COLLECT_SKIPPED_DRIVERS_H

#include "collect/transcript.h"

bool some_driver_may_be_skipped(const Report *report);

/* Marks as ignored each such driver whose platforms `together` lacks, and takes those out. */
void drop_skipped_drivers(Arena *arena, Report *report, const Transcript *together);

#endif
