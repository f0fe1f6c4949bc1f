/* Times and dates as reports and policies hold them. */
#include "os/clock.h"
#include "unit/unit.h"

static const struct {
    const char *text, *utc; /* NULL if it is refused */
} times[] = {
    {"2026-12-25T11:30:00Z", "2026-12-25T11:30:00Z"},
    {"2026-12-25 00:30:00.123+01:00", "2026-12-24T23:30:00Z"},
    {"2028-02-29T23:00:00-05:30", "2028-03-01T04:30:00Z"},
    {"2016-12-31T23:59:60Z", "2017-01-01T00:00:00Z"},
    {"2038-01-19T04:14:08+01:00", "2038-01-19T03:14:08Z"},
    {"1969-12-31T23:59:59Z", "1969-12-31T23:59:59Z"},
    {"1001-01-01T00:00:00+01:00", "1000-12-31T23:00:00Z"},
    {"9998-12-31T23:00:00-01:00", "9999-01-01T00:00:00Z"},
    {"2000-02-29T00:00:00Z", "2000-02-29T00:00:00Z"},
    {"2100-02-29T00:00:00Z", NULL},
    {"2026-00-10T11:30:00Z", NULL},
    {"2026-12-00T11:30:00Z", NULL},
    {"2026-12-25T11:30:61Z", NULL},
    {"2026-02-30T11:30:00Z", NULL},
    {"2026-1-5T11:30:00Z", NULL},
    {"2026-12-25T 1:30:00Z", NULL},
    {"2026-12-25T11:30:00", NULL},
    {"2026-12-25T11:30:00+0100", NULL},
    {"2026-12-25T11:30:00Z ", NULL},
    {"9999-12-31T23:00:00-05:00", NULL},
};

START_TEST(a_time_is_read_in_any_zone)
{
    int64_t seconds;
    bool is_valid = timestamp_parse(times[_i].text, &seconds);
    ck_assert_pstr_eq(is_valid ? timestamp_format(&arena, seconds) : NULL, times[_i].utc);
}
END_TEST

START_TEST(a_date_is_a_real_day)
{
    ck_assert(timestamp_is_date("2028-02-29"));
    ck_assert(!timestamp_is_date("2027-02-29"));
    ck_assert(!timestamp_is_date("2027-02-28T00:00:00Z"));
}
END_TEST

void add_clock_tests(TCase *cases)
{
    add_test_of_rows(cases, a_time_is_read_in_any_zone, times);
    tcase_add_test(cases, a_date_is_a_real_day);
}
