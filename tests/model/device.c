/* Telling devices apart, and telling when two are alike. */
#include "model/device.h"
#include "unit/unit.h"

static const Device *device_of(const char *raw_lines)
{
    return report_of(raw_lines)->platforms.items[0].devices.items;
}

static const struct {
    const char *text, *address; /* NULL if it is refused */
} addresses[] = {
    {"0001:C1:00.1", "0001:c1:00.1"},
    {"3:0.0", "0000:03:00.0"},
    {"03.0", NULL},
    {"0:0:0:0.0", NULL},
    {"03:00", NULL},
    {"03:00.0 ", NULL},
};

START_TEST(a_pci_address_has_one_spelling)
{
    PciAddress address;
    bool is_valid = pci_parse(addresses[_i].text, &address);
    ck_assert_pstr_eq(is_valid ? pci_format(&arena, address) : NULL, addresses[_i].address);
}
END_TEST

START_TEST(zeros_are_no_identity)
{
    const Device *device = device_of("CL_DEVICE_NAME A\n"
                                     "CL_DEVICE_UUID_KHR 00000000-0000-0000-0000-000000000000\n"
                                     "CL_DEVICE_PCI_BUS_INFO_KHR PCI-E, 0000:00:00.0\n");
    ck_assert_ptr_nonnull(device->answers.of[DEVICE_uuid]);
    ck_assert_ptr_null(device_uuid(device));
}
END_TEST

static const struct {
    const char *name, *model;
} models[] = {
    {"NVIDIA H100 80GB HBM3", "h100 80gb hbm3"},
    {"pthread-haswell-Intel(R) Xeon(R) CPU", "intel xeon cpu"},
    {"cpu-skylake-avx512-Intel(R) Xeon(R) CPU", "intel xeon cpu"},
    {"gfx906:sramecc+:xnack-", "gfx906"},
    {"llvmpipe (LLVM 15.0.6, 256 bits)", "llvmpipe"},
};

START_TEST(a_model_is_a_name_without_what_drivers_add)
{
    const Device *device = device_of(arena_printf(&arena, "CL_DEVICE_NAME %s\n", models[_i].name));
    ck_assert_str_eq(device_model(&arena, device).name, models[_i].model);
}
END_TEST

START_TEST(a_fingerprint_ignores_identity_but_not_memory)
{
    const Device *plain = device_of("CL_DEVICE_NAME A\nCL_DEVICE_GLOBAL_MEM_SIZE 4096\n");
    const Device *placed = device_of("CL_DEVICE_NAME A\nCL_DEVICE_GLOBAL_MEM_SIZE 4096\n"
                                     "CL_DEVICE_PCI_BUS_INFO_KHR PCI-E, 0000:03:00.0\n");
    const Device *smaller = device_of("CL_DEVICE_NAME A\nCL_DEVICE_GLOBAL_MEM_SIZE 4095\n");
    ck_assert_uint_eq(device_fingerprint(plain), device_fingerprint(placed));
    ck_assert_uint_ne(device_fingerprint(plain), device_fingerprint(smaller));
    ck_assert_uint_eq(device_shared_hash(plain), device_shared_hash(smaller));
}
END_TEST

#define TWINS "CL_PLATFORM_NAME P\nCL_DEVICE_NAME A\nCL_DEVICE_NAME A\n"

START_TEST(twins_are_two_cards_however_often_their_platform_is_listed)
{
    ck_assert_uint_eq(report_physical_devices(&arena, report_of(TWINS)).count, 2);
    ck_assert_uint_eq(report_physical_devices(&arena, report_of(TWINS TWINS TWINS)).count, 2);
}
END_TEST

void add_identity_tests(TCase *cases)
{
    add_test_of_rows(cases, a_pci_address_has_one_spelling, addresses);
    tcase_add_test(cases, zeros_are_no_identity);
    add_test_of_rows(cases, a_model_is_a_name_without_what_drivers_add, models);
    tcase_add_test(cases, a_fingerprint_ignores_identity_but_not_memory);
    tcase_add_test(cases, twins_are_two_cards_however_often_their_platform_is_listed);
}
