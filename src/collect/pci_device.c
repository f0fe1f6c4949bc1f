#include "collect/pci_device.h"

#include "base/str.h"
#include "model/bus.h"
#include "model/identity.h"
#include "os/root.h"
#include "os/search.h"

enum { CLASS_DISPLAY = 0x03, CLASS_ACCELERATOR = 0x12 };
enum { SUBCLASS_BRIDGE = 0x0604, SUBCLASS_COPROCESSOR = 0x0b40 };
enum { VENDOR_AMD_PROCESSORS = 0x1022, ANY_DEVICE = 0, MAX_LANES = 32 };

typedef struct {
    uint16_t vendor, device;
} PciId;

/* clang-format off */
static const PciId consoles[] = {
    /* Management chips: ASPEED, Matrox, Huawei */
    {0x1a03, ANY_DEVICE}, {0x102b, ANY_DEVICE}, {0x19e5, 0x1711},
    /* Virtual ones: Cirrus, virtio, Bochs, VMware, Hyper-V, QXL, VirtualBox, Amazon */
    {0x1013, ANY_DEVICE}, {0x1af4, ANY_DEVICE}, {0x1234, ANY_DEVICE}, {0x15ad, ANY_DEVICE},
    {0x1414, ANY_DEVICE}, {0x1b36, ANY_DEVICE}, {0x80ee, ANY_DEVICE}, {0x1d0f, 0x1111},
    {0},
};

static const PciId emulated_bridges[] = {
    /* QEMU, VMware, Hyper-V, Amazon, and the real chips that QEMU imitates */
    {0x1b36, ANY_DEVICE}, {0x15ad, ANY_DEVICE}, {0x1414, ANY_DEVICE}, {0x1d0f, ANY_DEVICE},
    {0x8086, 0x3420}, {0x104c, 0x8232}, {0x104c, 0x8233},
    {0},
};

static const PciId bridges_on_amd_cards[] = {
    {VENDOR_AMD, ANY_DEVICE},
    /* Those of Vega 10, MI200 and MI300 bear the id of AMD's processors. */
    {VENDOR_AMD_PROCESSORS, 0x1470}, {VENDOR_AMD_PROCESSORS, 0x1471},
    {VENDOR_AMD_PROCESSORS, 0x14c7}, {VENDOR_AMD_PROCESSORS, 0x14c8},
    {VENDOR_AMD_PROCESSORS, 0x1500}, {VENDOR_AMD_PROCESSORS, 0x1501},
    {0},
};

static const PciId bridges_on_intel_cards[] = {{VENDOR_INTEL, ANY_DEVICE}, {0}};
/* clang-format on */

static const char *path_of(PciDevice device, const char *file)
{
    return *file == '/' ? file : arena_printf(device.arena, "%s/%s", device.folder, file);
}

const char *pci_text(PciDevice device, const char *file)
{
    const char *path = path_of(device, file), *text = root_read(device.arena, device.root, path);
    if (!text && device.refused && root_kind(device.arena, device.root, path) == FILE_SPECIAL)
        strings_add(device.arena, device.refused, path);
    return text;
}

uint64_t pci_number(PciDevice device, const char *file)
{
    uint64_t number;
    return str_to_uint(str_or(pci_text(device, file), ""), &number) ? number : NOT_READ;
}

Strings pci_files(PciDevice device, const char *folder, const char *pattern)
{
    Strings names = {0}, paths = {0};
    folder = path_of(device, folder);
    root_list(device.arena, device.root, folder, &names);
    for (size_t i = 0; i < names.count; i++)
        if (pattern_fits(pattern, names.items[i]))
            strings_add(device.arena, &paths,
                        arena_printf(device.arena, "%s/%s", folder, names.items[i]));
    return paths;
}

const char *pci_link_name(PciDevice device, const char *link)
{
    return root_link_name(device.arena, device.root, device.folder, link);
}

static bool is_among(PciDevice device, const PciId *ids)
{
    uint64_t vendor = pci_number(device, "vendor");
    for (const PciId *id = ids; id->vendor; id++)
        if (id->vendor == vendor &&
            (id->device == ANY_DEVICE || id->device == pci_number(device, "device")))
            return true;
    return false;
}

bool pci_is_card(PciDevice device)
{
    static const char *const gpu_modules[] = {"amdgpu", "i915",   "nouveau",
                                              "nvidia", "radeon", "xe"};
    uint64_t class = pci_number(device, "class");
    if (class >> 24)
        return str_index(str_or(pci_link_name(device, "driver"), ""), gpu_modules,
                         COUNT_OF(gpu_modules)) >= 0;
    return class >> 16 == CLASS_ACCELERATOR || class >> 8 == SUBCLASS_COPROCESSOR ||
           (class >> 16 == CLASS_DISPLAY && !is_among(device, consoles));
}

bool pci_is_asleep(PciDevice device)
{
    return str_starts(str_or(pci_text(device, "power/runtime_status"), ""), "suspend");
}

/* A device's real folder lies in that of its bridge. */
static PciDevice above(PciDevice device)
{
    device.folder = str_or(root_real_path(device.arena, device.root, path_of(device, "..")), "/");
    return device;
}

static bool is_real_bridge(PciDevice device)
{
    return pci_number(device, "class") >> 8 == SUBCLASS_BRIDGE &&
           !is_among(device, emulated_bridges);
}

/* The GPU in an AMD processor hangs on an inner bridge in slot 8, and claims 16 lanes. */
static bool is_inside_processor(PciDevice bridge)
{
    PciAddress address;
    return pci_number(bridge, "vendor") == VENDOR_AMD_PROCESSORS &&
           pci_parse(str_basename(bridge.folder), &address) && !address.bus && address.device == 8;
}

static uint64_t own_width(PciDevice device)
{
    uint64_t width = pci_number(device, "current_link_width");
    return width && width <= MAX_LANES ? width : NOT_READ;
}

uint64_t pci_link_width(PciDevice card)
{
    uint64_t vendor = pci_number(card, "vendor");
    if (vendor == VENDOR_NVIDIA)
        return own_width(card);
    PciDevice lower = above(card), upper = above(lower);
    if (vendor == NOT_READ || !is_real_bridge(lower) || is_inside_processor(lower))
        return NOT_READ;
    if (vendor != VENDOR_AMD && vendor != VENDOR_INTEL)
        return own_width(card);
    /* These cards hold a switch, and the GPU's own link ends there. */
    const PciId *on_card = vendor == VENDOR_AMD ? bridges_on_amd_cards : bridges_on_intel_cards;
    if (is_among(lower, on_card))
        return is_real_bridge(upper) && is_among(upper, on_card) ? own_width(upper) : NOT_READ;
    return vendor == VENDOR_AMD && pci_number(lower, "vendor") != NOT_READ ? own_width(card)
                                                                           : NOT_READ;
}
