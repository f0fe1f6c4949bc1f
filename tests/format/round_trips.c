/* Writing a report and reading it again loses nothing. */
#include "format/format.h"
#include "unit/unit.h"

static void assert_same_answers(const Answers *written, const Answers *read)
{
    FOR_EACH_PROPERTY (property) {
        const Value *a = written->of[property_id(property)], *b = read->of[property_id(property)];
        ck_assert_msg(a ? b && a->hash == b->hash && a->number == b->number && a->count == b->count
                        : !b,
                      "%s", property->key);
    }
}

START_TEST(random_reports_survive)
{
    for (int round = 0; round < 50; round++) {
        Report *report = random_report(1);
        Platform *platform = report->platforms.items;
        platform->devices.items[0].answers.of[DEVICE_name + random_below(100)] =
            value_new_error(&arena, INT32_MIN, NULL);
        Text text = {0};
        Error error;
        (_i ? yaml_write : json_write)(&text, report_write(&arena, report));
        const Report *again = parse_text(text.data, text.length, &error);
        text_free(&text);
        ck_assert_msg(again, "%s", error.cause);
        ck_assert_str_eq(report_host_name(again), report_host_name(report));
        assert_same_answers(&platform->answers, &again->platforms.items[0].answers);
        assert_same_answers(&platform->devices.items[0].answers,
                            &again->platforms.items[0].devices.items[0].answers);
    }
}
END_TEST

void add_round_trip_tests(TCase *cases)
{
    tcase_add_loop_test(cases, random_reports_survive, 0, 2);
}
