/* Answers of a device that must agree with each other. */
#ifndef CLREPORT_DOCTOR_SPEC_CONSISTENCY_H
#define CLREPORT_DOCTOR_SPEC_CONSISTENCY_H

#include "doctor/spec_breach.h"

void spec_check_consistency(Breaches *breaches);

#endif
