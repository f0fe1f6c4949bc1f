/* What a team asks of its machines, and what it has decided to live with. A zeroed Policy is the
 * default: one available device, and failure on a regression. */
#ifndef CLREPORT_POLICY_POLICY_H
#define CLREPORT_POLICY_POLICY_H

#include "policy/finding.h"
#include "policy/gap.h"
#include "policy/requirement.h"

#define POLICY_SCHEMA_NAME "clreport-policy"

typedef enum { FAIL_ON_REGRESSION = 0, FAIL_ON_WARNING, FAIL_ON_CHANGE, FAIL_ON_COUNT } FailOn;
extern const char *const fail_on_names[FAIL_ON_COUNT];

typedef struct {
    bool is_set;
    double fraction; /* of the old value */
    uint64_t amount; /* in the property's unit */
} Tolerance;

/* Picks out findings. What is NULL matches anything. */
typedef struct {
    const char *rule;
    const Property *property;
    const char *item, *device;
} Selector;

typedef struct {
    Selector selector;
    Severity severity;
} Override;

typedef struct {
    Selector selector;
    const char *reason;
    const char *expires; /* the last day on which it holds */
    uint32_t line;
    bool has_expired, was_used;
} Acceptance;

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
    Tolerance tolerances[PROPERTY_COUNT]; /* where not set, 1% for memory and else none */
    VECTOR(Override) overrides;
    VECTOR(Acceptance) acceptances;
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
/* A slip of the hand in `devices` would turn a gate off, so it must fit something somewhere. */
bool policy_fits_report(const Policy *policy, const Report *report);

bool policy_tolerates(const Policy *policy, const Property *property, uint64_t before,
                      uint64_t after);

/* The entry under `severities` that decides on the finding, or NULL. */
const Override *policy_override(const Policy *policy, const Finding *finding);

/* Overrides the finding's severity and accepts it, as the policy says. */
void policy_apply(Policy *policy, Finding *finding);

bool policy_fails(const Policy *policy, const Finding *finding);

/* What a policy asks of one host. */
typedef struct {
    VECTOR(const Requirement *) requirements;
    size_t count;                    /* 0 if none is given */
    const HostGroup *group;          /* the first that fits, or NULL */
    const HostGroup *doubtful_group; /* an earlier one of which that cannot be told, or NULL */
} Demand;

Demand policy_demand(Arena *arena, const Policy *policy, const Report *report);
bool policy_needs_probes(const Policy *policy);

/* Applies the policy to each finding, then sorts them and merges the equal ones. */
Findings findings_settle(Arena *arena, Findings *raw, Policy *policy);

#endif
