/* The rules by which a change is named, and how much each weighs. All of it is static. */
#ifndef CLREPORT_POLICY_RULE_H
#define CLREPORT_POLICY_RULE_H

#include "model/property.h"

/* Counts are listed in this order. Which is graver is for severity_exceeds to say. */
typedef enum {
    SEVERITY_REGRESSION,
    SEVERITY_WARNING,
    SEVERITY_IMPROVEMENT,
    SEVERITY_INFO,
    SEVERITY_COUNT
} Severity;
extern const char *const severity_names[SEVERITY_COUNT];

/* Higher is graver. */
uint32_t severity_weight(Severity severity);
bool severity_exceeds(Severity severity, Severity other);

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

/* The rule for a change of this property for the better or for the worse. */
Rule rule_for(const Property *property, Direction direction);

#endif
