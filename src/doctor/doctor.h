/* What is wrong with one machine, with no baseline. Results live in the arena, and borrow from the
 * report. A fault is a finding of SEVERITY_REGRESSION. */
#ifndef CLREPORT_DOCTOR_DOCTOR_H
#define CLREPORT_DOCTOR_DOCTOR_H

#include "policy/verdict.h"

typedef struct {
    Findings findings; /* worst first */
    Gaps gaps;
    Strings messages; /* what drivers printed into a dump, which is often the cause */
    size_t usable;    /* cards that are available, and whose kernel probe did not fail */
    Verdict verdict;
} DoctorResult;

DoctorResult doctor_examine(Arena *arena, const Report *report, Policy *policy);

const char *doctor_severity_name(Severity severity); /* "fault", "warning" or "info" */

#endif
