/* Compares the values that are made of members: sets, flags and their like. */
#ifndef CLREPORT_DIFF_COMPARE_SETS_H
#define CLREPORT_DIFF_COMPARE_SETS_H

#include "diff/comparison.h"

void compare_sets(Comparison *comparison, const Property *property, const Value *before,
                  const Value *after);

#endif
