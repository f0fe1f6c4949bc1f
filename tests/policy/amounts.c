/* Amounts as people write them. */
#include <string.h>

#include "policy/internal.h"
#include "unit/unit.h"

static const struct {
    const char *text;
    Amount amount;
    PropertyId id;
} amounts[] = {
    {"2GiB", {2147483648, false}, DEVICE_global_mem_size},
    {"1.5 gb", {1500000000, false}, DEVICE_global_mem_size},
    {"0.001KiB", {1, true}, DEVICE_global_mem_size},
    {"4096", {4096, false}, DEVICE_global_mem_size},
    {"1.2GHz", {1200, false}, DEVICE_max_clock_frequency},
    {"128 bytes", {1024, false}, DEVICE_mem_base_addr_align},
    {"0x10de", {4318, false}, DEVICE_vendor_id},
    {"1MiB", {1024, false}, DEVICE_global_free_memory_amd},
    {"1024", {1024, false}, DEVICE_global_free_memory_amd},
};

START_TEST(an_amount_is_in_the_property_s_unit)
{
    Amount amount;
    Error error;
    ck_assert(amount_parse(&property_table[amounts[_i].id], amounts[_i].text, &amount, &error));
    ck_assert_uint_eq(amount.whole, amounts[_i].amount.whole);
    ck_assert_int_eq(amount.has_fraction, amounts[_i].amount.has_fraction);
}
END_TEST

static const struct {
    const char *text, *cause;
    PropertyId id;
} refusals[] = {
    {"1,5GiB", "is ambiguous", DEVICE_global_mem_size},
    {"2GiBs", "did you mean 'GiB'", DEVICE_global_mem_size},
    {"16777216TiB", "too large", DEVICE_global_mem_size},
    {"1.0000001GiB", "more than 6 decimals", DEVICE_global_mem_size},
    {"-1", "takes a number", DEVICE_global_mem_size},
    {"8GiB", "is a plain number", DEVICE_max_compute_units},
};

START_TEST(a_bad_amount_is_refused_with_its_cause)
{
    Amount amount;
    Error error;
    ck_assert(!amount_parse(&property_table[refusals[_i].id], refusals[_i].text, &amount, &error));
    ck_assert_msg(strstr(error.cause, refusals[_i].cause), "%s", error.cause);
}
END_TEST

START_TEST(no_whole_number_equals_a_fraction)
{
    ck_assert_int_eq(amount_compare(1, (Amount){1, true}), -1);
    ck_assert_int_eq(amount_compare(2, (Amount){1, true}), 1);
    ck_assert_int_eq(amount_compare(1, (Amount){1, false}), 0);
}
END_TEST

void add_amount_tests(TCase *cases)
{
    add_test_of_rows(cases, an_amount_is_in_the_property_s_unit, amounts);
    add_test_of_rows(cases, a_bad_amount_is_refused_with_its_cause, refusals);
    tcase_add_test(cases, no_whole_number_equals_a_fraction);
}
