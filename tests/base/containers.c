/* The containers and the text functions that everything else is built on. */
#include <string.h>

#include "base/hash.h"
#include "base/node.h"
#include "base/str.h"
#include "base/text.h"
#include "unit/unit.h"

START_TEST(an_arena_gives_zeroed_memory_after_a_reset)
{
    memset(arena_alloc(&arena, 1000), 0xff, 1000);
    arena_reset(&arena);
    static const char zeros[1000];
    ck_assert_mem_eq(arena_alloc(&arena, sizeof zeros), zeros, sizeof zeros);
}
END_TEST

START_TEST(formatted_text_may_have_any_length)
{
    for (int width = 100; width < 300; width++) {
        Text text = {0};
        text_printf(&text, "%*s", width, "end");
        const char *formatted = arena_printf(&arena, "%*s", width, "end");
        ck_assert_uint_eq(strlen(formatted), (size_t)width);
        ck_assert_str_eq(text_finish(&text, &arena), formatted);
    }
}
END_TEST

START_TEST(a_map_keeps_every_entry_as_it_grows)
{
    enum { ENTRIES = 5000 };
    Map map = {0};
    /* These keys share their low bits, so they collide. */
    for (uint64_t i = 0; i < ENTRIES; i++)
        *(uint64_t *)map_get_or_add(&arena, &map, number_key(i << 4), sizeof i) = i;
    for (uint64_t i = 0; i < ENTRIES; i++)
        ck_assert_uint_eq(*(const uint64_t *)map_get(&map, number_key(i << 4)), i);
    ck_assert_ptr_null(map_get(&map, number_key(1)));
    ck_assert(map_mark(&arena, &map, number_key(1)) && !map_mark(&arena, &map, number_key(1)));
}
END_TEST

START_TEST(a_map_compares_whole_keys_and_keeps_its_own_copy)
{
    char text[] = "ab";
    const Key keys[] = {{.texts = {text}},     {.texts = {"a", "b"}}, {.texts = {NULL, "ab"}},
                        {.texts = {"ab", ""}}, {{1}, {"ab"}},         {{0, 1}, {"ab"}}};
    Map map = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        ck_assert(map_mark(&arena, &map, keys[i]));
    text[0] = 'x';
    ck_assert(map_get(&map, text_key("ab")) && !map_get(&map, text_key(text)));
}
END_TEST

/* The fewest votes of so many voters that reach each quorum. */
static const struct {
    Quorum quorum;
    size_t fewest, voters;
} quorums[] = {
    {ONE_TWENTIETH, 2, 40},   {ONE_TWENTIETH, 2, 21},   {ONE_FIFTH, 8, 40},
    {ONE_FIFTH, 5, 21},       {ONE_QUARTER, 10, 40},    {ONE_QUARTER, 6, 21},
    {AT_LEAST_HALF, 4, 8},    {AT_LEAST_HALF, 3, 5},    {AT_LEAST_HALF, 20, 40},
    {AT_LEAST_HALF, 11, 21},  {MORE_THAN_HALF, 5, 8},   {MORE_THAN_HALF, 3, 5},
    {MORE_THAN_HALF, 21, 40}, {MORE_THAN_HALF, 11, 21}, {THREE_QUARTERS, 6, 8},
    {THREE_QUARTERS, 4, 5},   {THREE_QUARTERS, 30, 40}, {THREE_QUARTERS, 16, 21},
    {UNANIMOUS, 8, 8},        {UNANIMOUS, 5, 5},        {UNANIMOUS, 40, 40},
    {UNANIMOUS, 21, 21},
};

START_TEST(a_tally_reaches_its_quorum_and_not_before)
{
    Tally tally = {0};
    Quorum quorum = quorums[_i].quorum;
    size_t voters = quorums[_i].voters;
    tally_add(&arena, &tally, text_key("other"), voters);
    for (size_t votes = 1; votes <= voters; votes++) {
        bool is_reached = votes >= quorums[_i].fewest;
        ck_assert_uint_eq(tally_add(&arena, &tally, text_key("one"), 1), votes);
        ck_assert(tally_reaches(&tally, text_key("one"), quorum, voters) == is_reached);
        ck_assert(quorum_reached(quorum, votes, voters) == is_reached);
    }
    ck_assert_uint_eq(tally_of(&tally, text_key("none")), 0);
}
END_TEST

/* Stored fingerprints and database keys are made of these. */
START_TEST(the_hash_never_changes)
{
    ck_assert_uint_eq(hash_number(1, 2), UINT64_C(0x87a649e5f2e4c671));
    ck_assert_uint_eq(hash_string(0, "NVIDIA H100 80GB HBM3"), UINT64_C(0x75f6602b57652120));
    ck_assert_uint_ne(hash_string(0, NULL), hash_string(0, ""));
}
END_TEST

static int compare_last_digits(const void *one, const void *other)
{
    return ORDER_OF(*(const uint32_t *)one % 10, *(const uint32_t *)other % 10);
}

/* qsort may order equals as it likes, and then outputs would differ between systems. */
START_TEST(sorting_is_stable)
{
    enum { COUNT = 1000 };
    VECTOR(uint32_t) numbers = {0};
    for (uint32_t i = 0; i < COUNT; i++)
        *VECTOR_PUSH(&arena, numbers) = i;
    VECTOR_SORT(numbers, compare_last_digits);
    for (uint32_t i = 0; i < COUNT; i++)
        ck_assert_uint_eq(numbers.items[i], i % (COUNT / 10) * 10 + i / (COUNT / 10));
}
END_TEST

START_TEST(strings_are_split_sorted_and_joined)
{
    Strings words = str_split(&arena, " pear;; fig ;apple;fig; ;", ";");
    ck_assert_str_eq(strings_join(&arena, &words, 9), "pear, fig, apple, fig");
    strings_sort_unique(&words);
    ck_assert_str_eq(strings_join(&arena, &words, 2), "apple, fig and 1 more");
}
END_TEST

static const struct {
    const char *text;
    bool is_valid;
    uint64_t number;
} integers[] = {
    {"0", true, 0},
    {"0x1F", true, 31},
    {"18446744073709551615", true, UINT64_MAX},
    {"18446744073709551616", false, 0},
    {"0x", false, 0},
    {"-1", false, 0},
    {" 1", false, 0},
    {"", false, 0},
};

START_TEST(integers_are_read_exactly)
{
    uint64_t number = 0;
    ck_assert_int_eq(str_to_uint(integers[_i].text, &number), integers[_i].is_valid);
    if (integers[_i].is_valid)
        ck_assert_uint_eq(number, integers[_i].number);
}
END_TEST

/* An overlong form, a surrogate, a number past Unicode, a cut character and a stray byte. */
static const char *const invalid_utf8[] = {"\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80",
                                           "\xe2\x82", "\x80"};

START_TEST(invalid_utf8_is_found_at_any_offset)
{
    for (int offset = 0; offset < 70; offset++) {
        const char *text = arena_printf(&arena, "%*s%s%40s", offset, "", invalid_utf8[_i], "");
        ck_assert_uint_eq(utf8_valid_length(text, strlen(text)), (size_t)offset);
    }
}
END_TEST

START_TEST(visible_text_escapes_controls_and_runner_commands)
{
    Text text = {0};
    utf8_add_visible(&text, "::a \x1b[1m\n##[b] \xe2\x80\xa8 caf\xc3\xa9");
    ck_assert_str_eq(text_finish(&text, &arena),
                     "\\x3a:a \\x1b[1m\\n\\x23#[b] \\u2028 caf\xc3\xa9");
}
END_TEST

START_TEST(a_typo_gets_a_suggestion)
{
    static const char *const names[] = {"json", "yaml"};
    ck_assert_str_eq(suggest_among(&arena, "jsno", names, 2), "; did you mean 'json'?");
    ck_assert_str_eq(suggest_among(&arena, "toml", names, 2), "; expected one of json, yaml");
}
END_TEST

static Node *map_of(const char *first, const char *second)
{
    Node *map = node_new(&arena, NODE_MAP);
    node_add_string(map, first, first);
    node_add_string(map, second, second);
    return map;
}

START_TEST(the_hash_of_a_map_ignores_its_order)
{
    ck_assert_uint_eq(node_hash(map_of("a", "b")), node_hash(map_of("b", "a")));
    ck_assert_uint_ne(node_hash(map_of("a", "b")), node_hash(map_of("a", "c")));
}
END_TEST

START_TEST(a_repeated_key_is_refused)
{
    Error error;
    ck_assert(node_check_keys(map_of("a", "b"), &error));
    ck_assert(!node_check_keys(map_of("a", "a"), &error));
    ck_assert_str_eq(error.cause, "the key 'a' appears twice");
}
END_TEST

START_TEST(an_integer_that_a_double_would_round_is_a_string)
{
    Node *list = node_new(&arena, NODE_LIST);
    node_add_uint(list, NULL, FIRST_INEXACT_DOUBLE - 1);
    node_add_uint(list, NULL, FIRST_INEXACT_DOUBLE);
    ck_assert_int_eq(list->first->kind, NODE_NUMBER);
    ck_assert_int_eq(list->last->kind, NODE_STRING);
    ck_assert_str_eq(list->last->text, "9007199254740992");
}
END_TEST

void add_base_tests(TCase *cases)
{
    tcase_add_test(cases, an_arena_gives_zeroed_memory_after_a_reset);
    tcase_add_test(cases, formatted_text_may_have_any_length);
    tcase_add_test(cases, a_map_keeps_every_entry_as_it_grows);
    tcase_add_test(cases, a_map_compares_whole_keys_and_keeps_its_own_copy);
    add_test_of_rows(cases, a_tally_reaches_its_quorum_and_not_before, quorums);
    tcase_add_test(cases, the_hash_never_changes);
    tcase_add_test(cases, sorting_is_stable);
    tcase_add_test(cases, strings_are_split_sorted_and_joined);
    add_test_of_rows(cases, integers_are_read_exactly, integers);
    add_test_of_rows(cases, invalid_utf8_is_found_at_any_offset, invalid_utf8);
    tcase_add_test(cases, visible_text_escapes_controls_and_runner_commands);
    tcase_add_test(cases, a_typo_gets_a_suggestion);
    tcase_add_test(cases, the_hash_of_a_map_ignores_its_order);
    tcase_add_test(cases, a_repeated_key_is_refused);
    tcase_add_test(cases, an_integer_that_a_double_would_round_is_a_string);
}
