/* The parts that the commands' JSON documents share. schema/result_shapes.c describes them. */
#ifndef CLREPORT_RENDER_RESULT_NODE_H
#define CLREPORT_RENDER_RESULT_NODE_H

#include "policy/policy.h"

Node *result_new(Arena *arena, const char *schema, bool passed);

/* `places_key` is what each finding's places are called: "locations" or "hosts". */
void result_add_findings(Node *parent, const char *key, const Findings *findings,
                         const char *places_key);
Node *result_add_finding(Node *list, const Finding *finding, const char *severity,
                         const char *places_key);
void result_add_gaps(Node *root, const Gaps *gaps);
void result_add_unused_acceptances(Node *root, const Policy *policy);
void result_describe_device(Node *node, const Listing *listing);

#endif
