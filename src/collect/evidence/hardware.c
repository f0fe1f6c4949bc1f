/* Hardware other than the cards: GPUs that are not on the PCI bus, and NVSwitches. */
#include <string.h>

#include "base/str.h"
#include "collect/evidence/internal.h"
#include "model/device.h"
#include "os/file.h"
#include "os/text.h"

/* The GPUs are those on an Arm chip, and the one that WSL gets from Windows. */

#define PLATFORM_DEVICES "/sys/bus/platform/devices"

typedef struct {
    const char *name;
    const char *compatible; /* patterns for the device tree, which also has Mali displays */
    /* Of the vendor's own kernel driver: what shows it, also in a container, and its node. */
    const char *module, *sign, *node;
} GpuFamily;

static const GpuFamily families[] = {
    {"mali", "arm,mali-t* arm,mali-g* arm,mali-midgard arm,mali-bifrost arm,mali-valhall*", "mali",
     "/sys/class/misc/mali0", "/dev/mali0"},
    {"adreno", "qcom,adreno qcom,kgsl-3d0", "kgsl", "/sys/class/kgsl/kgsl-3d0", "/dev/kgsl-3d0"},
    {"vivante", "vivante,gc", "galcore", "/sys/module/galcore", "/dev/galcore"},
    {"wsl", "", "dxgkrnl", "/sys/class/misc/dxg", "/dev/dxg"},
};

/* The file has several names, each ended by a NUL. */
static bool is_compatible(const Text *names, const GpuFamily *family)
{
    for (size_t at = 0; at < names->length; at += strlen(names->data + at) + 1)
        if (any_pattern_matches(family->compatible, names->data + at))
            return true;
    return false;
}

/* Sets the folder of the first device of each family. */
static void find_platform_devices(Observer observer, const char *folders[COUNT_OF(families)])
{
    Arena *arena = observer.arena;
    Strings devices = {0};
    root_list(arena, observer.root, PLATFORM_DEVICES, &devices);
    FOR_EACH (const char *, device, devices) {
        const char *folder = arena_printf(arena, PLATFORM_DEVICES "/%s", *device);
        Text names = {0};
        if (root_read_bytes(arena, observer.root,
                            arena_printf(arena, "%s/of_node/compatible", folder),
                            MAX_SYSTEM_FILE_BYTES, &names))
            for (size_t i = 0; i < COUNT_OF(families); i++)
                if (!folders[i] && is_compatible(&names, &families[i]))
                    folders[i] = folder;
        text_free(&names);
    }
}

static void observe_node(Observer observer, const char *path)
{
    observe(observer, EVIDENCE_GPU_NODE, path,
            access_names[node_access(observer.arena, observer.root, path)]);
}

static void observe_gpu(Observer observer, const GpuFamily *family, const char *folder)
{
    Arena *arena = observer.arena;
    const char *sign = observer_has_file(observer, family->sign)   ? family->sign
                       : observer_has_file(observer, family->node) ? family->node
                                                                   : NULL;
    if (!folder && !sign)
        return;
    observer.subject = folder ? str_basename(folder) : family->node;
    observe(observer, EVIDENCE_GPU, str_or(folder, sign), family->name);
    const char *module =
        sign ? family->module : root_link_name(arena, observer.root, folder, "driver");
    if (module)
        observe(observer, EVIDENCE_GPU_MODULE, str_or(sign, folder), module);
    Strings nodes = {0};
    if (sign)
        observe_node(observer, family->node);
    else
        root_list(arena, observer.root, arena_printf(arena, "%s/drm", folder), &nodes);
    FOR_EACH (const char *, node, nodes)
        if (str_starts(*node, "renderD"))
            observe_node(observer, arena_printf(arena, "/dev/dri/%s", *node));
}

void other_gpus_record(Arena *arena, Report *report, const char *root)
{
    if (report_lists_gpu(report))
        return;
    Observer observer = {arena, root, &report->evidence, ""};
    const char *folders[COUNT_OF(families)] = {0};
    find_platform_devices(observer, folders);
    for (size_t i = 0; i < COUNT_OF(families); i++)
        observe_gpu(observer, &families[i], folders[i]);
}

/* NVIDIA's cards behind NVSwitches compute only while Fabric Manager runs. */

#define PID_FILE "/run/nvidia-fabricmanager/nv-fabricmanager.pid"

static bool has_nvswitch(Observer observer)
{
    Strings switches = {0};
    root_list(observer.arena, observer.root, "/proc/driver/nvidia-nvswitch/devices", &switches);
    if (switches.count > 0)
        return true;
    PciDevices devices = pci_list_devices(observer.arena, observer.root);
    FOR_EACH (const PciDevice, device, devices)
        if (pci_is_nvswitch(*device))
            return true;
    return false;
}

void fabric_observe(Observer observer, const MissingCard *card, Tristate *lacks_manager)
{
    if (!str_equal(card->bound_module, "nvidia"))
        return;
    if (*lacks_manager == ANSWER_UNKNOWN)
        *lacks_manager =
            to_tristate(!observer_has_file(observer, PID_FILE) &&
                        !observer_has_file(observer, "/var" PID_FILE) && has_nvswitch(observer));
    if (*lacks_manager == ANSWER_YES)
        observe(observer, EVIDENCE_NO_FABRIC_MANAGER, PID_FILE, "missing");
}
