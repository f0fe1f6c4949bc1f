/* The dialect of AMD's program, which is also called clinfo. Each label ends with a colon. */
#include "base/str.h"
#include "input/clinfo/internal.h"

#define WIDTHS(type)                                                                               \
    DEVICE("Preferred vector width " #type, preferred_vector_width_##type),                        \
        DEVICE("Native vector width " #type, native_vector_width_##type)

static const Label labels[] = {
    {"Number of platforms", FORM_PLATFORM_COUNT, .is_distinctive = true},
    {"Platform Name", FORM_VALUE, {PLATFORM_name}, .is_distinctive = true},
    {"Device Type", FORM_VALUE, {DEVICE_type}, .opens_device = true},
    {"Max compute units", FORM_VALUE, {DEVICE_max_compute_units}, .is_distinctive = true},
    {"Max memory allocation", FORM_VALUE, {DEVICE_max_mem_alloc_size}, .is_distinctive = true},
    {"Max work items dimensions",
     FORM_VALUE,
     {DEVICE_max_work_item_dimensions},
     .is_distinctive = true},
    ROW("Number of devices", DEVICE_COUNT, 0),
    PLATFORM("Platform Profile", profile),
    PLATFORM("Platform Version", version),
    PLATFORM("Platform Vendor", vendor),
    PLATFORM("Platform Extensions", extensions),

    DEVICE("Vendor ID", vendor_id),
    DEVICE("Board name", board_name_amd),
    DEVICE("Device Topology", topology_amd),
    ROW("Max work items[0]", ELEMENT, DEVICE_max_work_item_sizes),
    ROW("Max work items[1]", ELEMENT, DEVICE_max_work_item_sizes),
    ROW("Max work items[2]", ELEMENT, DEVICE_max_work_item_sizes),
    DEVICE("Max work group size", max_work_group_size),
    WIDTHS(char),
    WIDTHS(short),
    WIDTHS(int),
    WIDTHS(long),
    WIDTHS(float),
    WIDTHS(double),
    DEVICE("Max clock frequency", max_clock_frequency),
    DEVICE("Address bits", address_bits),

    DEVICE("Image support", image_support),
    DEVICE("Max number of images read arguments", max_read_image_args),
    DEVICE("Max number of images write arguments", max_write_image_args),
    DEVICE("Max image 2D width", image2d_max_width),
    DEVICE("Max image 2D height", image2d_max_height),
    DEVICE("Max image 3D width", image3d_max_width),
    DEVICE("Max image 3D height", image3d_max_height),
    DEVICE("Max image 3D depth", image3d_max_depth),
    DEVICE("Max samplers within kernel", max_samplers),

    DEVICE("Max size of kernel argument", max_parameter_size),
    DEVICE("Alignment (bits) of base address", mem_base_addr_align),
    DEVICE("Minimum alignment (bytes) for any datatype", min_data_type_align_size),
    CHECKLIST("Single precision floating point capability", single_fp_config),
    DEVICE("Cache type", global_mem_cache_type),
    DEVICE("Cache line size", global_mem_cacheline_size),
    DEVICE("Cache size", global_mem_cache_size),
    DEVICE("Global memory size", global_mem_size),
    DEVICE("Constant buffer size", max_constant_buffer_size),
    DEVICE("Max number of constant args", max_constant_args),
    DEVICE("Local memory type", local_mem_type),
    DEVICE("Local memory size", local_mem_size),

    DEVICE("Max pipe arguments", max_pipe_args),
    DEVICE("Max pipe active reservations", pipe_max_active_reservations),
    DEVICE("Max pipe packet size", pipe_max_packet_size),
    DEVICE("Max global variable size", max_global_variable_size),
    DEVICE("Max global variable preferred total size", global_variable_preferred_total_size),
    DEVICE("Max read/write image args", max_read_write_image_args),
    DEVICE("Max on device events", max_on_device_events),
    DEVICE("Queue on device max size", queue_on_device_max_size),
    DEVICE("Max on device queues", max_on_device_queues),
    DEVICE("Queue on device preferred size", queue_on_device_preferred_size),
    CHECKLIST("SVM capabilities", svm_capabilities),
    DEVICE("Preferred platform atomic alignment", preferred_platform_atomic_alignment),
    DEVICE("Preferred global atomic alignment", preferred_global_atomic_alignment),
    DEVICE("Preferred local atomic alignment", preferred_local_atomic_alignment),

    ROW("Kernel Preferred work group size multiple", VALUE,
        DEEP_kernel_preferred_work_group_size_multiple),
    DEVICE("Error correction support", error_correction_support),
    DEVICE("Unified memory for Host and Device", host_unified_memory),
    DEVICE("Profiling timer resolution", profiling_timer_resolution),
    DEVICE("Device endianess", endian_little),
    DEVICE("Available", available),
    DEVICE("Compiler available", compiler_available),
    CHECKLIST("Execution capabilities", execution_capabilities),
    CHECKLIST("Queue properties", queue_on_host_properties),
    CHECKLIST("Queue on Host properties", queue_on_host_properties),
    CHECKLIST("Queue on Device properties", queue_on_device_properties),
    ROW("Platform ID", IGNORED, 0),
    DEVICE("Name", name),
    DEVICE("Vendor", vendor),
    DEVICE("Device OpenCL C version", opencl_c_version),
    DEVICE("Driver version", driver_version),
    DEVICE("Profile", profile),
    DEVICE("Version", version),
    DEVICE("Extensions", extensions),
    {0},
};

/* Parses "ERROR: clBuildProgram(-11)". */
static bool parse_failed_call(Arena *arena, const char *text, FailedCall *call)
{
    text = str_skip_blanks(text);
    if (!scan_literal(&text, "ERROR: ") || !str_starts(text, "cl"))
        return false;
    const char *rest = str_find_or_end(text, '(');
    call->function = arena_substring(arena, text, (size_t)(rest - text));
    return str_is_word(call->function) && scan_literal(&rest, "(") &&
           scan_error_code(&rest, &call->code) && *rest == ')';
}

static bool recognise(Arena *arena, const char *line, Field *field)
{
    FailedCall call;
    if (parse_failed_call(arena, line, &call)) {
        Label label = {.form = FORM_FAILED_CALL,
                       .is_distinctive = str_equal(call.function, "clGetPlatformIDs")};
        *field = (Field){.label = label, .value = "", .call = call};
        return true;
    }
    if (!labels_match(arena, labels, ':', line, field))
        return false;
    /* rocminfo, often pasted next to it, also prints "Device Type:", but with a bare "GPU". */
    return !field->label.opens_device || !*field->value || str_starts(field->value, "CL_");
}

const Dialect amd_dialect = {SOURCE_AMD_CLINFO, recognise};
