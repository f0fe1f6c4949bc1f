#include "model/extension.h"

#include <string.h>

#include "base/str.h"
#include "model/version.h"
#include "os/search.h"

const char *const well_known_names[] = {
#include "model/table/extensions.def"
    NULL,
};

bool extension_is_experimental(const Answers *answers, const char *name)
{
    static const char *const patterns[] = {
        "cl_exp_*",
        "cl_khr_command_buffer*",
        "cl_khr_external_memory_android_hardware_buffer",
        "cl_khr_external_semaphore_dx_fence",
        "cl_khr_external_semaphore_win32",
        "cl_*_unified_svm*",
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (pattern_fits(patterns[i], name))
            return true;
    /* A revision below 1.0 is a draft. Drivers give 0.0.0 when they do not track revisions, and
     * some never raised the number of a Khronos extension that has since become final. */
    const Value *revisions = answers_value(answers, DEVICE_extensions_with_version);
    const Item *revision = revisions ? value_find_name(revisions, name) : NULL;
    return revision && revision->number > 0 && revision->number < VERSION_OF(1, 0, 0) &&
           !str_starts(name, "cl_khr_");
}

const char *extension_successor(Arena *arena, const Value *extensions, const char *name)
{
    /* OpenCL 1.1 made it obsolete, and every driver that can be compared has that. */
    if (str_equal(name, "cl_khr_select_fprounding_mode"))
        return "OpenCL 1.1";
    const char *successor = NULL;
    if (str_equal(name, "cl_khr_spir"))
        successor = "cl_khr_il_program";
    else if (str_ends(name, "_preview"))
        successor = arena_substring(arena, name, strlen(name) - strlen("_preview"));
    return successor && value_find_name(extensions, successor) ? successor : NULL;
}

const char *extension_cause(const char *name, size_t attempt)
{
    static const struct {
        const char *pattern, *cause;
    } causes[] = {
        {"*fp64*", "cl_khr_fp64"},
        {"*fp16*", "cl_khr_fp16"},
        {"__opencl_c_3d_image_writes", "cl_khr_3d_image_writes"},
        {"*image*", "image_support"},
        {"*_yuv", "image_support"},
        {"*mipmap*", "image_support"},
        {"cl_khr_gl_msaa_sharing", "image_support"},
        {"cl_intel_media_block_io", "image_support"},
        {"__opencl_c_ext_fp*_atomic_*", "cl_ext_float_atomics"},
        {"__opencl_c_pipes", "pipe_support"},
        {"__opencl_c_generic_address_space", "generic_address_space_support"},
        {"__opencl_c_work_group_collective_functions", "work_group_collective_functions_support"},
        {"__opencl_c_program_scope_global_variables", "max_global_variable_size"},
        {"__opencl_c_device_enqueue", "CL_DEVICE_QUEUE_SUPPORTED"},
        {"__opencl_c_subgroups", "cl_khr_subgroups"},
        {"__opencl_c_integer_dot_product_*", "cl_khr_integer_dot_product"},
        {"__opencl_c_kernel_clock_*", "cl_khr_kernel_clock"},
        {"cl_khr_command_buffer_*", "cl_khr_command_buffer"},
    };
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (pattern_fits(causes[i].pattern, name) && attempt-- == 0)
            return causes[i].cause;
    return NULL;
}

bool is_extension_name(const char *name)
{
    static const char *const property_prefixes[] = {"cl_device_", "cl_platform_", "cl_driver_"};
    for (size_t i = 0; i < COUNT_OF(property_prefixes); i++)
        if (str_starts_nocase(name, property_prefixes[i]))
            return false;
    return (str_starts_nocase(name, "cl_") || str_starts_nocase(name, "cles_")) &&
           str_is_word(name);
}

bool is_feature_name(const char *name)
{
    return str_starts(name, "__opencl_c_") && str_is_word(name);
}

bool extension_is_well_known(const char *name)
{
    for (const char *const *known = well_known_names; *known; known++)
        if (str_equal(name, *known))
            return true;
    return false;
}
