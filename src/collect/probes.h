/* The probes of --deep: they prove that a device works, using a few kilobytes of its memory. */
#ifndef CLREPORT_COLLECT_PROBES_H
#define CLREPORT_COLLECT_PROBES_H

#include "collect/channel.h"
#include "collect/query.h"

#define AFTER_FAILED_KERNEL "the single-precision kernel failed" /* a reason to skip */

/* Runs one device's probes and streams their outcomes. If an earlier worker died in one of them,
 * `fatal_probe` names it, and only the later ones run. */
void probes_run(Arena *arena, Channel *channel, const Subject *subject, const Answers *answers,
                const PropertyId *fatal_probe, bool kernel_only);

#endif
