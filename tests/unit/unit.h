/* The unit tests: small modules, and what takes too many cases for the command line. Each file
 * adds a group of tests. Every test runs in a process of its own, with a fresh `arena`. */
#ifndef CLREPORT_TESTS_UNIT_UNIT_H
#define CLREPORT_TESTS_UNIT_UNIT_H

#include <check.h>

#include "diff/diff.h"

extern Arena arena;

void add_base_tests(TCase *cases);
void add_clock_tests(TCase *cases);
void add_encoding_tests(TCase *cases);
void add_version_tests(TCase *cases);
void add_amount_tests(TCase *cases);
void add_requirement_tests(TCase *cases);
void add_identity_tests(TCase *cases);
void add_pairing_tests(TCase *cases);
void add_table_tests(TCase *cases);
void add_round_trip_tests(TCase *cases);
void add_cut_dump_tests(TCase *cases);
void add_fuzz_finding_tests(TCase *cases);
void add_text_tests(TCase *cases);
void add_finding_tests(TCase *cases);
void add_member_tests(TCase *cases);
void add_store_tests(TCase *cases);
void add_page_tests(TCase *cases);

/* The same sequence on every run. */
uint64_t random_below(uint64_t bound);

/* One platform and `devices` devices that have every extension and a random value for every
 * property. No number in it is below 1000, and no list is empty. */
Report *random_report(size_t devices);

Report *parse_text(const char *text, size_t length, Error *error);
/* A complete report of the devices in these lines of `clinfo --raw`. */
Report *report_of(const char *raw_lines);
Diff diff_by_default(const Report *before, const Report *after);

/* Runs the test once for each row of a table, with `_i` as the row. */
#define add_test_of_rows(cases, test, rows) tcase_add_loop_test(cases, test, 0, COUNT_OF(rows))

#endif
