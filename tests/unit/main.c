#include <stdlib.h>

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
    } groups[] = {
        {"table", add_table_tests},
        {"round-trips", add_round_trip_tests},
        {"cut-dumps", add_cut_dump_tests},
        {"fuzz-findings", add_fuzz_finding_tests},
    };
    Suite *suite = suite_create("clreport");
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        TCase *cases = tcase_create(groups[i].name);
        tcase_add_checked_fixture(cases, NULL, release_arena);
        tcase_set_timeout(cases, 0);
        groups[i].add(cases);
        suite_add_tcase(suite, cases);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
