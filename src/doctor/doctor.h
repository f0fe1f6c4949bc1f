/* What is wrong with one machine, and why. The other commands take their causes from here. Results
 * live in the arena, and borrow from the report. A fault is a finding of SEVERITY_REGRESSION. */
#ifndef CLREPORT_DOCTOR_DOCTOR_H
#define CLREPORT_DOCTOR_DOCTOR_H

#include "collect/collect.h"
#include "render/render.h"

typedef struct {
    Findings findings; /* worst first */
    Gaps gaps;
    const Report *report;
    Listings
        usable;     /* one for each device that is available, and whose kernel probe did not fail */
    bool lacks_gpu; /* the machine has a GPU, and none is usable */
    Verdict verdict;
} DoctorResult;

DoctorResult doctor_examine(Arena *arena, const Report *report, Policy *policy);

/* Its faults and warnings about drivers and cards, before a policy judges them and equal ones are
 * joined. `with_answers` adds the breaches of the specification. */
Findings doctor_find_warnings(Arena *arena, const Report *report, const Policy *policy,
                              bool with_answers);

Page doctor_recipient_page(Arena *arena, const DoctorResult *result, const Policy *policy,
                           const char *name); /* of the input */
Page doctor_page(Arena *arena, const DoctorResult *result, const Policy *policy, const char *title,
                 bool in_full);
Node *doctor_document(Arena *arena, const DoctorResult *result, const Policy *policy);

const char *doctor_severity_name(Severity severity); /* "fault", "warning" or "info" */

/* Flags for doctor_advise. */
typedef enum {
    ADVICE_FAULTS = 0,
    ADVICE_WITH_HIDDEN = 1,      /* also cards that may be hidden on purpose */
    ADVICE_WITHOUT_FAILURES = 2, /* the command reports crashes, hangs and failed probes itself */
} AdviceScope;

/* The findings as lines with cause and remedy, for commands other than `doctor`. */
Strings doctor_advise(Arena *arena, const Report *report, uint32_t scope);

/* Missing devices */

/* How far a collection goes to explain what is missing. A healthy machine needs only the first. */
typedef enum {
    EXPLAIN_UNEXPECTED, /* not the cards that a scheduler seems to hide beside one that works */
    EXPLAIN_WARNINGS,
    EXPLAIN_ALL,
} Thoroughness;

/* What to look at and to try, given a report of this machine that has no such evidence yet. */
EvidenceRequest doctor_request_evidence(Arena *arena, const Report *report,
                                        Thoroughness thoroughness);

/* Adds a finding for each card on the bus that no platform lists. */
void find_cards_not_offered(Arena *arena, Findings *findings, const Report *report);

/* Joins the findings about cards that are missing for one cause. */
void join_missing_cards(Arena *arena, Findings *findings, const Report *report);

/* Why the report lacks a device that another report lists. `card` is this report's card for it, or
 * NULL. The cause has no text if the report shows nothing of it. */
Cause cause_of_missing_device(Arena *arena, const Report *report, const Listing *lost,
                              const Card *card);

/* Failed drivers, probes and builds */

bool drivers_clash(const Report *report); /* they fail in one process */
bool failed_out_of_memory(const Value *outcome);
bool is_over_launch_limit(const Build *build);

Cause cause_of_failed_probe(Arena *arena, const Answers *device, const Value *outcome);
Cause cause_of_failed_build(Arena *arena, const Build *build);
bool cause_is_driver(const Cause *cause, const Driver *driver); /* under any registration */

/* Each adds one finding with its cause. */
Finding *add_failed_driver(Arena *arena, Findings *findings, const Report *report,
                           const Driver *driver);
Finding *add_clash(Arena *arena, Findings *findings, const Report *report);
Finding *add_failed_probe(Arena *arena, Findings *findings, const Part *part,
                          const Property *probe);
Finding *add_failed_build(Arena *arena, Findings *findings, const Part *part, const Build *build);

void find_failed_probes(Arena *arena, Findings *findings, const Listing *listing); /* and builds */

/* Why no device can have this answer, as in "no power of two"; NULL if it is possible. */
const char *spec_why_impossible(Arena *arena, const Answers *answers, const Property *property);

#endif
