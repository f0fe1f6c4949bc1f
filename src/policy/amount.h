/* Amounts as people write them: "2GiB", "1.5 gb", "1.2GHz". */
#ifndef CLREPORT_POLICY_AMOUNT_H
#define CLREPORT_POLICY_AMOUNT_H

#include "base/error.h"
#include "model/property.h"

typedef struct {
    uint64_t whole; /* in the property's own unit, rounded down */
    bool has_fraction;
} Amount;

/* A bare number is in the property's own unit. */
bool amount_parse(const Property *property, const char *text, Amount *amount, Error *error);

/* -1, 0 or 1 as the number is below, at or above the amount. */
int amount_compare(uint64_t number, Amount amount);

#endif
