/* A policy that lets one diff pass, and no worse one. */
#ifndef CLREPORT_DIFF_DIFF_POLICY_H
#define CLREPORT_DIFF_DIFF_POLICY_H

#include "diff/diff.h"

/* The policy that the diff was made with, and an acceptance for whatever failed under it. */
Node *diff_policy(Arena *arena, const Diff *diff, const Policy *policy, const char *reason);

#endif
