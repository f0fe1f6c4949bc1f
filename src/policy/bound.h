/* The worst value of a property that an acceptance allows, as `down_to` gives it: an amount, a
 * version, or any other value as a report has it. Of a set, it is the members that must stay. */
#ifndef CLREPORT_POLICY_BOUND_H
#define CLREPORT_POLICY_BOUND_H

#include "model/value.h"

typedef struct {
    const Property *property;
    const Value *value;
} Bound;
typedef VECTOR(Bound) Bounds;

bool bound_read(Arena *arena, const Property *property, const Node *node, Bound *bound,
                Error *error);
void bound_write(Node *parent, const char *key, Bound bound);
const char *bound_describe(Arena *arena, Bound bound);

/* Where a property has no better and no worse, only the bound itself is within it. A value that is
 * NULL or an error never is. */
bool bound_holds(Bound bound, const Value *value);

#endif
