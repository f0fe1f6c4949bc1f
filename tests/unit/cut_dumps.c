/* A dump that is cut anywhere gives a report or a refusal, and what it lacks is never a loss. */
#include "unit/unit.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "model/identity.h"
#include "os/file.h"

/* Whether a value of `whole` is missing from `part`. */
static bool lacks_something(const Diff *diff)
{
    FOR_EACH (const Pair, pair, diff->pairing.pairs)
        if (pair->not_compared.count)
            return true;
    return diff->pairing.only_old.count > 0;
}

static void try_cut(const char *path, const Report *whole, const char *text, size_t length)
{
    Error error = {0};
    const Report *part = parse_text(text, length, &error);
    ck_assert_msg(part || *error.cause, "%s cut at byte %zu: a refusal without a cause", path,
                  length);
    if (!part)
        return;
    ck_assert_msg(report_device_count(part) <= report_device_count(whole),
                  "%s cut at byte %zu: a phantom device", path, length);
    Diff diff = diff_by_default(whole, part);
    FOR_EACH (const Finding, finding, diff.findings)
        ck_assert_msg(finding->rule == RULE_INPUT_INCOMPLETE ||
                          severity_exceeds(SEVERITY_WARNING, finding->severity),
                      "%s cut at byte %zu: %s", path, length, finding->message);
    ck_assert_msg(diff.verdict != VERDICT_PASSED || !lacks_something(&diff),
                  "%s cut at byte %zu passes", path, length);
}

/* Cuts after every line, and at every `stride` bytes of a file that is one long line. */
static void try_every_cut(const char *path)
{
    enum { STRIDE = 97 };
    Arena kept = {0};
    Error error;
    Text bytes = {0};
    ck_assert(file_read(path, &bytes, &(Error){0}));
    const char *text = text_finish(&bytes, &arena);
    const Report *whole = parse_text(text, strlen(text), &error);
    ck_assert_msg(whole, "%s: %s", path, error.cause);
    kept = arena;
    arena = (Arena){0};
    bool is_one_line = !strchr(text, '\n');
    for (size_t length = 1; text[length]; length++) {
        if (is_one_line ? length % STRIDE == 0 : text[length - 1] == '\n')
            try_cut(path, whole, text, length);
        arena_reset(&arena);
    }
    arena_free(&kept);
}

static size_t try_files(const char *pattern)
{
    glob_t files = {0};
    glob(pattern, 0, NULL, &files);
    size_t count = files.gl_pathc;
    for (size_t i = 0; i < count; i++)
        try_every_cut(files.gl_pathv[i]);
    globfree(&files);
    return count;
}

/* CUT_DUMPS names other files, such as the public dumps. */
START_TEST(no_cut_is_a_loss_or_a_pass)
{
    const char *chosen = getenv("CUT_DUMPS");
    ck_assert_uint_gt(try_files(chosen ? chosen : TESTS_FOLDER "/data/recordings/*/clinfo*"), 0);
    if (!chosen)
        ck_assert_uint_eq(try_files(TESTS_FOLDER "/data/amd-clinfo.txt"), 1);
}
END_TEST

void add_cut_dump_tests(TCase *cases)
{
    tcase_add_test(cases, no_cut_is_a_loss_or_a_pass);
}
