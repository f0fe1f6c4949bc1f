/* The least that a device must offer, at the numbers of the conformance tests. Those are lower in
 * places than the numbers of the latest specification. Custom devices are exempt. */
#ifndef CLREPORT_DOCTOR_SPEC_MINIMUMS_H
#define CLREPORT_DOCTOR_SPEC_MINIMUMS_H

#include "doctor/spec_breach.h"

void spec_check_minimums(Breaches *breaches);

#endif
