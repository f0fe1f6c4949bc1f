/* Puts the values of one property in order from worst to best. */
#ifndef CLREPORT_MODEL_RANKING_H
#define CLREPORT_MODEL_RANKING_H

#include "model/value.h"

/* Higher is better. Values that are neither better nor worse get an arbitrary rank. */
uint64_t value_rank(const Property *property, const Value *value);
uint64_t build_rank(const Build *build);
uint64_t number_rank(const Property *property, uint64_t number);
bool is_less_better(const Property *property);

#endif
