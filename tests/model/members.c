/* One iterator walks flags, sets, image formats and builds. */
#include "base/str.h"
#include "model/value.h"
#include "unit/unit.h"

static const char *names_of(PropertyId id, Value draft)
{
    const Property *property = &property_table[id];
    Strings names = {0};
    FOR_EACH_MEMBER (member, property, value_finish(&arena, property, draft))
        strings_add(&arena, &names, member_name(&arena, &member));
    return strings_join_with(&arena, &names, " ");
}

static Value set_of(const char *names, uint64_t number)
{
    Value draft = {0};
    Strings words = str_split(&arena, names, " ");
    FOR_EACH (const char *, word, words)
        value_add_item(&arena, &draft, *word, number);
    return draft;
}

START_TEST(each_kind_of_value_has_its_members)
{
    Builds builds = {0};
    *VECTOR_PUSH(&arena, builds) = (Build){.file = "blur.cl", .digest = ""};
    ck_assert_str_eq(names_of(DEVICE_single_fp_config, (Value){.number = 3}),
                     "CL_FP_DENORM CL_FP_INF_NAN");
    ck_assert_str_eq(names_of(DEVICE_extensions, set_of("cl_b cl_a cl_b", 0)), "cl_a cl_b");
    ck_assert_str_eq(names_of(DEEP_image_formats, set_of("CL_R/CL_FLOAT", 1)), "CL_R/CL_FLOAT");
    ck_assert_str_eq(names_of(DEEP_user_kernels, (Value){.builds = &builds}), "blur.cl");
    ck_assert_str_eq(names_of(DEVICE_single_fp_config, (Value){0}), "");
}
END_TEST

static bool is_covered(PropertyId id, uint64_t number, uint64_t other_number)
{
    const Property *property = &property_table[id];
    MemberIndex others = member_index_of(&arena, property,
                                         value_finish(&arena, property, set_of("x", other_number)));
    Member member = {property, .value = value_finish(&arena, property, set_of("x", number))};

    ck_assert(member_next(&member));
    const Item *other = member_index_find(&others, &member);
    ck_assert_ptr_nonnull(other);
    return member_is_covered_by(&member, other);
}

START_TEST(a_member_is_covered_by_a_later_revision_or_by_more_uses)
{
    ck_assert(is_covered(DEVICE_extensions_with_version, 1, 2));
    ck_assert(!is_covered(DEVICE_extensions_with_version, 2, 1));
    ck_assert(is_covered(DEEP_image_formats, 0x1, 0x3));
    ck_assert(!is_covered(DEEP_image_formats, 0x1, 0x2));
}
END_TEST

void add_member_tests(TCase *cases)
{
    tcase_add_test(cases, each_kind_of_value_has_its_members);
    tcase_add_test(cases, a_member_is_covered_by_a_later_revision_or_by_more_uses);
}
