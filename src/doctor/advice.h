/* The doctor's findings as lines with cause and remedy, for commands that have another job. */
#ifndef CLREPORT_DOCTOR_ADVICE_H
#define CLREPORT_DOCTOR_ADVICE_H

#include "model/report.h"

typedef enum {
    ADVICE_FAULTS = 0,
    ADVICE_WITH_HIDDEN = 1, /* also why cards are not offered where that is no fault */
    ADVICE_WITHOUT_BREAKDOWNS =
        2, /* the command tells of crashes, hangs and failed probes itself */
} AdviceScope;

Strings doctor_advise(Arena *arena, const Report *report, uint32_t scope);

#endif
