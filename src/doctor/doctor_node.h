/* A checkup as a document. */
#ifndef CLREPORT_DOCTOR_DOCTOR_NODE_H
#define CLREPORT_DOCTOR_DOCTOR_NODE_H

#include "doctor/doctor.h"

Node *doctor_document(Arena *arena, const DoctorResult *result, const Policy *policy);

#endif
