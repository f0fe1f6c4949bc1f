/* What a team asks of its machines, and what it has decided to live with. A zeroed Policy is the
 * default: one available device, and failure on a regression. */
#ifndef CLREPORT_POLICY_POLICY_H
#define CLREPORT_POLICY_POLICY_H

#include "policy/acceptance.h"
#include "policy/gap.h"
#include "policy/tolerance.h"

#define POLICY_SCHEMA_NAME "clreport-policy"
#define POLICY_KEYS                                                                                \
    "require", "count", "groups", "devices", "fail_on", "tolerances", "severities", "accept"

typedef enum { FAIL_ON_REGRESSION = 0, FAIL_ON_WARNING, FAIL_ON_CHANGE, FAIL_ON_COUNT } FailOn;
extern const char *const fail_on_names[FAIL_ON_COUNT];

#define COUNT_ALL SIZE_MAX /* every device that matters, and at least one */

typedef struct {
    Selector selector;
    Severity severity;
} Override;

/* One kind of host, with what is asked of it beyond the top level. */
typedef struct {
    const char *title; /* its conditions, as they were written */
    Requirements hosts, requirements;
    size_t count; /* 0 if it keeps that of the top level */
} HostGroup;

typedef struct {
    Requirements requirements;
    size_t count; /* 0 means 1 */
    VECTOR(HostGroup) groups;
    Requirements device_filter;
    FailOn fail_on;
    Tolerances tolerances;
    VECTOR(Override) overrides;
    Acceptances acceptances;
    SelectorIndex override_index, acceptance_index;
    const Node *document; /* that it was read from, or NULL */
    const char *host;     /* set by whoever judges one; NULL if it has no name */
} Policy;

/* `today` is a date such as "2026-12-25". The policy borrows strings from the document. */
bool policy_read(Arena *arena, const Node *document, const char *today, Policy *policy,
                 Error *error);

/* Whether the device is one of those that matter. */
Tristate policy_covers(const Policy *policy, const Platform *platform, const Device *device);
/* A device of which that cannot be told is still compared, so this is true for it too. */
bool policy_may_cover(const Policy *policy, const Platform *platform, const Device *device);

/* The report's listings that it may cover. The others are noted in `gaps`, unless that is NULL. */
Listings policy_listings(Arena *arena, const Policy *policy, const Report *report, Gaps *gaps);
bool policy_covers_a_device(const Policy *policy, const Report *report);
/* A slip of the hand in `devices` would turn a gate off, so it must fit something somewhere. */
bool policy_fits_report(const Policy *policy, const Report *report);

/* The entry under `severities` that decides on the finding, or NULL. */
const Override *policy_override(const Policy *policy, const Finding *finding);

/* Overrides the severity of each of one host's findings from `first` on, and accepts it, as the
 * policy says. A follower that the policy holds to be worse than its cause is added to them. */
void policy_apply(Arena *arena, Policy *policy, Findings *findings, size_t first);

bool policy_fails(const Policy *policy, const Finding *finding);

/* What a policy asks of one host. */
typedef struct {
    VECTOR(const Requirement *) requirements;
    size_t count;                     /* 0 if none is given */
    const HostGroup *group;           /* the first that fits, or NULL */
    const HostGroup *uncertain_group; /* an earlier one of which that cannot be told, or NULL */
} HostRequirements;

HostRequirements policy_host_requirements(Arena *arena, const Policy *policy, const Report *report);
/* For a command that only compares. */
void policy_note_unjudged(Arena *arena, const Policy *policy, Gaps *gaps);
uint32_t policy_needs(const Policy *policy); /* Need bits */

/* Applies the policy to `raw` and sorts it. In the result, the equal ones are merged. */
Findings findings_finish(Arena *arena, Findings *raw, Policy *policy);

#endif
