/* Why a card, or any card, is not offered. Each cause is a row in diagnoses.c. */
#ifndef CLREPORT_DOCTOR_DIAGNOSES_H
#define CLREPORT_DOCTOR_DIAGNOSES_H

#include "doctor/runtime.h"
#include "policy/finding.h"

typedef struct {
    Arena *arena;
    const Report *report;
    const Card *card; /* NULL where the report does not have it */
    Installation installation;
} DoctorInput;

typedef struct {
    const char *cause, *remedy;
    Severity severity;
    bool is_known;
} Diagnosis;

Diagnosis diagnose(const DoctorInput *input);

#endif
