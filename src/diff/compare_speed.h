/* Measured figures. They never repeat exactly, so a small change is not even info. */
#ifndef CLREPORT_DIFF_COMPARE_SPEED_H
#define CLREPORT_DIFF_COMPARE_SPEED_H

#include "diff/comparison.h"

/* Finds a change that is beyond both its tolerance and the spreads. */
void compare_speed(Comparison *comparison, const Property *property);

/* Whether both sides have the figure, and its samples spread so widely that they hide the change
 * between the two, or one as large as the tolerance. */
bool is_too_noisy(const Policy *policy, AnswerPair sides, const Property *property);

/* Notes such figures, and a GPU that was busy on either side. */
void note_speed_gaps(Arena *arena, Gaps *gaps, const Policy *policy, const Answers *before,
                     const Listing *after);

#endif
