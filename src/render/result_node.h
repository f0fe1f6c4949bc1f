/* The outcomes of diff, check and fleet as documents, for JSON and YAML. Their schemas are in
 * output/schema_results.c. */
#ifndef CLREPORT_RENDER_RESULT_NODE_H
#define CLREPORT_RENDER_RESULT_NODE_H

#include "check/check.h"
#include "fleet/fleet.h"

Node *diff_document(Arena *arena, const Diff *diff, const Policy *policy);
Node *check_document(Arena *arena, const Check *check);

/* `skipped` has a line for each input that could not be read. */
Node *fleet_document(Arena *arena, const Fleet *fleet, const Policy *policy,
                     const Strings *skipped);

#endif
