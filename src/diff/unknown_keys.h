/* Properties of a later release, which can be compared but not judged. */
#ifndef CLREPORT_DIFF_UNKNOWN_KEYS_H
#define CLREPORT_DIFF_UNKNOWN_KEYS_H

#include "policy/finding.h"

void compare_unknown_keys(Arena *arena, Findings *findings, ExtraAnswers before,
                          ExtraAnswers after);

#endif
