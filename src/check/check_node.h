/* The outcome of `check` for scripts. It borrows the outcome's strings. */
#ifndef CLREPORT_CHECK_CHECK_NODE_H
#define CLREPORT_CHECK_CHECK_NODE_H

#include "check/check.h"

Node *check_document(Arena *arena, const Check *check);

#endif
