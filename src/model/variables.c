/* The environment variables that loaders and drivers read, and how much of each is recorded. */
#include <string.h>

#include "base/str.h"
#include "model/extension.h"
#include "model/privacy.h"
#include "os/system.h"
#include "os/text.h"

/* These are whole names and never prefixes, because CI jobs keep secrets in variables such as
 * OPENCL_DB_PWD. */
/* clang-format off */
static const char *const with_numbers[] = {
    /* Loaders */
    "OCL_ICD_ASSUME_ICD_EXTENSION", "OCL_ICD_DEBUG", "OCL_ICD_DEFAULT_PLATFORM",
    "OCL_ICD_DISABLE_DYNAMIC_LIBRARY_UNLOADING", "OCL_ICD_ENABLE_TRACE",
    "OCL_ICD_FORCE_LEGACY_TERMINATION", "OPENCL_VERSION",
    /* PoCL */
    "POCL_AFFINITY", "POCL_BUILDING", "POCL_CPU_LOCAL_MEM_SIZE", "POCL_CPU_MAX_CU_COUNT",
    "POCL_CPU_MIN_CU_COUNT", "POCL_CPU_VENDOR_ID_OVERRIDE", "POCL_DEBUG_LLVM_PASSES",
    "POCL_DISCOVERY", "POCL_DRIVER_VERSION_OVERRIDE", "POCL_ENABLE_UNINIT",
    "POCL_FORCE_PARALLEL_OUTER_LOOP", "POCL_FULL_REPLICATION_THRESHOLD", "POCL_IGNORE_CL_STD",
    "POCL_KERNEL_CACHE", "POCL_LEAVE_KERNEL_COMPILER_TEMP_FILES", "POCL_MAX_COMPUTE_UNITS",
    "POCL_MAX_PTHREAD_COUNT", "POCL_MAX_WORK_GROUP_SIZE", "POCL_MEMORY_LIMIT",
    "POCL_OFFLINE_COMPILE", "POCL_PTHREAD_MIN_THREADS", "POCL_SIGFPE_HANDLER",
    "POCL_SIGUSR2_HANDLER", "POCL_STARTUP_DELAY", "POCL_VECTORIZER_REMARKS",
    "POCL_WILOOPS_MAX_UNROLL_COUNT", "POCL_WORK_GROUP_SPECIALIZATION",
    /* Mesa */
    "LP_CL", "RUSTICL_CL_VERSION", "RUSTICL_MAX_WORK_GROUPS",
    /* Intel's CPU runtime */
    "CL_CONFIG_CPU_ENABLE_NATIVE_SUBGROUPS", "CL_CONFIG_CPU_EXPENSIVE_MEM_OPT",
    "CL_CONFIG_CPU_EXPERIMENTAL_FP16", "CL_CONFIG_CPU_FORCE_GLOBAL_MEM_SIZE",
    "CL_CONFIG_CPU_FORCE_LOCAL_MEM_SIZE", "CL_CONFIG_CPU_FORCE_MAX_MEM_ALLOC_SIZE",
    "CL_CONFIG_CPU_FORCE_PRIVATE_MEM_SIZE", "CL_CONFIG_CPU_FORCE_WORK_GROUP_SIZE",
    "CL_CONFIG_CPU_RT_LOOP_UNROLL_FACTOR", "CL_CONFIG_CPU_VECTORIZER_MODE",
    "CL_CONFIG_USE_VECTORIZER",
    /* Oclgrind */
    "OCLGRIND_CHECK_API", "OCLGRIND_COMPUTE_UNITS", "OCLGRIND_CONSTANT_MEM_SIZE",
    "OCLGRIND_GLOBAL_MEM_SIZE", "OCLGRIND_LOCAL_MEM_SIZE", "OCLGRIND_MAX_WGSIZE",
    "OCLGRIND_NUM_THREADS",
    /* AMD and NVIDIA */
    "GPU_MAX_ALLOC_PERCENT", "GPU_SINGLE_ALLOC_PERCENT", "GPU_MAX_HEAP_SIZE",
    "HSA_OVERRIDE_GFX_VERSION", "GPU_MAX_WORKGROUP_SIZE", "GPU_ENABLE_COOP_GROUPS",
    "GPU_ENABLE_HW_DEBUG", "GPU_ENABLE_HW_P2P", "GPU_ENABLE_LARGE_ALLOCATION", "GPU_ENABLE_LC",
    "GPU_ENABLE_PAL", "GPU_ENABLE_WAVE32_MODE", "GPU_ENABLE_WGP_MODE", "MEMOBJ_BASE_ADDR_ALIGN",
    "AMD_GPU_FORCE_SINGLE_FP_DENORM", "ROC_ENABLE_PRE_VEGA",
    /* Intel's GPU runtime, whose debug keys may also have NEO_ in front */
    "ZE_AFFINITY_MASK", "ZEX_NUMBER_OF_CCS", "NEOReadDebugKeys", "OverrideDefaultFP64Settings",
    "OverrideGpuAddressSpace", "IGC_EnableDPEmulation", "EnableLEO", "NEO_CACHE_MAX_SIZE",
    "NEO_CACHE_PERSISTENT", "NEO_CAL_ENABLED", "NEO_FP64_EMULATION",
    "NEO_LOCAL_MEMORY_ALLOCATION_MODE", "NEO_NEOReadDebugKeys", "NEO_OverrideDefaultFP64Settings",
    "NEO_OverrideGpuAddressSpace", "NEO_EnableLEO", "NEO_CreateMultipleRootDevices",
    "NEO_CreateMultipleSubDevices", "NEO_EnableImplicitScaling", "NEO_ForceOCLVersion",
    /* clvk */
    "CLVK_ENABLE_SPIRV_IL", "CLVK_FORCE_SUBGROUP_SIZE", "CLVK_LOG", "CLVK_MAX_COMPUTE_UNITS",
    "CLVK_MAX_MEM_ALLOC_SIZE_MB", "CLVK_OPENCL_VERSION", "CLVK_PHYSICAL_ADDRESSING",
    "CLVK_PERCENTAGE_OF_AVAILABLE_MEMORY_REPORTED", "CLVK_PREFERRED_SUBGROUP_SIZE",
    "CLVK_SPIRV_VALIDATION", "CLVK_VALIDATION_LAYERS",
    NULL,
};

static const char *const with_names[] = {
    "OCL_ICD_PLATFORM_SORT", "POCL_BINARY_SPECIALIZE_WG", "POCL_CUDA_GPU_ARCH", "POCL_DEBUG",
    "POCL_DEVICES", "POCL_KERNELLIB_NAME", "POCL_LLVM_CPU_NAME", "POCL_TRACING",
    "POCL_TRACING_FILTER", "POCL_WORK_GROUP_METHOD", "RUSTICL_DEBUG", "RUSTICL_DEVICE_TYPE",
    "RUSTICL_ENABLE", "RUSTICL_FEATURES", "CL_CONFIG_CPU_TARGET_ARCH", "CL_CONFIG_DEVICES",
    "GPU_DEVICE_ORDINAL", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER",
    "CUDA_VISIBLE_DEVICES", "NVIDIA_DRIVER_CAPABILITIES", "NVIDIA_VISIBLE_DEVICES",
    "ZE_FLAT_DEVICE_HIERARCHY", "NEO_FilterBdfPath", "NEO_FilterDeviceId", "NEO_ForceDeviceId",
    "CLVK_CLSPV_NATIVE_BUILTINS", "CLVK_DEVICE_EXTENSIONS", "CLVK_DEVICE_EXTENSIONS_MASKED",
    "CLVK_SPIRV_ARCH",
    NULL,
};

static const char *const with_paths[] = {
    "OCL_ICD_FILENAMES", "OCL_ICD_VENDORS", "OPENCL_LAYERS", "OPENCL_LAYER_PATH",
    "OPENCL_VENDOR_PATH", "POCL_CACHE_DIR", "POCL_TRACING_OPT", "OCLGRIND_PCH_DIR",
    "OCLGRIND_PLUGINS", "NEO_CACHE_DIR", "CLVK_CACHE_DIR", "CLVK_CLSPV_PATH", "CLVK_CONFIG_FILE",
    NULL,
};

static const char *const with_text[] = {
    "POCL_EXTRA_BUILD_FLAGS", "OCLGRIND_BUILD_OPTIONS", "CLVK_CLSPV_OPTIONS",
    NULL,
};
/* clang-format on */

/* PoCL reads such a variable for each device, as in POCL_REMOTE0_PARAMETERS. */
static bool is_pocl_parameters(const char *name)
{
    bool ignores_case = os_family.variables_ignore_case;
    if (!(ignores_case ? pattern_matches_nocase : pattern_matches)("POCL_*_PARAMETERS", name))
        return false;
    char first = name[strlen("POCL_")], last = strrchr(name, '_')[-1];
    return is_letter(first) && (ignores_case || first != to_lower(first)) && is_digit(last);
}

VariableKind variable_kind(const char *name)
{
    static const char *const *const by_kind[] = {[VARIABLE_NUMBERS] = with_numbers,
                                                 [VARIABLE_NAMES] = with_names,
                                                 [VARIABLE_PATHS] = with_paths,
                                                 [VARIABLE_TEXT] = with_text};
    for (VariableKind kind = VARIABLE_NUMBERS; kind < COUNT_OF(by_kind); kind++)
        for (const char *const *known = by_kind[kind]; *known; known++)
            if ((os_family.variables_ignore_case ? str_equal_nocase : str_equal)(*known, name))
                return kind;
    return is_pocl_parameters(name) ? VARIABLE_TEXT : VARIABLE_UNKNOWN;
}

/* As in "-1", "0x10de", "10.3.0", "16GB" or "true". */
static bool is_number(const char *word)
{
    static const char *const switches[] = {"true", "false", "on", "off", "yes", "no", "y", "n"};
    static const char *const units[] = {"", "B", "K", "M", "G", "KB", "MB", "GB"};
    const char *rest = word + (*word == '-');
    uint64_t number;
    do {
        if (!scan_uint(&rest, &number))
            return str_index(word, switches, COUNT_OF(switches)) >= 0;
    } while (scan_literal(&rest, "."));
    return str_index(rest, units, COUNT_OF(units)) >= 0;
}

/* As in "llvmpipe", "sm_90", "PCI_BUS_ID" or a UUID. Secrets are longer, or have mixed case. */
static bool is_name(const char *word)
{
    enum { MAX_NAME_LENGTH = 24 };
    const char *id = word;
    if (scan_literal(&id, "GPU-") || scan_literal(&id, "MIG-"))
        return !id[strspn(id, DIGITS "abcdefABCDEF-")];
    size_t length = strlen(word);
    bool has_one_case = strspn(word, "abcdefghijklmnopqrstuvwxyz" DIGITS "_.-") == length ||
                        strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS "_.-") == length;
    /* Slurm sets this for a job without a GPU. */
    return str_equal(word, "NoDevFiles") ||
           (has_one_case && (length <= MAX_NAME_LENGTH || is_extension_name(word)));
}

static bool is_harmless(Arena *arena, VariableKind kind, const char *value)
{
    if (kind == VARIABLE_PATHS)
        return !strstr(value, "://");
    Strings words = str_split(arena, value, BLANKS ",:");
    FOR_EACH (const char *, word, words)
        if (kind == VARIABLE_TEXT ||
            !(is_number(*word) || (kind == VARIABLE_NAMES && is_name(*word))))
            return false;
    return true;
}

const char *variable_recorded(Arena *arena, VariableKind kind, const char *value)
{
    return is_harmless(arena, kind, value) ? value : digest_of(arena, value);
}
