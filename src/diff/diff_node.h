/* The outcome of `diff` for scripts. It borrows the outcome's strings. */
#ifndef CLREPORT_DIFF_DIFF_NODE_H
#define CLREPORT_DIFF_DIFF_NODE_H

#include "diff/diff.h"

Node *diff_document(Arena *arena, const Diff *diff, const Policy *policy);

#endif
