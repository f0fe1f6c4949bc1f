/* Reads the facts of one PCI card from sysfs and procfs. */
#include <inttypes.h>
#include <string.h>

#include "base/str.h"
#include "collect/internal.h"
#include "model/device.h"
#include "os/file.h"
#include "os/text.h"

#define NOT_READ UINT64_MAX

enum { SUBCLASS_BRIDGE = 0x0604, SUBCLASS_OTHER_BRIDGE = 0x0680, SUBCLASS_COPROCESSOR = 0x0b40 };
enum { ANY_DEVICE = 0, MAX_LANES = 32 };

typedef struct {
    uint16_t vendor, device;
} PciId;

/* clang-format off */
static const PciId console_adapters[] = {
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
    /* The bridges of Vega 10, MI200 and MI300 have the vendor ID of AMD's processors. */
    {VENDOR_AMD_PROCESSORS, 0x1470}, {VENDOR_AMD_PROCESSORS, 0x1471},
    {VENDOR_AMD_PROCESSORS, 0x14c7}, {VENDOR_AMD_PROCESSORS, 0x14c8},
    {VENDOR_AMD_PROCESSORS, 0x1500}, {VENDOR_AMD_PROCESSORS, 0x1501},
    {0},
};

static const PciId bridges_on_intel_cards[] = {{VENDOR_INTEL, ANY_DEVICE}, {0}};
/* clang-format on */

PciDevices pci_list_devices(Arena *arena, const char *root)
{
    PciDevices devices = {0};
    Strings names = {0}, *refused = ARENA_NEW(arena, Strings);
    root_list(arena, root, PCI_DEVICES, &names);
    FOR_EACH (const char *, name, names)
        *VECTOR_PUSH(arena, devices) = (PciDevice){
            arena, root, arena_printf(arena, PCI_DEVICES "/%s", *name), .refused = refused};
    return devices;
}

static const char *path_of(PciDevice device, const char *file)
{
    return *file == '/' ? file : arena_printf(device.arena, "%s/%s", device.folder, file);
}

/* `file` is in the device's folder, unless it is absolute. If it is missing or invalid, pci_text
 * returns NULL and pci_number returns NOT_READ. */
static const char *pci_text(PciDevice device, const char *file)
{
    const char *path = path_of(device, file), *text = root_read(device.arena, device.root, path);
    if (!text && root_kind(device.arena, device.root, path) == FILE_SPECIAL)
        strings_add(device.arena, device.refused, path);
    return text;
}

static uint64_t pci_number(PciDevice device, const char *file)
{
    uint64_t number;
    return str_to_uint(str_or(pci_text(device, file), ""), &number) ? number : NOT_READ;
}

/* Returns the sorted paths in one of the device's folders whose names match a pattern. */
static Strings pci_files(PciDevice device, const char *folder, const char *pattern)
{
    Strings names = {0}, paths = {0};
    folder = path_of(device, folder);
    root_list(device.arena, device.root, folder, &names);
    FOR_EACH (const char *, name, names)
        if (pattern_matches(pattern, *name))
            strings_add(device.arena, &paths, arena_printf(device.arena, "%s/%s", folder, *name));
    return paths;
}

static const char *pci_link_name(PciDevice device, const char *link)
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

Tristate pci_is_card(PciDevice device)
{
    static const char *const gpu_modules[] = {"amdgpu", "i915",   "nouveau",
                                              "nvidia", "radeon", "xe"};
    uint64_t class = pci_number(device, "class");
    bool is_card;
    if (class >> 24) {
        const char *module = pci_link_name(device, "driver");
        if (!module)
            return ANSWER_UNKNOWN;
        is_card = str_index(module, gpu_modules, COUNT_OF(gpu_modules)) >= 0;
    } else {
        is_card = class >> 16 == PCI_CLASS_ACCELERATOR || class >> 8 == SUBCLASS_COPROCESSOR ||
                  (class >> 16 == PCI_CLASS_DISPLAY && !is_among(device, console_adapters));
    }
    return is_card ? ANSWER_YES : ANSWER_NO;
}

/* Old nForce chipsets have bridges of the same class, with lower ids. */
bool pci_is_nvswitch(PciDevice device)
{
    enum { FIRST_NVSWITCH = 0x1ac0 };
    if (pci_number(device, "class") >> 8 != SUBCLASS_OTHER_BRIDGE ||
        pci_number(device, "vendor") != VENDOR_NVIDIA)
        return false;
    uint64_t id = pci_number(device, "device");
    return id != NOT_READ && id >= FIRST_NVSWITCH;
}

bool pci_is_asleep(PciDevice device)
{
    return str_starts(str_or(pci_text(device, "power/runtime_status"), ""), "suspend");
}

/* In sysfs, a device's real folder is inside that of its upstream bridge. */
static PciDevice upstream_bridge(PciDevice device)
{
    device.folder = str_or(root_real_path(device.arena, device.root, path_of(device, "..")), "/");
    return device;
}

static bool is_real_bridge(PciDevice device)
{
    return pci_number(device, "class") >> 8 == SUBCLASS_BRIDGE &&
           !is_among(device, emulated_bridges);
}

/* The GPU in an AMD processor is behind an internal bridge in slot 8, and claims 16 lanes. */
static bool is_inside_processor(PciDevice bridge)
{
    PciAddress address;
    return pci_number(bridge, "vendor") == VENDOR_AMD_PROCESSORS &&
           pci_parse(str_basename(bridge.folder), &address) && !address.bus && address.device == 8;
}

static uint64_t current_link_width(PciDevice device)
{
    uint64_t width = pci_number(device, "current_link_width");
    return width && width <= MAX_LANES ? width : NOT_READ;
}

/* Returns the number of lanes between a card and the host, or NOT_READ if it is unknown. */
static uint64_t pci_link_width(PciDevice card)
{
    uint64_t vendor = pci_number(card, "vendor");
    if (vendor == VENDOR_NVIDIA)
        return current_link_width(card);
    PciDevice lower = upstream_bridge(card), upper = upstream_bridge(lower);
    if (vendor == NOT_READ || !is_real_bridge(lower) || is_inside_processor(lower))
        return NOT_READ;
    if (vendor != VENDOR_AMD && vendor != VENDOR_INTEL)
        return current_link_width(card);
    /* These cards contain a PCIe switch, and the GPU's own link ends there. */
    const PciId *on_card = vendor == VENDOR_AMD ? bridges_on_amd_cards : bridges_on_intel_cards;
    if (is_among(lower, on_card))
        return is_real_bridge(upper) && is_among(upper, on_card) ? current_link_width(upper)
                                                                 : NOT_READ;
    return vendor == VENDOR_AMD && pci_number(lower, "vendor") != NOT_READ
               ? current_link_width(card)
               : NOT_READ;
}

void card_add_number(Node *facts, const char *key, uint64_t number)
{
    if (number != NOT_READ)
        node_add_string(facts, key, format_uint(facts->arena, number));
}

static bool is_one_plain_line(const char *text)
{
    enum { MAX_FACT_BYTES = 256 };
    size_t length = strlen(text);
    if (length > MAX_FACT_BYTES || utf8_valid_length(text, length) != length)
        return false;
    while (*text)
        if (utf8_is_invisible(utf8_next(&text)))
            return false;
    return true;
}

/* A placeholder is text such as "xxx-xxx-xxx", "??.??.??.??.??" or a serial number of zeros. */
static bool is_placeholder(const char *text)
{
    return !text[strspn(text, "xX?0.- ")] || str_equal_nocase(text, "N/A");
}

void card_add_text(Node *facts, const char *key, const char *text)
{
    if (text && is_one_plain_line(text) && !is_placeholder(text))
        node_add_string(facts, key, text);
}

/* Returns what follows the label in lines of "label: value", or "". */
static const char *labelled_value(Arena *arena, const char *text, const char *label)
{
    Strings lines = str_split(arena, str_or(text, ""), "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (scan_literal(&lines.items[i], label))
            return str_skip_blanks(lines.items[i]);
    return "";
}

static void read_number(const CardSource *source, PciDevice card, Node *facts)
{
    uint64_t number = pci_number(card, source->file);
    if (number <= source->maximum)
        card_add_number(facts, source->key, number);
}

static void read_text(const CardSource *source, PciDevice card, Node *facts)
{
    card_add_text(facts, source->key, pci_text(card, source->file));
}

/* Newer kernels show root the serial number of the PCIe chip in this file. It is left out, because
 * vendors' tools and inventories have the number on the board. */
static void read_serial(const CardSource *source, PciDevice card, Node *facts)
{
    const char *text = pci_text(card, source->file);
    if (text && !pattern_matches("*-*-*-*-*-*-*-*", text))
        card_add_text(facts, source->key, text);
}

static void read_link_name(const CardSource *source, PciDevice card, Node *facts)
{
    card_add_text(facts, source->key, pci_link_name(card, source->file));
}

static void read_link_presence(const CardSource *source, PciDevice card, Node *facts)
{
    if (pci_link_name(card, source->file))
        card_add_number(facts, source->key, true);
}

bool pci_uses_nvidia_module(PciDevice card)
{
    return str_equal(pci_link_name(card, "driver"), "nvidia");
}

/* NVIDIA's OpenCL does not use the card's render node. */
static void read_render_nodes(const CardSource *source, PciDevice card, Node *facts)
{
    Strings paths = pci_files(card, source->file, "renderD?*");
    for (size_t i = 0; i < paths.count && !pci_uses_nvidia_module(card); i++)
        card_add_text(facts, OWN_NODE,
                      arena_printf(card.arena, "/dev/dri/%s", str_basename(paths.items[i])));
}

static bool scan_field(const char **line, uint64_t *number)
{
    *line = str_skip_blanks(*line);
    return scan_uint(line, number);
}

/* The lines after the BARs are the ROM and the windows of virtual functions. */
static void read_bar_size(const CardSource *source, PciDevice card, Node *facts)
{
    enum { BAR_COUNT = 6, IS_MEMORY = 0x200 };
    Strings lines = str_split(card.arena, str_or(pci_text(card, source->file), ""), "\n");
    uint64_t largest = 0, start, end, flags;
    for (size_t i = 0; i < MIN(lines.count, BAR_COUNT); i++) {
        const char *line = lines.items[i];
        if (!scan_field(&line, &start) || !scan_field(&line, &end) || !scan_field(&line, &flags) ||
            *line || end < start)
            return;
        if (flags & IS_MEMORY && end > start)
            largest = MAX(largest, end - start + 1);
    }
    if (largest)
        card_add_number(facts, source->key, largest);
}

void pci_read_nvidia_information(PciDevice card, Node *facts)
{
    Arena *arena = card.arena;
    const char *text = pci_text(card, arena_printf(arena, "/proc/driver/nvidia/gpus/%s/information",
                                                   str_basename(card.folder)));
    const char *uuid = labelled_value(arena, text, "GPU UUID:");
    uint8_t bytes[UUID_SIZE];
    uint64_t minor;
    scan_literal(&uuid, "GPU-");
    if (uuid_parse(uuid, bytes, sizeof bytes))
        card_add_text(facts, "uuid", uuid_format(arena, bytes, sizeof bytes));
    card_add_text(facts, "vbios", labelled_value(arena, text, "Video BIOS:"));
    card_add_text(facts, "firmware", labelled_value(arena, text, "GPU Firmware:"));
    if (str_equal_nocase(labelled_value(arena, text, "GPU Excluded:"), "yes"))
        card_add_number(facts, "excluded", true);
    if (str_to_uint(labelled_value(arena, text, "Device Minor:"), &minor) &&
        pci_uses_nvidia_module(card))
        card_add_text(facts, OWN_NODE, arena_printf(arena, "/dev/nvidia%" PRIu64, minor));
}

static void read_nvidia(const CardSource *source, PciDevice card, Node *facts)
{
    (void)source;
    pci_read_nvidia_information(card, facts);
}

static void read_masked(const CardSource *source, PciDevice card, Node *facts)
{
    Strings listed = {0};
    if (pci_uses_nvidia_module(card) && root_list(card.arena, card.root, source->file, &listed) &&
        listed.count && str_index(str_basename(card.folder), listed.items, listed.count) < 0)
        card_add_number(facts, source->key, true);
}

/* pci.ids has a line "VVVV  name" for each vendor. Its devices follow, each after one tab. */
static void read_name(const CardSource *source, PciDevice card, Node *facts)
{
    Arena *arena = card.arena;
    const char *vendor = arena_printf(arena, "\n%04" PRIx64 " ", pci_number(card, "vendor")),
               *device = arena_printf(arena, "\t%04" PRIx64 " ", pci_number(card, "device")),
               *line = str_or(card.known_ids, "");
    if (!str_starts(line, vendor + 1))
        line = str_next_line(str_or(strstr(line, vendor), ""));
    for (line = str_next_line(line); *line && !is_alphanumeric(*line); line = str_next_line(line))
        if (scan_literal(&line, device)) {
            card_add_text(facts, source->key, str_trim(arena, line, strcspn(line, "\n")));
            return;
        }
}

/* An idle AMD card narrows its link. Its levels read like "0: 2.5GT/s, x1 81Mhz". The widest
 * counts, unless the link has the width of none, which idling does not explain. */
static void read_link_width(const CardSource *source, PciDevice card, Node *facts)
{
    Strings levels = str_split(card.arena, str_or(pci_text(card, "pp_dpm_pcie"), ""), "\n");
    uint64_t current = pci_link_width(card), widest = 0, width;
    bool is_at_a_level = current == NOT_READ;
    FOR_EACH (const char *, level, levels) {
        const char *lanes = str_or(strstr(*level, ", x"), "");
        if (scan_literal(&lanes, ", x") && scan_digits(&lanes, 10, &width) && width <= MAX_LANES) {
            widest = MAX(widest, width);
            is_at_a_level |= width == current;
        }
    }
    card_add_number(facts, source->key, widest && is_at_a_level ? widest : current);
}

/* A sum without one block's count would be wrong, so one invalid count gives NOT_READ. */
static uint64_t add_count(uint64_t sum, const char *text)
{
    uint64_t count;
    return str_to_uint(text, &count) && count < NOT_READ - sum ? sum + count : NOT_READ;
}

/* Each block of the chip has a file, "BLOCK_err_count" or "aca_BLOCK". Some kernels have both, with
 * the same counts. */
static Strings error_count_files(PciDevice card, const char *folder)
{
    Strings files = pci_files(card, folder, "*_err_count"),
            newer = pci_files(card, folder, "aca_*");
    FOR_EACH (const char *, path, newer) {
        const char *older = arena_printf(card.arena, "%s/%s_err_count", path_of(card, folder),
                                         str_basename(*path) + strlen("aca_"));
        if (str_index(older, files.items, files.count) < 0)
            strings_add(card.arena, &files, *path);
    }
    return files;
}

/* A deferred error, "de", is one that could not be corrected, in memory that was not yet used. */
static void read_error_counts(const CardSource *source, PciDevice card, Node *facts)
{
    Strings blocks = error_count_files(card, source->file);
    uint64_t corrected = 0, uncorrected = 0;
    for (size_t i = 0; i < blocks.count; i++) {
        const char *text = pci_text(card, blocks.items[i]),
                   *deferred = labelled_value(card.arena, text, "de:");
        corrected = add_count(corrected, labelled_value(card.arena, text, "ce:"));
        uncorrected = add_count(uncorrected, labelled_value(card.arena, text, "ue:"));
        uncorrected = add_count(uncorrected, *deferred ? deferred : "0");
    }
    if (blocks.count) {
        card_add_number(facts, "correctable_errors", corrected);
        card_add_number(facts, "uncorrectable_errors", uncorrected);
    }
}

/* Not every card has a sensor 1: Intel's newer ones start at 2. */
static void read_temperature(const CardSource *source, PciDevice card, Node *facts)
{
    Strings monitors = pci_files(card, source->file, "hwmon*"), sensors = {0};
    for (size_t i = 0; i < monitors.count && !sensors.count; i++)
        sensors = pci_files(card, monitors.items[i], "temp?_input");
    uint64_t thousandths = sensors.count ? pci_number(card, sensors.items[0]) : NOT_READ;
    if (thousandths / 1000 <= source->maximum)
        card_add_number(facts, source->key, (thousandths + 500) / 1000);
}

const CardSource card_sources[] = {
    {"vendor_id", read_number, "vendor", .maximum = UINT16_MAX},
    {"device_id", read_number, "device", .maximum = UINT16_MAX},
    {"subsystem_vendor_id", read_number, "subsystem_vendor", .maximum = UINT16_MAX},
    {"subsystem_device_id", read_number, "subsystem_device", .maximum = UINT16_MAX},
    {"revision", read_number, "revision", .maximum = UINT8_MAX},
    {"class", read_number, "class", .maximum = 0xffffff},
    {"name", .read = read_name},
    {"numa_node", read_number, "numa_node", .maximum = INT32_MAX},
    {"kernel_driver", read_link_name, .file = "driver"},
    {"virtual_function", read_link_presence, .file = "physfn"},
    {"masked", read_masked, .file = "/proc/driver/nvidia/gpus"},
    {"render node", read_render_nodes, .file = "drm"},
    {"bar_size", read_bar_size, .file = "resource"},
    {"vbios", read_text, .file = "vbios_version"},
    {"unique_id", read_text, .file = "unique_id"},
    {"serial", read_serial, .file = "serial_number"},
    {"NVIDIA's information", .read = read_nvidia, .wakes_card = true},
    {"link_width", read_link_width, .wakes_card = true},
    {"error counts", read_error_counts, "ras", .wakes_card = true},
    {"temperature", read_temperature, "hwmon", .maximum = MAX_CELSIUS, .wakes_card = true},
};
const size_t card_source_count = COUNT_OF(card_sources);
