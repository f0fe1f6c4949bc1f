/* Tries whether the drivers that work alone also survive in one process, as applications load them.
 */
#ifndef CLREPORT_COLLECT_TOGETHER_H
#define CLREPORT_COLLECT_TOGETHER_H

#include "model/report.h"

/* Fills `together` if two or more drivers work. It fails only as `supervise` does. */
bool together_try(Arena *arena, Report *report, uint32_t timeout_ms, Strings *notices,
                  Error *error);

#endif
