/* Findings about drivers and probes that failed, each with its cause and its remedy. */
#ifndef CLREPORT_DOCTOR_FAILURES_H
#define CLREPORT_DOCTOR_FAILURES_H

#include "policy/finding.h"

/* "not known", with the last thing that the driver printed. The driver may be NULL. */
const char *unknown_cause(Arena *arena, const Driver *driver);

bool failed_for_memory(const Value *outcome);
void explain_failed_probe(Arena *arena, Finding *finding, const Value *outcome);
bool is_over_launch_limit(const Build *build);
void explain_failed_build(Arena *arena, Finding *finding, const Build *build);
Finding *add_failed_build(Arena *arena, Findings *findings, const Listing *listing,
                          const Build *build);

void explain_failed_driver(Arena *arena, Finding *finding, const Driver *driver);

/* A driver that broke off in a probe is left to find_failed_probes. */
void find_failed_drivers(Arena *arena, Findings *findings, const Report *report);
void find_failed_probes(Arena *arena, Findings *findings, const Listing *listing);

/* Adds one finding, and returns true, if the drivers fail in one process. */
bool find_clash(Arena *arena, Findings *findings, const Report *report);

#endif
