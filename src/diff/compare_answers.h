/* Compares the answers of two devices, or of two platforms, by the property table's rules. */
#ifndef CLREPORT_DIFF_COMPARE_ANSWERS_H
#define CLREPORT_DIFF_COMPARE_ANSWERS_H

#include "policy/policy.h"

/* One finding for each cause, each naming `device`, which is NULL for platforms. */
Findings compare_answers(Arena *arena, const Answers *before, const Answers *after,
                         const Listing *device, const Policy *policy);

/* The same findings, in words that tell of no change, and without most of what is only info. */
Findings compare_with_peers(Arena *arena, const Answers *peers, const Answers *own,
                            const Listing *device, const Policy *policy);

#endif
