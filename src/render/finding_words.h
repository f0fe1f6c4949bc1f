/* Findings, and what a policy did to them, in words for a summary or a page. */
#ifndef CLREPORT_RENDER_FINDING_WORDS_H
#define CLREPORT_RENDER_FINDING_WORDS_H

#include "policy/policy.h"
#include "render/page.h"

Entry entry_of_finding(Arena *arena, const Finding *finding, const Policy *policy);
/* What else got worse for the same cause, or NULL. */
const char *company_of(Arena *arena, const Finding *finding);
/* Adds a line for each acceptance that has expired or matched nothing. */
void note_unused_acceptances(Arena *arena, Strings *notes, const Policy *policy);

/* Adds a line for each gap, after a lead such as "Not compared", naming at most `most` of its
 * items. */
void note_gaps(Arena *arena, Strings *notes, const char *lead, const Gaps *gaps, size_t limit);
/* "; " and the reason if the verdict is INCOMPLETE, for the end of a conclusion. Otherwise "". */
const char *why_incomplete(Arena *arena, Verdict verdict, const Gaps *gaps);

Section section_of_gaps(Arena *arena, const Gaps *gaps);

#endif
