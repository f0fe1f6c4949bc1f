#include <stdlib.h>
#include <string.h>

#include "diff/diff.h"
#include "input/input.h"
#include "unit/unit.h"

Arena arena;

Report *parse_text(const char *text, size_t length, Error *error)
{
    Text bytes = {0};
    Lines not_understood = {0};
    text_add_bytes(&bytes, text, length);
    Report *report = input_parse(&arena, &bytes, &not_understood, error);
    text_free(&bytes);
    return report;
}

Report *report_of(const char *raw_lines)
{
    Error error;
    Report *report = parse_text(raw_lines, strlen(raw_lines), &error);
    ck_assert_msg(report, "%s", error.cause);
    report->incomplete.count = 0;
    return report;
}

Diff diff_by_default(const Report *before, const Report *after)
{
    return diff_reports(&arena, before, after, ARENA_NEW(&arena, Policy));
}

static void release_arena(void)
{
    arena_free(&arena);
}

int main(void)
{
    static const struct {
        const char *name;
        void (*add)(TCase *);
        double timeout; /* in seconds; it only stops a hang, so it is far above any real time */
    } groups[] = {
        {"base", add_base_tests, 30},           {"clock", add_clock_tests, 30},
        {"encoding", add_encoding_tests, 30},   {"versions", add_version_tests, 30},
        {"amounts", add_amount_tests, 30},      {"requirements", add_requirement_tests, 30},
        {"identity", add_identity_tests, 30},   {"pairing", add_pairing_tests, 30},
        {"table", add_table_tests, 600},        {"round-trips", add_round_trip_tests, 600},
        {"cut-dumps", add_cut_dump_tests, 600}, {"fuzz-findings", add_fuzz_finding_tests, 600},
        {"os-text", add_text_tests, 600},       {"findings", add_finding_tests, 30},
        {"members", add_member_tests, 30},      {"store", add_store_tests, 30},
        {"page", add_page_tests, 30},
    };
    Suite *suite = suite_create("clreport");
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        TCase *cases = tcase_create(groups[i].name);
        tcase_add_checked_fixture(cases, NULL, release_arena);
        tcase_set_timeout(cases, groups[i].timeout);
        groups[i].add(cases);
        suite_add_tcase(suite, cases);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
