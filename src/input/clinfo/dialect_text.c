/* What clinfo 2.x and 3.x print for people. Several labels are there twice, as their spelling
 * changed between releases. */
#include "base/str.h"
#include "input/clinfo/internal.h"

/* clang-format off */
#define ROW(text_, form_, ...) \
    {.text = (text_), .form = FORM_##form_, .ids = {__VA_ARGS__}, \
     .id_count = COUNT_OF(((PropertyId[]){__VA_ARGS__}))}
/* clang-format on */

#define PLATFORM(text, key) ROW(text, VALUE, PLATFORM_##key)
#define DEVICE(text, key) ROW(text, VALUE, DEVICE_##key)
#define CHECKLIST(text, key) ROW(text, CHECKLIST, DEVICE_##key)
#define WIDTHS(type)                                                                               \
    ROW(#type, NUMBERS, DEVICE_preferred_vector_width_##type, DEVICE_native_vector_width_##type)

static const Label labels[] = {
    {"Number of platforms", FORM_PLATFORM_COUNT, .is_telling = true},
    {"Platform Name", FORM_VALUE, {PLATFORM_name}, .is_telling = true},
    {"Device Name", FORM_VALUE, {DEVICE_name}, .opens_device = true, .is_telling = true},
    {"Max compute units", FORM_VALUE, {DEVICE_max_compute_units}, .is_telling = true},
    {"Max memory allocation", FORM_VALUE, {DEVICE_max_mem_alloc_size}, .is_telling = true},
    ROW("Number of devices", DEVICE_COUNT, 0),
    ROW("Number of offine devices (AMD)", OFFLINE_DEVICES, 0),
    ROW("Number of offline devices (AMD)", OFFLINE_DEVICES, 0),
    ROW("NULL platform behavior", TRAILER, 0),
    ROW("ICD loader properties", TRAILER, 0),

    PLATFORM("Platform Vendor", vendor),
    PLATFORM("Platform Version", version),
    PLATFORM("Platform Profile", profile),
    PLATFORM("Platform Extensions", extensions),
    PLATFORM("Platform Extensions with Version", extensions_with_version),
    PLATFORM("Platform Numeric Version", numeric_version),
    PLATFORM("Platform Extensions function suffix", icd_suffix_khr),
    PLATFORM("Platform Host timer resolution", host_timer_resolution),
    PLATFORM("Platform Max metadata object keys (AMD)", max_keys_amd),
    PLATFORM("Platform External memory handle types", external_memory_import_handle_types_khr),
    PLATFORM("Platform Semaphore types", semaphore_types_khr),
    PLATFORM("Platform External semaphore import types", semaphore_import_handle_types_khr),
    PLATFORM("Platform External semaphore export types", semaphore_export_handle_types_khr),

    DEVICE("Device Vendor", vendor),
    DEVICE("Device Vendor ID", vendor_id),
    DEVICE("Device Version", version),
    DEVICE("Device UUID", uuid),
    DEVICE("Driver UUID", driver_uuid),
    DEVICE("Valid Device LUID", luid_valid),
    DEVICE("Device LUID", luid),
    DEVICE("Device Node Mask", node_mask),
    DEVICE("Device Numeric Version", numeric_version),
    DEVICE("Driver Version", driver_version),
    DEVICE("Device OpenCL C Version", opencl_c_version),
    DEVICE("Device OpenCL C Numeric Version", opencl_c_numeric_version_khr),
    DEVICE("Device OpenCL C all versions", opencl_c_all_versions),
    DEVICE("Device OpenCL C features", opencl_c_features),
    DEVICE("Device C++ for OpenCL Numeric Version", cxx_for_opencl_numeric_version_ext),
    DEVICE("Latest conformance test passed", latest_conformance_version_passed),
    DEVICE("Latest comfornace test passed", latest_conformance_version_passed),
    DEVICE("Device Type", type),
    DEVICE("Device Board Name (AMD)", board_name_amd),
    DEVICE("Device PCI-e ID (AMD)", pcie_id_amd),
    DEVICE("Device Topology (AMD)", topology_amd),
    ROW("Device Topology (NV)", NV_TOPOLOGY, DEVICE_pci_bus_id_nv),
    DEVICE("Device PCI bus info (KHR)", pci_bus_info_khr),
    DEVICE("Device Profile", profile),
    DEVICE("Device Available", available),
    DEVICE("Compiler Available", compiler_available),
    DEVICE("Linker Available", linker_available),

    ROW("Available core IDs", BIT_POSITIONS, DEVICE_compute_units_bitfield_arm),
    ROW("Available core IDs (ARM)", BIT_POSITIONS, DEVICE_compute_units_bitfield_arm),
    ROW("Available job slots (ARM)", BIT_POSITIONS, DEVICE_job_slots_arm),
    DEVICE("SIMD per compute unit (AMD)", simd_per_compute_unit_amd),
    DEVICE("SIMD width (AMD)", simd_width_amd),
    DEVICE("SIMD instruction width (AMD)", simd_instruction_width_amd),
    DEVICE("Max clock frequency", max_clock_frequency),
    ROW("Compute Capability (NV)", NUMBERS, DEVICE_compute_capability_major_nv,
        DEVICE_compute_capability_minor_nv),
    ROW("Graphics IP (AMD)", NUMBERS, DEVICE_gfxip_major_amd, DEVICE_gfxip_minor_amd),
    DEVICE("Device IP (Intel)", ip_version_intel),
    DEVICE("Device ID (Intel)", id_intel),
    DEVICE("Slices (Intel)", num_slices_intel),
    DEVICE("Sub-slices per slice (Intel)", num_sub_slices_per_slice_intel),
    DEVICE("EUs per sub-slice (Intel)", num_eus_per_sub_slice_intel),
    DEVICE("Threads per EU (Intel)", num_threads_per_eu_intel),
    DEVICE("Feature capabilities (Intel)", feature_capabilities_intel),
    DEVICE("Core Temperature (Altera)", core_temperature_altera),

    ROW("Device Partition", IGNORED, 0),
    DEVICE("Max number of sub-devices", partition_max_sub_devices),
    DEVICE("Supported partition types", partition_properties),
    DEVICE("Supported affinity domains", partition_affinity_domain),
    DEVICE("Supported partition types (ext)", partition_types_ext),
    DEVICE("Supported affinity domains (ext)", affinity_domains_ext),

    DEVICE("Max work item dimensions", max_work_item_dimensions),
    DEVICE("Max work item sizes", max_work_item_sizes),
    DEVICE("Max work group size", max_work_group_size),
    DEVICE("Preferred work group size (AMD)", preferred_work_group_size_amd),
    DEVICE("Max work group size (AMD)", max_work_group_size_amd),
    DEVICE("Preferred work group size multiple (device)", preferred_work_group_size_multiple),
    ROW("Preferred work group size multiple", VALUE,
        DEEP_kernel_preferred_work_group_size_multiple),
    ROW("Preferred work group size multiple (kernel)", VALUE,
        DEEP_kernel_preferred_work_group_size_multiple),
    DEVICE("Warp size (NV)", warp_size_nv),
    DEVICE("Wavefront width (AMD)", wavefront_width_amd),
    DEVICE("Max sub-groups per work group", max_num_sub_groups),
    DEVICE("Max named sub-group barriers", max_named_barrier_count_khr),
    DEVICE("Sub-group sizes (Intel)", sub_group_sizes_intel),

    ROW("Preferred / native vector sizes", IGNORED, 0),
    WIDTHS(char),
    WIDTHS(short),
    WIDTHS(int),
    WIDTHS(long),
    WIDTHS(half),
    WIDTHS(float),
    WIDTHS(double),
    CHECKLIST("Half-precision Floating-point support", half_fp_config),
    CHECKLIST("Single-precision Floating-point support", single_fp_config),
    CHECKLIST("Double-precision Floating-point support", double_fp_config),
    CHECKLIST("Half-precision Floating-point atomic capabilities", half_fp_atomic_capabilities_ext),
    CHECKLIST("Single-precision Floating-point atomic capabilities",
              single_fp_atomic_capabilities_ext),
    CHECKLIST("Double-precision Floating-point atomic capabilities",
              double_fp_atomic_capabilities_ext),

    ROW("Address bits", ADDRESSING, DEVICE_address_bits),
    DEVICE("External memory handle types", external_memory_import_handle_types_khr),
    DEVICE("External memory assume linear img handle types",
           external_memory_import_assume_linear_images_handle_types_khr),
    DEVICE("Semaphore types", semaphore_types_khr),
    DEVICE("External semaphore import types", semaphore_import_handle_types_khr),
    DEVICE("External semaphore export types", semaphore_export_handle_types_khr),
    DEVICE("Global memory size", global_mem_size),
    DEVICE("Global free memory (AMD)", global_free_memory_amd),
    DEVICE("Global memory channels (AMD)", global_mem_channels_amd),
    DEVICE("Global memory banks per channel (AMD)", global_mem_channel_banks_amd),
    DEVICE("Global memory bank width (AMD)", global_mem_channel_bank_width_amd),
    DEVICE("Error Correction support", error_correction_support),
    DEVICE("Unified memory for Host and Device", host_unified_memory),
    DEVICE("Integrated memory (NV)", integrated_memory_nv),
    CHECKLIST("Shared Virtual Memory (SVM) capabilities", svm_capabilities),
    CHECKLIST("Shared Virtual Memory (SVM) capabilities (ARM)", svm_capabilities_arm),
    ROW("Unified Shared Memory (USM)", IGNORED, 0),
    DEVICE("Host USM capabilities (Intel)", host_mem_capabilities_intel),
    DEVICE("Device USM capabilities (Intel)", device_mem_capabilities_intel),
    DEVICE("Single-Device USM caps (Intel)", single_device_shared_mem_capabilities_intel),
    DEVICE("Cross-Device USM caps (Intel)", cross_device_shared_mem_capabilities_intel),
    DEVICE("Shared System USM caps (Intel)", shared_system_mem_capabilities_intel),
    DEVICE("Minimum alignment for any data type", min_data_type_align_size),
    DEVICE("Alignment of base address", mem_base_addr_align),
    DEVICE("Page size (QCOM)", page_size_qcom),
    DEVICE("External memory padding (QCOM)", ext_mem_padding_in_bytes_qcom),
    ROW("Preferred alignment for atomics", IGNORED, 0),
    DEVICE("SVM", preferred_platform_atomic_alignment),
    DEVICE("Global", preferred_global_atomic_alignment),
    DEVICE("Local", preferred_local_atomic_alignment),
    DEVICE("Atomic memory capabilities", atomic_memory_capabilities),
    DEVICE("Atomic fence capabilities", atomic_fence_capabilities),
    DEVICE("Max size for global variable", max_global_variable_size),
    DEVICE("Preferred total size of global vars", global_variable_preferred_total_size),
    DEVICE("Global Memory cache type", global_mem_cache_type),
    DEVICE("Global Memory cache size", global_mem_cache_size),
    DEVICE("Global Memory cache line", global_mem_cacheline_size),
    DEVICE("Global Memory cache line size", global_mem_cacheline_size),

    DEVICE("Image support", image_support),
    DEVICE("Max number of samplers per kernel", max_samplers),
    DEVICE("Max size for 1D images from buffer", image_max_buffer_size),
    DEVICE("Max 1D or 2D image array size", image_max_array_size),
    DEVICE("Base address alignment for 2D image buffers", image_base_address_alignment),
    DEVICE("Pitch alignment for 2D image buffers", image_pitch_alignment),
    ROW("Max 2D image size", NUMBERS, DEVICE_image2d_max_width, DEVICE_image2d_max_height),
    ROW("Max 3D image size", NUMBERS, DEVICE_image3d_max_width, DEVICE_image3d_max_height,
        DEVICE_image3d_max_depth),
    ROW("Max planar YUV image size", NUMBERS, DEVICE_planar_yuv_max_width_intel,
        DEVICE_planar_yuv_max_height_intel),
    DEVICE("Max number of read image args", max_read_image_args),
    DEVICE("Max number of write image args", max_write_image_args),
    DEVICE("Max number of read/write image args", max_read_write_image_args),

    DEVICE("Pipe support", pipe_support),
    DEVICE("Max number of pipe args", max_pipe_args),
    DEVICE("Max active pipe reservations", pipe_max_active_reservations),
    DEVICE("Max pipe packet size", pipe_max_packet_size),
    DEVICE("Local memory type", local_mem_type),
    DEVICE("Local memory size", local_mem_size),
    DEVICE("Local memory size per CU (AMD)", local_mem_size_per_compute_unit_amd),
    DEVICE("Local memory syze per CU (AMD)", local_mem_size_per_compute_unit_amd),
    DEVICE("Local memory banks (AMD)", local_mem_banks_amd),
    DEVICE("Registers per block (NV)", registers_per_block_nv),
    DEVICE("Max number of constant args", max_constant_args),
    DEVICE("Max constant buffer size", max_constant_buffer_size),
    DEVICE("Preferred constant buffer size (AMD)", preferred_constant_buffer_size_amd),
    DEVICE("Generic address space support", generic_address_space_support),
    DEVICE("Max size of kernel argument", max_parameter_size),
    DEVICE("Max number of atomic counters", max_atomic_counters_ext),

    CHECKLIST("Queue properties", queue_on_host_properties),
    CHECKLIST("Queue properties (on host)", queue_on_host_properties),
    /* This line follows from an extension, and not from the flags that it stands among. */
    ROW("Local thread execution (Intel)", IGNORED, 0),
    DEVICE("Device enqueue capabilities", device_enqueue_capabilities),
    CHECKLIST("Queue properties (on device)", queue_on_device_properties),
    DEVICE("Preferred size", queue_on_device_preferred_size),
    DEVICE("Max size", queue_on_device_max_size),
    DEVICE("Max queues on device", max_on_device_queues),
    DEVICE("Max events on device", max_on_device_events),
    DEVICE("Device queue families", queue_family_properties_intel),
    DEVICE("Command buffer capabilities", command_buffer_capabilities_khr),
    CHECKLIST("Required queue properties for command buffer",
              command_buffer_required_queue_properties_khr),
    DEVICE("Mutable dispatch capabilities", mutable_dispatch_capabilities_khr),
    DEVICE("Terminate capability (1.2 define)", terminate_capability_khr_1x),
    DEVICE("Terminate capability (2.x and later)", terminate_capability_khr),
    DEVICE("Controlled termination caps. (ARM)", controlled_termination_capabilities_arm),
    DEVICE("Prefer user sync for interop", preferred_interop_user_sync),
    DEVICE("Number of simultaneous interops (Intel)", num_simultaneous_interops_intel),
    DEVICE("Number of P2P devices (AMD)", num_p2p_devices_amd),
    DEVICE("P2P devices (AMD)", p2p_devices_amd),
    DEVICE("Profiling timer resolution", profiling_timer_resolution),
    DEVICE("Profiling timer offset since Epoch (AMD)", profiling_timer_offset_amd),

    CHECKLIST("Execution capabilities", execution_capabilities),
    DEVICE("Non-uniform work-groups", non_uniform_work_group_support),
    DEVICE("Work-group collective functions", work_group_collective_functions_support),
    DEVICE("Sub-group independent forward progress", sub_group_independent_forward_progress),
    DEVICE("Thread trace supported (AMD)", thread_trace_supported_amd),
    DEVICE("Kernel execution timeout (NV)", kernel_exec_timeout_nv),
    DEVICE("Concurrent copy and kernel execution (NV)", gpu_overlap_nv),
    DEVICE("Number of async copy engines", attribute_async_engine_count_nv),
    DEVICE("Number of async queues (AMD)", available_async_queues_amd),
    DEVICE("Max real-time compute queues (AMD)", max_real_time_compute_queues_amd),
    DEVICE("Max real-time compute units (AMD)", max_real_time_compute_units_amd),
    DEVICE("Scheduling controls (ARM)", scheduling_controls_capabilities_arm),
    DEVICE("Supported reg allocs (ARM)", supported_register_allocations_arm),
    DEVICE("Max warps/CU (ARM)", max_warp_count_arm),
    DEVICE("IL version", il_version),
    DEVICE("ILs with version", ils_with_version),
    DEVICE("SPIR versions", spir_versions),
    DEVICE("printf() buffer size", printf_buffer_size),
    DEVICE("Built-in kernels", built_in_kernels),
    DEVICE("Built-in kernels with version", built_in_kernels_with_version),
    DEVICE("Motion Estimation accelerator version (Intel)", me_version_intel),
    DEVICE("Device-side AVC Motion Estimation version", avc_me_version_intel),
    DEVICE("Supports texture sampler use", avc_me_supports_texture_sampler_use_intel),
    DEVICE("Supports preemption", avc_me_supports_preemption_intel),
    DEVICE("Device Extensions", extensions),
    DEVICE("Device Extensions with Version", extensions_with_version),
    {0},
};

static bool match_loader_fact(const char *line, Reading *reading)
{
    for (const Fact *fact = loader_facts; fact->key; fact++) {
        const char *value = fact->clinfo_label ? label_value(line, fact->clinfo_label, '\0') : NULL;
        if (value) {
            *reading = (Reading){.label = {.form = FORM_LOADER, .loader_fact = fact},
                                 .value = str_skip_blanks(value)};
            return true;
        }
    }
    return false;
}

static bool recognise(Arena *arena, const char *line, Reading *reading)
{
    /* The trailer's own lines, for when a filter took its heading away. */
    const char *start = str_skip_blanks(line);
    if (str_starts(start, "clGetPlatformInfo(NULL") ||
        str_starts(start, "clCreateContextFromType(NULL")) {
        *reading = (Reading){.label = {.form = FORM_TRAILER}, .value = ""};
        return true;
    }
    return labels_match(arena, labels, '\0', line, reading) || match_loader_fact(start, reading) ||
           fatal_error_match(line, reading);
}

const Dialect text_dialect = {SOURCE_CLINFO_TEXT, recognise};
