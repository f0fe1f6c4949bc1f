/* Whether one report meets the requirements of a policy. */
#ifndef CLREPORT_CHECK_CHECK_H
#define CLREPORT_CHECK_CHECK_H

#include "render/render.h"

/* The result of one requirement on one device. What is not known counts as not met. */

typedef struct {
    const Requirement *requirement;
    Tristate met;

} RequirementResult;

typedef struct {
    Listing listing;
    Candidate candidate;
    /* Availability and the policy's filter are among these only where they are not met. */
    VECTOR(RequirementResult) results;
    size_t unmet, unknown;       /* the second are among the first */
    bool falls_short_everywhere; /* its physical device fails under every platform that lists it */
} DeviceResult;

typedef struct {
    HostRequirements required;
    Verdict verdict;
    const char *missing_label; /* one that the host would need to be in a group, or NULL */
    bool is_health_check;      /* there are no requirements */
    bool may_hide_devices;     /* the report is incomplete */
    /* Physical devices: those that the policy covers, and how many must and do qualify. */
    size_t covered, wanted, matched;
    VECTOR(DeviceResult) devices;
    const DeviceResult *closest; /* of those that fall short; NULL if none does */
    Findings problems;           /* drivers that aborted, failed probes, and an incomplete dump */
    Strings hints;               /* the doctor's advice, and likely typos */
    Gaps gaps;
} Check;

Check check_report(Arena *arena, const Report *report, Policy *policy);

/* One line that says why the check passed or failed. */
const char *check_conclusion(Arena *arena, const Check *check);

/* Whether as many devices as are wanted, or all that there are, meet the requirement at this
 * position, taken alone; and whether there are as many. */
Tristate check_meets(Arena *arena, const Check *check, size_t position);
Tristate check_has_enough_devices(const Check *check);

Page check_page(Arena *arena, const Check *check, const Policy *policy, const char *title);

Node *check_document(Arena *arena, const Check *check);

#endif
