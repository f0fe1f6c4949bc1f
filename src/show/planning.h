/* Two figures to start from when writing for a device. They are rules of thumb, not limits. */
#ifndef CLREPORT_SHOW_PLANNING_H
#define CLREPORT_SHOW_PLANNING_H

#include "model/report.h"

typedef struct {
    uint64_t figure; /* 0 if the report does not say enough */
    const char *derivation;
} Plan;

Plan plan_largest_buffer(Arena *arena, const Report *report, const Answers *answers);
Plan plan_work_group_size(Arena *arena, const Answers *answers);

#endif
