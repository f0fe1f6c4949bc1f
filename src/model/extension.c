/* What is known about extensions and OpenCL C features from their names. */
#include <string.h>

#include "base/str.h"
#include "model/extension.h"
#include "os/text.h"

const char *const well_known_names[] = {
#include "model/table/extensions.def"
    NULL,
};

bool extension_is_provisional(const char *name)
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
        if (pattern_matches(patterns[i], name))
            return true;
    return false;
}

bool extension_is_experimental(const Answers *answers, const char *name)
{
    /* A revision below 1.0 is provisional, with two exceptions: drivers give 0.0.0 when they do not
     * track revisions, and some never raised that of a Khronos extension that is now final. */
    const Value *revisions = answers_value(answers, DEVICE_extensions_with_version);
    const Item *revision = revisions ? value_find_name(revisions, name) : NULL;
    return extension_is_provisional(name) ||
           (revision && revision->number > 0 && revision->number < VERSION_OF(1, 0, 0) &&
            !str_starts(name, "cl_khr_"));
}

const char *extension_promotion(const char *name)
{
    static const struct {
        const char *pattern, *promotion;
    } promotions[] = {
        {"cl_khr_byte_addressable_store", "OpenCL 1.1"},
        {"cl_khr_*al_int32_*_atomics", "OpenCL 1.1"},
        {"cl_khr_fp64", "OpenCL 1.2, as an optional feature"},
        {"cl_khr_create_command_queue", "OpenCL 2.0"},
        {"cl_khr_3d_image_writes", "OpenCL 2.0; optional from 3.0"},
        {"cl_khr_depth_images", "OpenCL 2.0; optional from 3.0"},
        {"cl_khr_image2d_from_buffer", "OpenCL 2.0; optional from 3.0"},
        {"cl_khr_il_program", "OpenCL 2.1; optional from 3.0"},
        {"cl_khr_subgroups", "OpenCL 2.1; optional from 3.0"},
        {"cl_khr_extended_versioning", "OpenCL 3.0"},
        {"cl_khr_device_uuid", "OpenCL 3.1"},
        {"cl_khr_extended_bit_ops", "OpenCL 3.1"},
        {"cl_khr_integer_dot_product", "OpenCL 3.1"},
        {"cl_khr_spirv_queries", "OpenCL 3.1"},
        {"cl_khr_subgroup_extended_types", "OpenCL 3.1"},
        {"cl_khr_subgroup_rotate", "OpenCL 3.1"},
        {"cl_khr_subgroup_shuffle*", "OpenCL 3.1"},
        {"cl_khr_suggested_local_work_size", "OpenCL 3.1"},
    };
    for (size_t i = 0; i < COUNT_OF(promotions); i++)
        if (pattern_matches(promotions[i].pattern, name))
            return promotions[i].promotion;
    return NULL;
}

const char *extension_replacement(Arena *arena, const char *name)
{
    if (str_equal(name, "cl_khr_select_fprounding_mode"))
        return "OpenCL 1.1";
    if (str_equal(name, "cl_khr_spir"))
        return "cl_khr_il_program";
    return str_ends(name, "_preview")
               ? arena_substring(arena, name, strlen(name) - strlen("_preview"))
               : NULL;
}

const char *extension_successor(Arena *arena, const Value *extensions, const char *name)
{
    const char *successor = extension_replacement(arena, name);
    /* A replacement that is not an extension is OpenCL 1.1, which all current drivers have. */
    return successor && (!is_extension_name(successor) || value_find_name(extensions, successor))
               ? successor
               : NULL;
}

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

const char *extension_cause(const char *name, size_t index)
{
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (pattern_matches(causes[i].pattern, name) && index-- == 0)
            return causes[i].cause;
    return NULL;
}

bool extension_is_cause(const char *cause)
{
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (str_equal(causes[i].cause, cause))
            return true;
    return false;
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

const char *nearest_name(Arena *arena, const char *typed)
{
    const char *as_extension = arena_printf(arena, "cl_khr_%s", typed);
    for (const char *const *known = well_known_names; *known; known++)
        if (str_equal_nocase(*known, as_extension))
            return *known;
    return property_nearest_name(arena, typed);
}
