/* Packed versions, and the numbers inside version strings. */
#include "model/version.h"
#include "unit/unit.h"

typedef struct {
    const char *text, *version; /* NULL if there is none */
} Reading;

static const Reading plain[] = {
    {"3", "3.0.0"},     {"1.2", "1.2.0"},   {"1023.1023.4095", "1023.1023.4095"},
    {"1024", NULL},     {"1.2.4096", NULL}, {"1.2.3.4", NULL},
    {"1.2 beta", NULL}, {"v1", NULL},       {"", NULL},
};

START_TEST(a_version_must_fit_its_bits)
{
    uint64_t packed;
    bool is_valid = version_parse(plain[_i].text, &packed);
    ck_assert_pstr_eq(is_valid ? version_format(&arena, packed) : NULL, plain[_i].version);
}
END_TEST

static const Reading banners[] = {
    {"OpenCL 3.0 CUDA 13.0.97", "3.0.0"},
    {"OpenCL C 1.2 PoCL", "1.2.0"},
    {"OpenCL 2.1.7 AMD-APP (3661.0)", "2.1.0"},
    {"OpenCL 3", NULL},
    {"OpenCL", NULL},
};

START_TEST(a_banner_gives_major_and_minor)
{
    uint64_t packed;
    bool is_valid = version_from_banner(banners[_i].text, &packed);
    ck_assert_pstr_eq(is_valid ? version_format(&arena, packed) : NULL, banners[_i].version);
}
END_TEST

static const struct {
    const char *left, *right;
    size_t parts;
    int order;
} comparisons[] = {
    {"580.178.04", "580.65.06", 3, 1},    {"535.104.05", "535", 1, 0},
    {"535.104.05", "535", 3, 1},          {"v2023-04-24-00", "2024-01", 2, -1},
    {"3661.0 (HSA1.1,LC)", "3661", 4, 0},
};

START_TEST(dotted_numbers_compare_part_by_part)
{
    DottedNumber left, right;
    ck_assert(dotted_find(comparisons[_i].left, &left) &&
              dotted_find(comparisons[_i].right, &right));
    ck_assert_int_eq(dotted_compare(&left, &right, comparisons[_i].parts), comparisons[_i].order);
}
END_TEST

void add_version_tests(TCase *cases)
{
    add_test_of_rows(cases, a_version_must_fit_its_bits, plain);
    add_test_of_rows(cases, a_banner_gives_major_and_minor, banners);
    add_test_of_rows(cases, dotted_numbers_compare_part_by_part, comparisons);
}
