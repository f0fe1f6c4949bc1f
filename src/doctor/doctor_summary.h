/* A checkup in words. */
#ifndef CLREPORT_DOCTOR_DOCTOR_SUMMARY_H
#define CLREPORT_DOCTOR_DOCTOR_SUMMARY_H

#include "doctor/doctor.h"
#include "render/summary.h"

Summary doctor_summary(Arena *arena, const DoctorResult *result, const Policy *policy,
                       const char *title, bool with_info);

#endif
