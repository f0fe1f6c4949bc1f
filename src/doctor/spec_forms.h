/* The form of answers, and the pairs of queries that say one thing in two forms. */
#ifndef CLREPORT_DOCTOR_SPEC_FORMS_H
#define CLREPORT_DOCTOR_SPEC_FORMS_H

#include "doctor/spec_breach.h"

void spec_check_forms(Breaches *breaches);

#endif
