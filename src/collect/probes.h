/* The probes of --deep: they prove that a device works, using a few kilobytes of its memory. */
#ifndef CLREPORT_PROBE_DEEP_H
#define CLREPORT_PROBE_DEEP_H

#include "collect/channel.h"
#include "collect/query.h"

/* Runs one device's probes and streams their outcomes. If an earlier worker died in one of them,
 * `fatal_probe` names it, and only the later ones run. */
void deep_probe(Arena *arena, Channel *channel, const Subject *subject, const Answers *answers,
                const PropertyId *fatal_probe);

#endif
