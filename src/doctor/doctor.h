/* What is wrong with one machine, and why. Other commands take their causes from here. */
#ifndef CLREPORT_DOCTOR_DOCTOR_H
#define CLREPORT_DOCTOR_DOCTOR_H

#include "render/render.h"

/* What is wrong with one machine, with no baseline. Results live in the arena, and borrow from the
 * report. A fault is a finding of SEVERITY_REGRESSION. */

typedef struct {
    Findings findings; /* worst first */
    Gaps gaps;
    Strings messages; /* what drivers printed into a dump, which is often the cause */
    size_t usable;    /* cards that are available, and whose kernel probe did not fail */
    Verdict verdict;
} DoctorResult;

DoctorResult doctor_examine(Arena *arena, const Report *report, Policy *policy);

const char *doctor_severity_name(Severity severity); /* "fault", "warning" or "info" */

/* The doctor's findings as lines with cause and remedy, for commands that have another job. */

typedef enum {
    ADVICE_FAULTS = 0,
    ADVICE_WITH_HIDDEN = 1, /* also why cards are not offered where that is no fault */
    ADVICE_WITHOUT_BREAKDOWNS =
        2, /* the command tells of crashes, hangs and failed probes itself */
} AdviceScope;

Strings doctor_advise(Arena *arena, const Report *report, uint32_t scope);

/* A checkup in words. */
Summary doctor_summary(Arena *arena, const DoctorResult *result, const Policy *policy,
                       const char *title, bool with_info);

/* A checkup as a document. */
Node *doctor_document(Arena *arena, const DoctorResult *result, const Policy *policy);

/* Findings about devices that a machine could have and has not. */

/* Adds a finding for each card on the bus that no platform lists. */
void find_cards_not_offered(Arena *arena, Findings *findings, const Report *report);

/* Gives the finding about a lost device its cause and its remedy, where the report shows them. The
 * listing is of another report. `card` is this report's for it, or NULL if that is not known. */
void explain_missing_device(Arena *arena, Finding *finding, const Report *report,
                            const Listing *lost, const Card *card);

/* Findings about drivers and probes that failed, each with its cause and its remedy. */

bool failed_for_memory(const Value *outcome);
void explain_failed_probe(Arena *arena, Finding *finding, const Value *outcome);
bool is_over_launch_limit(const Build *build);
void explain_failed_build(Arena *arena, Finding *finding, const Build *build);
Finding *add_failed_build(Arena *arena, Findings *findings, const Listing *listing,
                          const Build *build);

void explain_failed_driver(Arena *arena, Finding *finding, const Driver *driver);
void find_failed_probes(Arena *arena, Findings *findings, const Listing *listing);

/* Adds one finding, and returns true, if the drivers fail in one process. */
bool find_clash(Arena *arena, Findings *findings, const Report *report);

/* Numbers that no device can have, whatever its version and its profile. */

/* Why the answer is impossible, as in "no power of two"; NULL if it is possible or not known. */
const char *spec_impossibility(Arena *arena, const Answers *answers, const Property *property);

#endif
