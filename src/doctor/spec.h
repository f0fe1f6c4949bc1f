/* Breaches of the OpenCL specification that a report can show. See docs/specification.md. */
#ifndef CLREPORT_DOCTOR_SPEC_H
#define CLREPORT_DOCTOR_SPEC_H

#include "policy/finding.h"

/* Looks at these listings and at their platforms. A dump that was cut is not judged, since what it
 * lacks would read as a breach. */
void find_spec_violations(Arena *arena, Findings *findings, const Report *report,
                          const Listings *listings);

#endif
