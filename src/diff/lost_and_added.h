/* Findings about what is there at all: drivers, devices without a partner, and gaps in the
 * inputs. The hard part is to tell a device that is gone from one that could not be seen. */
#ifndef CLREPORT_DIFF_LOST_AND_ADDED_H
#define CLREPORT_DIFF_LOST_AND_ADDED_H

#include "diff/diff.h"

void find_lost_and_added(Arena *arena, Diff *diff, const Policy *policy, Findings *findings);

#endif
