/* The unit tests: what takes too many cases to go through the command line. Each file adds its
 * cases to the suite. Every test runs in a process of its own, with a fresh `arena`. */
#ifndef CLREPORT_TESTS_UNIT_UNIT_H
#define CLREPORT_TESTS_UNIT_UNIT_H

#include <check.h>

#include "diff/diff.h"

extern Arena arena;

void add_table_tests(TCase *cases);
void add_round_trip_tests(TCase *cases);
void add_cut_dump_tests(TCase *cases);
void add_fuzz_finding_tests(TCase *cases);

/* The same sequence on every run. */
uint64_t random_below(uint64_t bound);

/* One platform and `devices` devices that have every extension and a random value for every
 * property. No number in it is below 1000, and no list is empty. */
Report *random_report(size_t devices);

Report *parse_text(const char *text, size_t length, Error *error);
Diff diff_by_default(const Report *before, const Report *after);

#endif
