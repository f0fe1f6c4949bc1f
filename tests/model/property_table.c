/* What must hold for every row of the property table. */
#include "base/str.h"
#include "diff/diff.h"
#include "model/extension.h"
#include "unit/unit.h"

static Answers *answers_of(Report *report, const Property *property)
{
    Platform *platform = &report->platforms.items[0];
    return property->scope == SCOPE_PLATFORM ? &platform->answers
                                             : &platform->devices.items[0].answers;
}

static Report *copy_of(const Report *report)
{
    Report *copy = arena_copy(&arena, report, sizeof *report);
    Platform *platform = copy->platforms.items =
        arena_copy(&arena, report->platforms.items, sizeof *platform);
    platform->devices.items =
        arena_copy(&arena, platform->devices.items, platform->devices.count * sizeof(Device));
    return copy;
}

static Value made_worse(const Property *property, const Value *value)
{
    Value worse = *value_copy(&arena, value);
    if (property->judgement == JUDGE_ALIGNMENT)
        worse.number = UINT64_MAX;
    else if (property->type == TYPE_TEXT)
        worse.text = property->vocabulary ? property->vocabulary->terms[0].name : "OpenCL 3.0";
    else if (property->type == TYPE_VERSION)
        worse.number = VERSION_OF(3, 0, 0);
    else if (property->type == TYPE_NUMBERS)
        worse.items[1].number--;
    else if (property->type == TYPE_FLAGS_LIST)
        worse.items[1].number &= worse.items[1].number - 1;
    else if (property_has_items(property))
        worse.count--;
    else if (property->vocabulary)
        worse.number &= worse.number - 1;
    else
        worse.number -= property_is_memory_size(property) ? worse.number / 64 : 1;
    return worse;
}

static const Finding *only_finding(const Report *before, const Report *after, const char *what)
{
    Diff diff = diff_by_default(before, after);
    ck_assert_msg(diff.findings.count == 1, "%s: %zu findings", what, diff.findings.count);
    return diff.findings.items;
}

START_TEST(making_any_one_property_worse_is_found)
{
    const Report *good = random_report(1);
    size_t tried = 0;
    FOR_EACH_PROPERTY (property) {
        if (property->scope == SCOPE_CARD || property->scope == SCOPE_KERNEL ||
            (!property_is_guarantee(property) && property->judgement != JUDGE_SPEED))
            continue;
        Report *bad = copy_of(good);
        const Value **slot = &answers_of(bad, property)->of[property_id(property)];
        *slot = value_finish(&arena, property, made_worse(property, *slot));
        const Finding *worse = only_finding(good, bad, property->key),
                      *better = only_finding(bad, good, property->key);
        ck_assert_msg(worse->property == property &&
                          !severity_exceeds(SEVERITY_WARNING, worse->severity),
                      "%s", finding_message(&arena, worse, false));
        ck_assert_msg(better->severity == SEVERITY_IMPROVEMENT, "%s",
                      finding_message(&arena, better, false));
        bool is_soft =
            property->judgement == JUDGE_SPEED || property->judgement == JUDGE_EXTENSIONS ||
            (property->judgement == JUDGE_VERSION && property->scope == SCOPE_PLATFORM) ||
            (property->extensions[0] &&
             extension_is_experimental(answers_of(bad, property), property->extensions[0]));
        ck_assert_msg(is_soft || worse->severity == SEVERITY_REGRESSION, "%s",
                      finding_message(&arena, worse, false));
        tried++;
    }
    ck_assert_uint_gt(tried, 150);
}
END_TEST

static void remove_extension(Answers *answers, const char *name)
{
    FOR_EACH_PROPERTY (property) {
        const Value **slot = &answers->of[property_id(property)];
        if (!*slot || property->judgement != JUDGE_EXTENSIONS)
            continue;
        Value rest = {0};
        FOR_EACH_ITEM (item, *slot)
            if (!str_equal(item->name, name))
                *VECTOR_PUSH(&arena, rest) = *item;
        *slot = value_finish(&arena, property, rest);
    }
    FOR_EACH_PROPERTY (property)
        if (answers_support(answers, property) == ANSWER_NO)
            answers->of[property_id(property)] = NULL;
}

START_TEST(removing_any_one_extension_is_one_finding)
{
    const Report *good = random_report(1);
    const Value *extensions =
        good->platforms.items[0].devices.items[0].answers.of[DEVICE_extensions];
    ck_assert_uint_gt(extensions->count, 40);
    FOR_EACH_ITEM (extension, extensions) {
        Report *bad = copy_of(good);
        remove_extension(&bad->platforms.items[0].answers, extension->name);
        remove_extension(&bad->platforms.items[0].devices.items[0].answers, extension->name);
        const Finding *finding = only_finding(good, bad, extension->name);
        ck_assert_int_eq(finding->rule, RULE_EXTENSION_LOST);
        ck_assert_str_eq(finding->item, extension->name);
    }
}
END_TEST

START_TEST(a_report_does_not_differ_from_itself_in_any_order)
{
    for (int round = 0; round < 20; round++) {
        const Report *report = random_report(8);
        Report *shuffled = copy_of(report);
        Device *devices = shuffled->platforms.items[0].devices.items;
        for (size_t i = 7; i > 0; i--) {
            Device *other = &devices[random_below(i + 1)], held = *other;
            *other = devices[i];
            devices[i] = held;
        }
        ck_assert_uint_eq(diff_by_default(report, shuffled).findings.count, 0);
    }
}
END_TEST

static bool is_possible_cause(const char *name)
{
    for (const char *const *known = well_known_names; *known; known++)
        if (str_equal(*known, name))
            return true;
    return property_by_key(SCOPE_DEVICE, name) || vocabulary_find(&enqueue_capabilities, name);
}

START_TEST(every_row_is_consistent)
{
    FOR_EACH_PROPERTY (property) {
        const char *names[] = {property_full_key(&arena, property), property->opencl_name,
                               property->alias};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            ck_assert_msg(!names[i] || property_by_name(names[i]) == property, "%s", names[i]);
        ck_assert_msg(!property->twin || property_by_key(property->scope, property->twin), "%s",
                      property->key);
        ck_assert_msg(!property->cause || is_possible_cause(property->cause), "%s", property->key);
        ck_assert_msg(str_ends(property->meaning, "."), "%s", property->key);
        for (const Property *earlier = property_table; earlier < property; earlier++)
            ck_assert_msg(property->scope == SCOPE_CARD || earlier->query != property->query, "%s",
                          property->key);
    }
}
END_TEST

void add_table_tests(TCase *cases)
{
    tcase_add_test(cases, making_any_one_property_worse_is_found);
    tcase_add_test(cases, removing_any_one_extension_is_one_finding);
    tcase_add_test(cases, a_report_does_not_differ_from_itself_in_any_order);
    tcase_add_test(cases, every_row_is_consistent);
}
