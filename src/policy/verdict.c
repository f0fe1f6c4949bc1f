#include "policy/verdict.h"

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

ExitCode verdict_exit_code(Verdict verdict, const Gaps *gaps)
{
    static const ExitCode codes[] = {
        [VERDICT_PASSED] = EXIT_PASSED,
        [VERDICT_FAILED] = EXIT_FAILED,
        [VERDICT_INCOMPLETE] = EXIT_INCOMPLETE,
    };
    return gaps_find(gaps, EFFECT_BAD_INPUT) ? EXIT_ERROR : codes[verdict];
}
