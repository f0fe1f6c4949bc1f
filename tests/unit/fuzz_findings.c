/* Runs each input that once broke a fuzz target. A file's name starts with that of its target. */
#include "base/str.h"
#include "fuzz/targets.h"
#include "os/file.h"
#include "unit/unit.h"

START_TEST(what_the_fuzzers_found_stays_fixed)
{
    Strings paths = {0};
    ck_assert(file_list_folder(&arena, TESTS_FOLDER "/fuzz/findings", &paths) && paths.count);
    for (size_t i = 0; i < paths.count; i++) {
        const FuzzTarget *target = fuzz_targets;
        while (target->name && !str_starts(str_basename(paths.items[i]), target->name))
            target++;
        Text bytes = {0};
        Error error;
        ck_assert_msg(target->name && file_read(paths.items[i], &bytes, &error), "%s",
                      paths.items[i]);
        target->run((const uint8_t *)bytes.data, bytes.length);
        text_free(&bytes);
    }
}
END_TEST

void add_fuzz_finding_tests(TCase *cases)
{
    tcase_add_test(cases, what_the_fuzzers_found_stays_fixed);
}
