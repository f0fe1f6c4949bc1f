/* Findings: their words, which of them are the same, and copies that outlive their reports. */
#include <string.h>

#include "base/str.h"
#include "diff/diff.h"
#include "unit/unit.h"

static const Value *number_value(PropertyId id, uint64_t number)
{
    return value_finish(&arena, &property_table[id], (Value){.number = number});
}

static Finding reduced(PropertyId id, const char *address, uint64_t before, uint64_t after)
{
    Findings findings = {0};
    Part part = {PART_DEVICE, "CUDA", "H100", .address = address};
    Finding *finding = findings_add(&arena, &findings, RULE_LIMIT_REDUCED, MESSAGE_CHANGED,
                                    part_new(&arena, part));
    finding->property = &property_table[id];
    finding->before = number_value(id, before);
    finding->now = finding->after = number_value(id, after);
    return *finding;
}

static bool are_same(Finding one, Finding other)
{
    SizeGroups groups = {0};
    return finding_group(&arena, &groups, &one) == finding_group(&arena, &groups, &other);
}

START_TEST(every_sentence_names_only_fields_that_exist)
{
    Finding finding = reduced(DEVICE_max_compute_units, NULL, 2, 1);
    for (finding.message = MESSAGE_NONE + 1; finding.message < MESSAGE_COUNT; finding.message++) {
        finding.is_among_peers = _i;
        const char *words = finding_message(&arena, &finding, false);
        ck_assert_msg(!strpbrk(words, "{}<>"), "message %d gives: %s", finding.message, words);
    }
}
END_TEST

START_TEST(the_words_follow_the_fields)
{
    Finding finding = reduced(DEVICE_max_compute_units, NULL, 132, 66);
    ck_assert_str_eq(finding_message(&arena, &finding, false),
                     "max_compute_units fell from 132 to 66 (-50.0%)");
    finding.is_among_peers = true;
    ck_assert_str_eq(finding_message(&arena, &finding, false),
                     "max_compute_units is 66, less than its peers' 132 (-50.0%)");
}
END_TEST

START_TEST(a_field_that_looks_like_a_template_stays_text)
{
    Finding finding = {.part = &whole_host, .message = MESSAGE_EXTENSION_LOST, .item = "<{key}>"};
    ck_assert_str_eq(finding_message(&arena, &finding, false), "<{key}> is gone");
    finding.details[0] = "cl_new";
    ck_assert_str_eq(finding_message(&arena, &finding, false),
                     "<{key}> is gone, but its successor cl_new is there");
}
END_TEST

START_TEST(findings_are_the_same_in_any_slot_and_with_close_sizes)
{
    const uint64_t gib = UINT64_C(1) << 30;
    PropertyId memory = DEVICE_global_mem_size, units = DEVICE_max_compute_units;
    Finding halved = reduced(memory, "0000:01:00.0", 80 * gib, 40 * gib);
    ck_assert(are_same(halved, reduced(memory, "0000:02:00.0", 80 * gib, 40 * gib - 4096)));
    ck_assert(!are_same(halved, reduced(memory, "0000:01:00.0", 80 * gib, 20 * gib)));
    ck_assert(!are_same(reduced(units, NULL, 1000, 500), reduced(units, NULL, 1000, 501)));
}
END_TEST

START_TEST(names_that_a_message_leaves_out_still_keep_findings_apart)
{
    Finding one = {.part = &whole_host,
                   .property = &property_table[DEVICE_built_in_kernels],
                   .message = MESSAGE_MANY_LOST},
            other = one;
    one.names = str_split(&arena, "a b c d e f g h", " ");
    other.names = str_split(&arena, "a b c d e f g z", " ");
    ck_assert_str_eq(finding_message(&arena, &one, false), finding_message(&arena, &other, false));
    ck_assert(!are_same(one, other) && are_same(one, one));
}
END_TEST

START_TEST(a_finding_points_at_the_devices_that_it_is_about)
{
    const Report *before = random_report(3);
    Report *after = report_unpack(&arena, report_pack(&(Pool){.arena = &arena}, before), NULL);
    Answers *changed = &after->platforms.items[0].devices.items[1].answers;
    changed->of[DEVICE_max_work_group_size] = number_value(DEVICE_max_work_group_size, 1);

    Diff diff = diff_by_default(before, after);
    const Finding *finding = findings_find(&diff.findings, RULE_LIMIT_REDUCED, NULL);
    ck_assert_uint_eq(finding->parts.count, 1);
    ck_assert_ptr_eq(finding->part->before, &before->platforms.items[0].devices.items[1].answers);
    ck_assert_ptr_eq(finding->part->after, changed);
}
END_TEST

START_TEST(a_copy_outlives_what_the_finding_borrowed)
{
    Arena own = {0};
    Finding finding = reduced(DEVICE_max_compute_units, "0000:01:00.0", 132, 66);
    finding.cause.text = arena_string(&arena, "a cause");
    strings_add(&arena, &finding.related, arena_string(&arena, "a limit"));
    Finding copy = finding_copy(&own, &finding);
    arena_reset(&arena);
    memset(arena_alloc(&arena, 4096), 0xff, 4096);

    ck_assert_str_eq(finding_message(&own, &copy, false),
                     "max_compute_units fell from 132 to 66 (-50.0%)");
    ck_assert_str_eq(finding_cause(&own, &copy), "a cause");
    ck_assert_str_eq(copy.related.items[0], "a limit");
    ck_assert_str_eq(part_location(copy.part), "0000:01:00.0");
    arena_free(&own);
}
END_TEST

void add_finding_tests(TCase *cases)
{
    tcase_add_loop_test(cases, every_sentence_names_only_fields_that_exist, false, true + 1);
    tcase_add_test(cases, the_words_follow_the_fields);
    tcase_add_test(cases, a_field_that_looks_like_a_template_stays_text);
    tcase_add_test(cases, findings_are_the_same_in_any_slot_and_with_close_sizes);
    tcase_add_test(cases, names_that_a_message_leaves_out_still_keep_findings_apart);
    tcase_add_test(cases, a_finding_points_at_the_devices_that_it_is_about);
    tcase_add_test(cases, a_copy_outlives_what_the_finding_borrowed);
}
