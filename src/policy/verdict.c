/* The verdict and the exit code. */
#include "policy/policy.h"

bool policy_fails(const Policy *policy, const Finding *finding)
{
    static const Severity threshold[FAIL_ON_COUNT] = {
        [FAIL_ON_REGRESSION] = SEVERITY_REGRESSION,
        [FAIL_ON_WARNING] = SEVERITY_WARNING,
        [FAIL_ON_CHANGE] = SEVERITY_INFO,
        [FAIL_ON_NEVER] = SEVERITY_REGRESSION,
    };
    return !finding->accepted_by && (policy->fail_on != FAIL_ON_NEVER || finding->is_unhealthy) &&
           !severity_exceeds(threshold[policy->fail_on], finding->severity);
}

Verdict verdict_of(const Policy *policy, const Findings *findings, size_t unmet, const Gaps *gaps)
{
    FOR_EACH (const Finding, finding, *findings)
        unmet += policy_fails(policy, finding);
    if (unmet)
        return VERDICT_FAILED;
    return gaps_find(gaps, EFFECT_CANNOT_TELL) || gaps_find(gaps, EFFECT_BAD_INPUT)
               ? VERDICT_INCOMPLETE
               : VERDICT_PASSED;
}

Verdict verdict_worse(Verdict one, Verdict other)
{
    return one == VERDICT_FAILED || other == VERDICT_PASSED ? one : other;
}

ExitCode verdict_exit_code(Verdict verdict, const Gaps *gaps)
{
    static const ExitCode codes[] = {
        [VERDICT_PASSED] = EXIT_PASSED,
        [VERDICT_FAILED] = EXIT_FAILED,
        [VERDICT_INCOMPLETE] = EXIT_INCOMPLETE,
    };
    return gaps_find(gaps, EFFECT_BAD_INPUT) ? EXIT_ERROR : codes[verdict];
}
