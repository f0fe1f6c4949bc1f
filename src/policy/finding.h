/* A finding: one difference, with one cause. Its strings and values are borrowed from the two
 * reports and from the arena of the comparison. */
#ifndef CLREPORT_POLICY_FINDING_H
#define CLREPORT_POLICY_FINDING_H

#include "base/map.h"
#include "model/value.h"

/* Worst first. */
typedef enum {
    SEVERITY_REGRESSION,
    SEVERITY_WARNING,
    SEVERITY_IMPROVEMENT,
    SEVERITY_INFO,
    SEVERITY_COUNT
} Severity;
extern const char *const severity_names[SEVERITY_COUNT];

typedef enum {
#define RULE(id, name, severity, meaning) RULE_##id,
#include "policy/rules.def"
#undef RULE
    RULE_COUNT
} Rule;
extern const char *const rule_names[RULE_COUNT];
extern const char *const rule_meanings[RULE_COUNT];

Severity rule_severity(Rule rule); /* the usual one */

typedef enum { DIRECTION_WORSE, DIRECTION_BETTER, DIRECTION_NEITHER } Direction;

typedef struct {
    Rule rule;
    Severity severity;
    Direction direction;
    const char *platform, *device; /* names; NULL where the finding is about neither */
    const char *uuid;              /* the device's, for a policy to match */
    const Property *property;
    const char *item; /* the extension, flag, driver or key concerned */
    const Value *before, *after;
    const char *message;
    Strings related; /* what else changed for the same cause */
    size_t count;    /* devices that it stands for */
    Strings places;  /* their PCI addresses or UUIDs; in a fleet, their hosts */
    const char *accepted_because, *accepted_until;
} Finding;
typedef VECTOR(Finding) Findings;

Finding *findings_add(Arena *arena, Findings *findings, Rule rule, const char *pattern, ...)
    PRINTF_LIKE(4, 5);

/* Worst first, accepted ones last, and independent of the order that they came in. */
void findings_sort(Findings *findings);

/* The finding in `merged` that says the same as this one, or NULL after noting that the caller
 * is about to append it. `index` starts zeroed and belongs to `merged`. */
Finding *findings_find_equal(Arena *arena, Findings *merged, Map *index, const Finding *finding);

/* A copy that needs nothing outside the arena. It has no places. */
Finding finding_copy(Arena *arena, const Finding *finding);

typedef struct {
    size_t of[SEVERITY_COUNT]; /* not counting the accepted */
    size_t accepted;
} SeverityCounts;

SeverityCounts findings_count(const Findings *findings);

#endif
