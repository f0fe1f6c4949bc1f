/* Windows has no fnmatch, strcasestr or memmem. Ours must answer as this system's do. */
#include <string.h>

#include "base/text.h"
#include "os/text.h"
#include "unit/unit.h"

#define search_nocase own_search_nocase
#define search_bytes own_search_bytes
#define pattern_fits own_pattern_fits
#define pattern_fits_nocase own_pattern_fits_nocase
#undef CLREPORT_OS_TEXT_H
#include "os/windows/search.c" /* NOLINT(bugprone-suspicious-include) */
#undef search_nocase
#undef search_bytes
#undef pattern_fits
#undef pattern_fits_nocase

enum { TRIES = 200000, MOST_PIECES = 5 };

static const char *random_text(const char *const *pieces, size_t count)
{
    Text text = {0};
    for (uint64_t left = random_below(MOST_PIECES + 1); left; left--)
        text_add(&text, pieces[random_below(count)]);
    return text_finish(&text, &arena);
}

static const char *random_name(void)
{
    static const char *const pieces[] = {"a", "A", "b", "7", "-", "]", "*", "/", "\\", "\xe9"};
    return random_text(pieces, COUNT_OF(pieces));
}

START_TEST(patterns_fit_as_with_fnmatch)
{
    static const char *const pieces[] = {
        "*",    "*",    "?",    "a",      "B",     "7",    "-",    "/",     "\\*",
        "\\\\", "[ab]", "[!a]", "[^a-z]", "[0-9]", "[]a]", "[a-]", "[\\]]", "[[:digit:]a]",
    };
    size_t fitting = 0;
    for (size_t i = 0; i < TRIES; i++) {
        const char *pattern = random_text(pieces, COUNT_OF(pieces)), *name = random_name();
        bool fits = pattern_fits(pattern, name);
        if (own_pattern_fits(pattern, name) != fits ||
            own_pattern_fits_nocase(pattern, name) != pattern_fits_nocase(pattern, name))
            ck_abort_msg("%s against %s", pattern, name);
        fitting += fits;
    }
    ck_assert_uint_gt(fitting, TRIES / 100);
}
END_TEST

START_TEST(a_set_without_an_end_is_plain_text)
{
    ck_assert(own_pattern_fits("gpu[0*", "gpu[01") && !own_pattern_fits("gpu[0*", "gpu0"));
}
END_TEST

START_TEST(texts_are_found_in_the_same_place)
{
    for (size_t i = 0; i < TRIES; i++) {
        const char *text = random_name(), *wanted = random_name();
        size_t size = random_below(strlen(text) + 1);
        if (own_search_nocase(text, wanted) != search_nocase(text, wanted) ||
            own_search_bytes(text, size, wanted) != search_bytes(text, size, wanted))
            ck_abort_msg("%s in %s", wanted, text);
    }
}
END_TEST

void add_windows_search_tests(TCase *cases)
{
    tcase_add_test(cases, patterns_fit_as_with_fnmatch);
    tcase_add_test(cases, a_set_without_an_end_is_plain_text);
    tcase_add_test(cases, texts_are_found_in_the_same_place);
}
