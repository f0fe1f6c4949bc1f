/* The searches and patterns of os/text.h must agree with the C library's. */
#define _GNU_SOURCE 1
#include <fnmatch.h>
#include <string.h>

#include "base/str.h"
#include "base/text.h"
#include "os/text.h"
#include "unit/unit.h"

enum { TRIES = 200000, MAX_PIECES = 5 };

static const char *random_text(const char *const *pieces, size_t count)
{
    Text text = {0};
    for (uint64_t left = random_below(MAX_PIECES + 1); left; left--)
        text_add(&text, pieces[random_below(count)]);
    return text_finish(&text, &arena);
}

static const char *random_name(void)
{
    static const char *const pieces[] = {"a", "A", "b", "7", "-", "]", "*", "/", "\\", "\xe9"};
    return random_text(pieces, COUNT_OF(pieces));
}

START_TEST(patterns_match_as_with_fnmatch)
{
    static const char *const pieces[] = {"*", "*", "?", "a", "B", "7", "-", "/", "\\"};
    size_t matching = 0;
    for (size_t i = 0; i < TRIES; i++) {
        const char *pattern = random_text(pieces, COUNT_OF(pieces)), *name = random_name();
        bool matches = pattern_matches(pattern, name);
        if (matches != !fnmatch(pattern, name, FNM_NOESCAPE) ||
            pattern_matches_nocase(pattern, name) !=
                !fnmatch(pattern, name, FNM_NOESCAPE | FNM_CASEFOLD))
            ck_abort_msg("%s against %s", pattern, name);
        matching += matches;
    }
    ck_assert_uint_gt(matching, TRIES / 100);
}
END_TEST

START_TEST(a_list_matches_if_one_of_its_patterns_does)
{
    static const char *const pieces[] = {"*", "?", "a", "b", " "};
    for (size_t i = 0; i < TRIES; i++) {
        const char *list = str_skip_blanks(random_text(pieces, COUNT_OF(pieces))),
                   *name = random_text(pieces, COUNT_OF(pieces));
        Strings patterns = str_split(&arena, list, " ");
        bool matches = false;
        FOR_EACH (const char *, pattern, patterns)
            matches |= pattern_matches(*pattern, name);
        if (any_pattern_matches(list, name) != matches)
            ck_abort_msg("'%s' against '%s'", list, name);
    }
    ck_assert(!any_pattern_matches(NULL, ""));
}
END_TEST

START_TEST(brackets_are_plain_text)
{
    ck_assert(pattern_matches("gpu[0*", "gpu[01") && !pattern_matches("gpu[0*", "gpu0"));
    ck_assert(pattern_matches("gpu[01]*", "gpu[01]") && !pattern_matches("gpu[01]*", "gpu0"));
}
END_TEST

START_TEST(texts_are_found_in_the_same_place)
{
    for (size_t i = 0; i < TRIES; i++) {
        const char *text = random_name(), *wanted = random_name();
        size_t size = random_below(strlen(text) + 1);
        if (search_nocase(text, wanted) != strcasestr(text, wanted) ||
            search_bytes(text, size, wanted) != memmem(text, size, wanted, strlen(wanted)))
            ck_abort_msg("%s in %s", wanted, text);
    }
}
END_TEST

void add_text_tests(TCase *cases)
{
    tcase_add_test(cases, patterns_match_as_with_fnmatch);
    tcase_add_test(cases, a_list_matches_if_one_of_its_patterns_does);
    tcase_add_test(cases, brackets_are_plain_text);
    tcase_add_test(cases, texts_are_found_in_the_same_place);
}
