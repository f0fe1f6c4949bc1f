/* Acceptances that let one diff pass, and no worse one. */
#ifndef CLREPORT_DIFF_DIFF_POLICY_H
#define CLREPORT_DIFF_DIFF_POLICY_H

#include "diff/diff.h"

/* A list with an acceptance for whatever failed under the policy that the diff was made with. */
Node *diff_acceptances(Arena *arena, const Diff *diff, const Policy *policy, const char *reason);

#endif
