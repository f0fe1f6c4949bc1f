/* Requirements, held against one device. */
#include <string.h>

#include "policy/policy.h"
#include "unit/unit.h"

static const char h100[] = "CL_PLATFORM_NAME NVIDIA CUDA\n"
                           "CL_DEVICE_NAME NVIDIA H100\n"
                           "CL_DEVICE_TYPE CL_DEVICE_TYPE_GPU\n"
                           "CL_DEVICE_VERSION OpenCL 1.2 CUDA\n"
                           "CL_DRIVER_VERSION 535.104.05\n"
                           "CL_DEVICE_MAX_MEM_ALLOC_SIZE 2147483648\n"
                           "CL_DEVICE_MAX_WORK_ITEM_SIZES 1024 1024 64\n"
                           "CL_DEVICE_IMAGE_SUPPORT CL_FALSE\n"
                           "CL_DEVICE_MAX_COMPUTE_UNITS <get : error -30>\n"
                           "CL_DEVICE_EXTENSIONS cl_khr_icd cl_khr_fp64\n";

static const struct {
    const char *text;
    Tristate holds;
} outcomes[] = {
    {"cl_khr_fp64", ANSWER_YES},
    {"not cl_khr_fp16", ANSWER_YES},
    {"image_support", ANSWER_NO},
    {"max_mem_alloc_size >= 2GiB", ANSWER_YES},
    {"max_mem_alloc_size > 2GiB", ANSWER_NO},
    {"max_work_item_sizes>=1024", ANSWER_NO},
    {"max_work_item_sizes[1]>=1024", ANSWER_YES},
    {"max_work_item_sizes[3]>=1", ANSWER_UNKNOWN},
    {"driver_version=535", ANSWER_YES},
    {"driver_version>535", ANSWER_NO},
    {"version>=2.0", ANSWER_NO},
    {"type=gpu", ANSWER_YES},
    {"CL_DEVICE_TYPE_CPU", ANSWER_NO},
    {"name~h100", ANSWER_YES},
    {"name=H100", ANSWER_NO},
    {"name!~'T4'", ANSWER_YES},
    {"platform.name~CUDA", ANSWER_YES},
    /* An unsupported query is a plain no. An error or a gap meets neither it nor its negation. */
    {"pipe_support", ANSWER_NO},
    {"!pipe_support", ANSWER_YES},
    {"max_compute_units>=1", ANSWER_UNKNOWN},
    {"!max_compute_units>=1", ANSWER_UNKNOWN},
    {"probe_kernel", ANSWER_UNKNOWN},
    {"!available", ANSWER_UNKNOWN},
};

START_TEST(a_requirement_holds_or_not_or_cannot_be_told)
{
    const Platform *platform = report_of(h100)->platforms.items;
    Requirement requirement;
    Error error;
    ck_assert_msg(requirement_parse(&arena, outcomes[_i].text, &requirement, &error), "%s",
                  error.cause);
    ck_assert_int_eq(requirement_test(&requirement, (Candidate){.platform = platform,
                                                                .device = platform->devices.items}),
                     outcomes[_i].holds);
}
END_TEST

static const struct {
    const char *text, *cause;
} refusals[] = {
    {"", "expected an extension"},
    {"fp64", "did you mean 'cl_khr_fp64'"},
    {"cl_khr_fp64 cl_khr_fp16", "give each requirement by itself"},
    {"max_compute_units", "needs something to be compared with"},
    {"max_compute_units=>4", "expected one of"},
    {"max_compute_units~4", "is a number"},
    {"name>=A", "has no order"},
    {"version>=new", "a version such as 1.2"},
    {"type=fpga", "has no 'fpga'"},
    {"name[0]=A", "has no numbered elements"},
    {"CL_FP_FMA", "several properties"},
};

START_TEST(a_bad_requirement_is_refused_with_its_cause)
{
    Requirement requirement;
    Error error;
    ck_assert(!requirement_parse(&arena, refusals[_i].text, &requirement, &error));
    ck_assert_msg(strstr(error.cause, refusals[_i].cause), "%s", error.cause);
}
END_TEST

void add_requirement_tests(TCase *cases)
{
    add_test_of_rows(cases, a_requirement_holds_or_not_or_cannot_be_told, outcomes);
    add_test_of_rows(cases, a_bad_requirement_is_refused_with_its_cause, refusals);
}
