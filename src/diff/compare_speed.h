/* Measured figures. They never repeat exactly, so a small change is not even info. */
#ifndef CLREPORT_DIFF_COMPARE_SPEED_H
#define CLREPORT_DIFF_COMPARE_SPEED_H

#include "diff/comparison.h"

/* Finds a change that is beyond both its tolerance and the spreads. */
void compare_speed(Comparison *comparison, const Property *property);

/* Notes a GPU that was busy, and figures too noisy to show a fall of their tolerance. */
void note_speed_gaps(Arena *arena, Gaps *gaps, const Answers *before, const Answers *after);

#endif
