/* The vendors' OpenCL drivers: what each needs, and how to recognise it in a report. */
#include <string.h>

#include "base/str.h"
#include "doctor/internal.h"
#include "os/text.h"

#define MESA .package = PACKAGE_MESA, .other_variables = "RUSTICL_*"
#define RUSTICL "rusticl", "libRusticlOpenCL*", "rusticl*", "rusticl"

/* A vendor's own driver comes before Mesa's, because the first installed one is chosen. */
/* clang-format off */
static const Runtime runtimes[] = {
    {"NVIDIA's OpenCL driver", "libnvidia-opencl*", "nvidia*", "NVIDIA*", VENDOR_NVIDIA,
     .modules = {"nvidia"}, .shared_nodes = "/dev/nvidia*", .package = PACKAGE_NVIDIA,
     .variables = {"CUDA_VISIBLE_DEVICES"}, .other_variables = "CUDA_*",
     .optional_libraries = "libcudadebugger* libnvcuextend*",
     .empty_variable_hides = true, .is_tied_to_module = true, .is_in_wsl = true,
     .last_resort = "If it stopped after a suspend, end the programs that use the card, and reload "
                    "nvidia_uvm: rmmod nvidia_uvm && modprobe nvidia_uvm."},
    {"AMD's OpenCL driver", "libamdocl*64*", "amdocl*64*", "AMD Accelerated*", VENDOR_AMD,
     .modules = {"amdgpu"}, .shared_nodes = "/dev/kfd", .package = PACKAGE_ROCM,
     .variables = {"ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"}, .empty_variable_hides = true,
     .other_variables = "HSA_* HIP_* ROC_* GPU_*", .is_in_wsl = true,
     .optional_libraries = "libhsa-amd-aqlprofile* libhsa-ext-* librocprofiler* libroctracer* "
                           "libhsa-runtime-tools* libatiadl* libamdocl12cl* librocdxg*",
     .log_settings = "AMD_LOG_LEVEL=1 HSAKMT_DEBUG_LEVEL=3"},
    {"Intel's OpenCL driver for GPUs", "libigdrcl*", "intel.icd", "Intel(R) OpenCL*Graphics",
     VENDOR_INTEL, .modules = {"i915", "xe"}, .package = PACKAGE_INTEL,
     .variables = {"ZE_AFFINITY_MASK"}, .other_variables = "ZE* NEO* Override*", .is_in_wsl = true,
     .optional_libraries = "libigdml* libigdmd* libigfxdbg* libigsc* libze_* libva*",
     .log_settings = "NEOReadDebugKeys=1 PrintDebugMessages=1"},
    {"Arm's driver for Mali", "lib?ali*", "mali*", "ARM Platform", VENDOR_ARM,
     .modules = {"mali"}, .shared_nodes = "/dev/mali*", .has_own_ids = true},
    {"Qualcomm's driver for Adreno", "lib*adreno*", "adreno*", "QUALCOMM*", VENDOR_QUALCOMM,
     .modules = {"kgsl"}, .shared_nodes = "/dev/kgsl*", .has_own_ids = true},
    {"Vivante's driver", "libVivante*", "?ivante*", "Vivante*", VENDOR_VIVANTE,
     .modules = {"galcore"}, .shared_nodes = "/dev/galcore", .has_own_ids = true},
    {"Xilinx's runtime XRT", "libxilinxopencl*", "xilinx*", "Xilinx", VENDOR_XILINX,
     .modules = {"xocl", "xclmgmt"}, .has_own_ids = true},
    {"Intel's runtime for FPGAs", "libalteracl*", "Altera*", "*FPGA SDK*", VENDOR_ALTERA,
     .has_own_ids = true},
    {RUSTICL, VENDOR_AMD, MESA, .modules = {"amdgpu", "radeon"}, .gallium = "radeonsi"},
    {RUSTICL, VENDOR_INTEL, MESA, .modules = {"i915", "xe"}, .gallium = "iris"},
    {RUSTICL, VENDOR_NVIDIA, MESA, .modules = {"nouveau"}, .gallium = "nouveau"},
    {RUSTICL, VENDOR_ARM, MESA, .modules = {"panfrost", "panthor"}, .gallium = "panfrost"},
    {RUSTICL, VENDOR_QUALCOMM, MESA, .modules = {"adreno", "msm"}, .gallium = "freedreno"},
    {"Clover", "libMesaOpenCL*", "mesa.icd", "Clover", VENDOR_AMD, .package = PACKAGE_MESA,
     .modules = {"amdgpu", "radeon"}},
    {"PoCL", "libpocl*", "pocl*", "Portable Computing Language", NO_CARD_VENDOR,
     .package = PACKAGE_POCL, .other_variables = "POCL_*", .log_settings = "POCL_DEBUG=err,warn",
     .optional_libraries = "libcuda* libze_* libpocl-devices-* libhwloc* libnvidia-ml*",
     .last_resort = "See that POCL_DEVICES is right, and that PoCL can write to its cache folder "
                    "(POCL_CACHE_DIR)."},
    {"Intel's OpenCL driver for processors", "libintelocl*", "intel64.icd", "Intel(R) CPU Runtime*",
     NO_CARD_VENDOR, .other_variables = "CL_CONFIG_*"},
};
/* clang-format on */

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
            found.has_devices = runtime->has_own_ids || runtime_is_for_processor(runtime) ||
                                device_card_vendor(&platform->devices.items[i]) == runtime->vendor;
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

/* The name of NVIDIA's real file would change with the next release of the module. */
const char *installation_library(const Installation *installation)
{
    const Node *library = installation->unregistered;
    if (library)
        return installation->runtime->is_tied_to_module ? library->key : library->text;
    return installation->driver ? installation->driver->library : NULL;
}

Installation installation_for_driver(const Driver *driver)
{
    FOR_EACH_RUNTIME (runtime)
        if (has_driver(&(Installation){.runtime = runtime}, driver))
            return (Installation){runtime, .driver = driver};
    return (Installation){.driver = driver};
}

bool runtime_is_mesa(const Runtime *runtime)
{
    return runtime->package == PACKAGE_MESA;
}

bool runtime_is_for_processor(const Runtime *runtime)
{
    return runtime && runtime->vendor == NO_CARD_VENDOR;
}

static bool runtime_supports_module(const Runtime *runtime, const char *module)
{
    for (size_t i = 0; module && i < MAX_RUNTIME_NAMES; i++)
        if (str_equal(runtime->modules[i], module))
            return true;
    return false;
}

/* A vendor's own driver counts even if the card is bound to the wrong kernel module. Under WSL, the
 * GPU may be that of any of the three vendors. */
static bool row_supports_card(const Runtime *runtime, const Card *card)
{
    bool is_mesa_only = card_generation(card)->support == SUPPORT_MESA_ONLY;
    if (card_is_of_wsl(card))
        return runtime->is_in_wsl;
    if (runtime_is_for_processor(runtime) || runtime->vendor != card_vendor(card) ||
        card_is_not_gpu(card))
        return false;
    if (!runtime_is_mesa(runtime))
        return !is_mesa_only;
    return is_mesa_only ||
           runtime_supports_module(runtime, answers_text(&card->answers, CARD_kernel_driver));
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
        /* On a chip, the kernel decides between the vendor's driver and Mesa. */
        bool fits_kernel = usual.runtime && usual.runtime->has_own_ids && runtime_is_mesa(runtime);
        if (!usual.runtime || fits_kernel)
            usual = found;
    }
    return usual;
}

Installation installation_of_vendor(const Report *report, const Card *card)
{
    FOR_EACH_RUNTIME (runtime)
        if (!runtime_is_mesa(runtime) && row_supports_card(runtime, card))
            return find_installation(report, runtime);
    return (Installation){0};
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

const char *host_fact(const DoctorInput *input, const char *map, const char *name)
{
    return node_string(node_get(node_get(input->report->host, map), name));
}

const char *bound_module(const DoctorInput *input)
{
    return input->card ? answers_text(&input->card->answers, CARD_kernel_driver) : NULL;
}

const char *needed_module(const DoctorInput *input)
{
    const Runtime *runtime = input->installation.runtime;
    const char *bound = bound_module(input);
    if (!runtime || !input->card)
        return NULL;
    if (runtime_supports_module(runtime, bound) || card_is_of_wsl(input->card))
        return bound;
    return str_or(card_generation(input->card)->module, runtime->modules[0]);
}

const char *gallium_driver(const DoctorInput *input)
{
    const Runtime *runtime = input->installation.runtime;
    return runtime && runtime->gallium
               ? str_or(card_generation(input->card)->gallium, runtime->gallium)
               : NULL;
}

Installation installation_instead(const DoctorInput *input)
{
    if (card_generation(input->card)->support == SUPPORT_ENDED && !gallium_driver(input))
        FOR_EACH_RUNTIME (runtime)
            if (runtime->gallium && row_supports_card(runtime, input->card))
                return find_installation(input->report, runtime);
    return (Installation){0};
}
