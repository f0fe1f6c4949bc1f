/* What a gate concludes. Every command comes to it here. */
#ifndef CLREPORT_POLICY_VERDICT_H
#define CLREPORT_POLICY_VERDICT_H

#include "policy/gap.h"
#include "policy/policy.h"

typedef enum {
    VERDICT_PASSED,
    VERDICT_FAILED,
    VERDICT_INCOMPLETE, /* nothing failed, but something may be hidden */
} Verdict;

typedef enum {
    EXIT_PASSED = 0,
    EXIT_FAILED = 1, /* a regression, an unmet requirement or drift */
    EXIT_ERROR = 2,  /* bad usage, unreadable input or failed output */
    EXIT_INCOMPLETE = 3,
} ExitCode;

/* `unmet` counts what fails without being a finding, such as a requirement or a missing host.
 * Without findings, the policy may be NULL. */
Verdict verdict_of(const Policy *policy, const Findings *findings, size_t unmet, const Gaps *gaps);

/* Bad input outweighs the verdict, which is of the rest. */
ExitCode verdict_exit_code(Verdict verdict, const Gaps *gaps);

#endif
