/* What a gate concludes. */
#ifndef CLREPORT_POLICY_VERDICT_H
#define CLREPORT_POLICY_VERDICT_H

typedef enum {
    VERDICT_PASSED,
    VERDICT_FAILED,
    VERDICT_INCOMPLETE, /* nothing failed, but something may be hidden */
} Verdict;

#endif
