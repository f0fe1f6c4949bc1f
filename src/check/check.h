/* Whether one report meets the requirements of a policy. */
#ifndef CLREPORT_CHECK_CHECK_H
#define CLREPORT_CHECK_CHECK_H

#include "render/render.h"

/* Holds a report against a policy's requirements. What cannot be told counts as not met. */

typedef struct {
    const Requirement *requirement;
    Tristate met;
    const char *found;
} RequirementResult;

typedef struct {
    Listing listing;
    VECTOR(RequirementResult)
    results;               /* with availability and the policy's filter only where not met */
    size_t unmet, unknown; /* the second are among the first */
    bool card_falls_short; /* under every platform that lists it */
} DeviceResult;

typedef struct {
    HostRequirements required;
    Verdict verdict;
    const char *missing_label; /* one that the host would need to be in a group, or NULL */
    bool is_health_check;      /* there are no requirements */
    bool is_partial;           /* the report may hide devices */
    size_t cards, wanted,
        matched; /* those that the policy covers, and how many must and do qualify */
    VECTOR(DeviceResult) devices;
    const DeviceResult *closest; /* of those that fall short; NULL if none does */
    Findings problems;           /* drivers that broke off, failed probes, and gaps in a dump */
    Strings hints;               /* the diagnosis, and slips of the hand */
    Gaps gaps;
} Check;

Check check_report(Arena *arena, const Report *report, Policy *policy);

/* One line that says why the check passed or failed. */
const char *check_conclusion(Arena *arena, const Check *check);

/* Each demand by itself: whether as many cards as are wanted, or all that there are, meet the
 * requirement at this position of the demand; and whether there are as many. */
Tristate check_meets(Arena *arena, const Check *check, size_t position);
Tristate check_has_enough_cards(const Check *check);

/* A check for people and for CI. */
Summary check_summary(Arena *arena, const Check *check, const Policy *policy, const char *title);

/* The outcome of `check` for scripts. It borrows the outcome's strings. */
Node *check_document(Arena *arena, const Check *check);

#endif
