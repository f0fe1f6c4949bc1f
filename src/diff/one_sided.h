/* What only one of two devices knows, and so cannot be compared. */
#ifndef CLREPORT_DIFF_ONE_SIDED_H
#define CLREPORT_DIFF_ONE_SIDED_H

#include "policy/finding.h"
#include "policy/gap.h"

/* Adds to the gaps what only the old side knows. Every source records some properties, and one
 * reader asks one driver for the same ones each time, so the lack of those is no matter of dialect.
 * `is_same_reader` says that both sides are live reports of one release. */
void note_lacking(Arena *arena, Gaps *gaps, const Answers *before, const Answers *after,
                  bool is_same_reader);

/* The same, with what only the new side knows too. Returns all the keys. */
Strings note_one_sided(Arena *arena, Gaps *gaps, const Answers *before, const Answers *after,
                       bool is_same_reader);

/* Adds one finding if the old side passed probes that the new side did not run. */
void note_probes_not_run(Arena *arena, Findings *findings, const Answers *before,
                         const Listing *after);

#endif
