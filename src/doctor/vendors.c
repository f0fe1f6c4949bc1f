/* The vendors' OpenCL drivers: what each needs, and how to recognise it in a report. */
#include <string.h>

#include "base/str.h"
#include "doctor/internal.h"
#include "model/display.h"
#include "os/text.h"

#define RUSTICL                                                                                    \
    .name = "rusticl", .library = "libRusticlOpenCL*", .icd_file = "rusticl*", .platform = "rusticl"

/* A vendor's own driver comes before Mesa's, because the first installed one is chosen. */
static const Runtime runtimes[] = {
    {"NVIDIA's OpenCL driver", "libnvidia-opencl*", "nvidia*", "NVIDIA*", .vendor = VENDOR_NVIDIA,
     .modules = {"nvidia"}, .variables = {"CUDA_VISIBLE_DEVICES"}, .shared_nodes = "/dev/nvidia*",
     .package = "nvidia-opencl-icd", .empty_variable_hides = true, .is_tied_to_module = true},
    {"AMD's OpenCL driver", "libamdocl*64*", "amdocl*64*", "AMD Accelerated*", .vendor = VENDOR_AMD,
     .modules = {"amdgpu"},
     .variables = {"ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "HIP_VISIBLE_DEVICES"},
     .shared_nodes = "/dev/kfd", .package = "rocm-opencl-icd", .empty_variable_hides = true},
    {"Intel's OpenCL driver for GPUs", "libigdrcl*", "intel.icd", "Intel(R) OpenCL*Graphics",
     .vendor = VENDOR_INTEL, .modules = {"i915", "xe"}, .variables = {"ZE_AFFINITY_MASK"},
     .package = "intel-opencl-icd"},
    {RUSTICL, .vendor = VENDOR_AMD, .modules = {"amdgpu"}, .gallium_driver = "radeonsi"},
    {RUSTICL, .vendor = VENDOR_INTEL, .modules = {"i915", "xe"}, .gallium_driver = "iris"},
    {RUSTICL, .vendor = VENDOR_NVIDIA, .modules = {"nouveau"}, .gallium_driver = "nouveau"},
    {"Clover", "libMesaOpenCL*", "mesa.icd", "Clover", .vendor = VENDOR_AMD,
     .modules = {"amdgpu", "radeon"}},
};

#define FOR_EACH_RUNTIME(runtime)                                                                  \
    for (const Runtime *runtime = runtimes; runtime < runtimes + COUNT_OF(runtimes); runtime++)

static bool file_name_matches(const char *pattern, const char *path)
{
    return path && pattern_matches(pattern, str_basename(path));
}

static bool has_platform(const Runtime *runtime, const Platform *platform)
{
    return pattern_matches(runtime->platform, platform_name(platform)) ||
           file_name_matches(runtime->library, platform->driver);
}

static bool has_driver(const Installation *installation, const Driver *driver)
{
    const Runtime *runtime = installation->runtime;
    return file_name_matches(runtime->library, driver->library) ||
           file_name_matches(runtime->library, driver->path) ||
           file_name_matches(runtime->icd_file, driver->origin) ||
           (installation->platform && str_equal(installation->platform->driver, driver->library));
}

/* A driver that lists devices is identified by its platform and not by its file name, because
 * Intel's CPU runtime has also used the name intel.icd. */
static bool lists_devices(const Report *report, const Driver *driver)
{
    FOR_EACH (const Platform, platform, report->platforms)
        if (platform->devices.count && str_equal(platform->driver, driver->library))
            return true;
    return false;
}

static Installation find_installation(const Report *report, const Runtime *runtime)
{
    Installation found = {.runtime = runtime};
    FOR_EACH (const Platform, platform, report->platforms) {
        if (!has_platform(runtime, platform))
            continue;
        if (!found.platform || platform->devices.count)
            found.platform = platform;
        for (size_t i = 0; !found.has_devices && i < platform->devices.count; i++)
            found.has_devices = device_card_vendor(&platform->devices.items[i]) == runtime->vendor;
    }
    FOR_EACH (const Driver, driver, report->drivers)
        if (has_driver(&found, driver) && (found.platform || !lists_devices(report, driver)) &&
            (!found.driver || driver->status < found.driver->status))
            found.driver = driver;
    FOR_EACH_CHILD (library, node_get(report->host, "libraries"))
        if (file_name_matches(runtime->library, library->key) && !found.driver && !found.platform)
            found.unregistered = library;
    return found;
}

bool installation_exists(const Installation *installation)
{
    return installation->driver || installation->platform || installation->unregistered;
}

bool driver_has_runtime(const Driver *driver)
{
    FOR_EACH_RUNTIME (runtime)
        if (has_driver(&(Installation){.runtime = runtime}, driver))
            return true;
    return false;
}

bool runtime_supports_module(const Runtime *runtime, const char *module)
{
    for (size_t i = 0; module && i < MAX_RUNTIME_NAMES; i++)
        if (str_equal(runtime->modules[i], module))
            return true;
    return false;
}

/* A vendor's own driver counts even if the card is bound to the wrong kernel module. */
static bool row_supports_card(const Runtime *runtime, const Card *card)
{
    return runtime->vendor == card_vendor(card) && !card_is_not_gpu(card) &&
           (runtime->package ||
            runtime_supports_module(runtime, answers_text(&card->answers, CARD_kernel_driver)));
}

bool runtime_supports_card(const Runtime *runtime, const Card *card)
{
    FOR_EACH_RUNTIME (row)
        if (str_equal(row->name, runtime->name) && row_supports_card(row, card))
            return true;
    return false;
}

Installation installation_for_card(const Report *report, const Card *card)
{
    Installation usual = {0};
    FOR_EACH_RUNTIME (runtime) {
        if (!row_supports_card(runtime, card))
            continue;
        Installation found = find_installation(report, runtime);
        if (installation_exists(&found))
            return found;
        if (runtime->package)
            usual = found;
    }
    return usual;
}

Installation installation_for_platform(const Report *report, const Platform *platform,
                                       uint64_t vendor)
{
    const Runtime *first = NULL;
    FOR_EACH_RUNTIME (runtime)
        if (has_platform(runtime, platform) && (!first || runtime->vendor == vendor))
            first = runtime;
    return first ? find_installation(report, first) : (Installation){0};
}

Installations installations_without_devices(Arena *arena, const Report *report)
{
    Installations installations = {0};
    FOR_EACH_RUNTIME (runtime) {
        Installation found = find_installation(report, runtime);
        bool is_repeat = runtime > runtimes && str_equal(runtime[-1].name, runtime->name);
        if (!is_repeat && installation_exists(&found) &&
            !(found.platform && found.platform->devices.count))
            *VECTOR_PUSH(arena, installations) = found;
    }
    return installations;
}

enum { SMALL_BAR_BYTES = 256 << 20 };

/* A virtual machine hides the PCIe link, so Arc cards are also recognised by their device ids. */
static bool is_discrete_intel(const Card *card)
{
    uint64_t family = answers_number(&card->answers, CARD_device_id, 0) >> 8;
    bool is_arc = family == 0x56 || family == 0xe2;
    return card_vendor(card) == VENDOR_INTEL &&
           (is_arc || answers_value(&card->answers, CARD_link_width));
}

bool is_integrated_intel(const Card *card)
{
    return card_vendor(card) == VENDOR_INTEL && !is_discrete_intel(card);
}

static const char *find_small_bar_message(const Strings *messages, const Card *card)
{
    for (size_t i = 0; i < messages->count; i++) {
        const char *message = messages->items[i];
        if (search_nocase(message, "small BAR") && (!card || strstr(message, card_address(card))))
            return message;
    }
    return NULL;
}

const char *small_bar_evidence(Arena *arena, const Report *report, const Card *card)
{
    uint64_t size = card ? answers_number(&card->answers, CARD_bar_size, 0) : 0;
    if (size && size <= SMALL_BAR_BYTES && is_discrete_intel(card) &&
        !card_is_virtual_function(card))
        return arena_printf(arena, "its BAR is only %s", display_bytes(arena, size));
    const char *warning = find_small_bar_message(&report->messages, card);
    FOR_EACH (const Driver, driver, report->drivers)
        warning = warning ? warning : find_small_bar_message(&driver->messages, card);
    return warning ? arena_printf(arena, "a driver says \"%s\"", warning) : NULL;
}
