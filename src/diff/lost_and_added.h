/* Findings about what is there at all: drivers, devices without a partner, and gaps in the
 * inputs. The hard part is to tell a device that is gone from one that could not be seen. */
#ifndef CLREPORT_DIFF_LOST_AND_ADDED_H
#define CLREPORT_DIFF_LOST_AND_ADDED_H

#include "diff/diff.h"

void find_lost_and_added(Arena *arena, Diff *diff, const Policy *policy, Findings *findings);

/* Names the device in a finding, and notes its place. */
void finding_set_device(Arena *arena, Finding *finding, const DeviceRef *ref);

/* Adds a finding if the report comes from a dump with gaps. `subject` is what to call it. */
void note_cut_dump(Arena *arena, Findings *findings, const Report *report, const char *subject);

#endif
