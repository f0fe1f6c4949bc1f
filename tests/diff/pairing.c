/* Which device of a new report is which of the old. */
#include "diff/diff.h"
#include "unit/unit.h"

#define GPU(name) "CL_DEVICE_NAME " name "\nCL_DEVICE_TYPE CL_DEVICE_TYPE_GPU\n"
#define UUID(digit) "CL_DEVICE_UUID_KHR 11111111-2222-3333-4444-55555555555" #digit "\n"
#define AT(bus) "CL_DEVICE_PCI_BUS_INFO_KHR PCI-E, 0000:0" #bus ":00.0\n"
#define UNITS(count) "CL_DEVICE_MAX_COMPUTE_UNITS " #count "\n"
#define MEMORY(bytes) "CL_DEVICE_GLOBAL_MEM_SIZE " #bytes "\n"

/* A pair is its two positions and its basis; "!" marks another model, and "?" a doubt. */
static const struct {
    const char *before, *after, *pairs;
} cases_of_pairing[] = {
    {GPU("A") UUID(1) AT(1) GPU("A") UUID(2) AT(2), GPU("A") UUID(2) AT(1) GPU("A") UUID(1) AT(2),
     "0-1 uuid; 1-0 uuid; "},
    {GPU("A") AT(1) GPU("A") AT(2), GPU("A") AT(2), "1-0 pci-address; 0 lost; "},
    {GPU("A") AT(1) GPU("B") AT(2), GPU("B") AT(1) GPU("A") AT(2), "0-1 name; 1-0 name; "},
    {GPU("A") AT(1), GPU("B") AT(1), "0-0 pci-address!; "},
    {GPU("A") UNITS(8) GPU("A") UNITS(4), GPU("NVIDIA A") UNITS(4) GPU("NVIDIA A") UNITS(8),
     "0-1 name; 1-0 name; "},
    {GPU("A") MEMORY(100) GPU("A") MEMORY(900), GPU("A") MEMORY(800), "1-0 name?; 0 lost; "},
    {GPU("A"), GPU("B"), "0-0 type!; "},
    {GPU("A"), GPU("B") GPU("C"), "0 lost; 2 added; "},
};

static ptrdiff_t position_of(const Listing *listing)
{
    return listing->device - listing->platform->devices.items;
}

START_TEST(the_surest_clue_decides)
{
    Pairing pairing = pair_devices(&arena, report_of(cases_of_pairing[_i].before),
                                   report_of(cases_of_pairing[_i].after));
    Text found = {0};
    FOR_EACH (const Pair, pair, pairing.pairs)
        text_printf(&found, "%td-%td %s%s%s; ", position_of(&pair->before),
                    position_of(&pair->after), basis_names[pair->basis],
                    pair->is_other_model ? "!" : "", pair->is_ambiguous ? "?" : "");
    FOR_EACH (const Listing, listing, pairing.only_old)
        text_printf(&found, "%td lost; ", position_of(listing));
    if (pairing.only_new.count)
        text_printf(&found, "%zu added; ", pairing.only_new.count);
    ck_assert_str_eq(text_finish(&found, &arena), cases_of_pairing[_i].pairs);
}
END_TEST

void add_pairing_tests(TCase *cases)
{
    add_test_of_rows(cases, the_surest_clue_decides, cases_of_pairing);
}
