---
schema: "clreport"
schema_version: "1.2"
generator: "clreport 0.3.0"
collected_at: "2026-12-30T02:00:00Z"
host:
  name: "old-3"
  machine_id: "00000000000000000000000000000003"
  machine_key: "55586119aeaab66b76bb0984d51c8012"
  os: "Ubuntu 24.04.3 LTS"
  kernel: "6.8.0-49-generic"
  arch: "x86_64"
  cpus: 2
  memory: {value: 25273536512, unit: "bytes", gib: 23.537815}
  limits: {}
  modules: {nvidia: "580.178.04"}
  module_parameters: {"ttm.pages_limit": "8000000"}
  labels: {rack: "b4"}
  environment: {CUDA_VISIBLE_DEVICES: "-1", OCL_ICD_VENDORS: "/opt/old/vendors", POCL_EXTRA_BUILD_FLAGS: "(digest d28544eb0ac59b1a)"}
loader: {name: "OpenCL ICD Loader", vendor: "OCL Icd free software", version: "2.3.1", opencl_version: "OpenCL 3.0", vendors: "/opt/old/vendors"}
drivers:
- {library: "/opt/old/vendors/libcpu.so", path: "/opt/old/vendors/libcpu.so", origin: "/opt/old/vendors/cpu.icd", status: "ok"}
- {library: "/opt/old/vendors/libnvidia-opencl.so.1", path: "/opt/old/vendors/libnvidia-opencl.so.1", origin: "/opt/old/vendors/nvidia.icd", status: "no_platforms", detail: "clIcdGetPlatformIDsKHR gives CL_PLATFORM_NOT_FOUND_KHR"}
cards:
- properties:
    address: "0000:00:06.0"
    vendor_id: 4318
    device_id: 9013
    subsystem_vendor_id: 4318
    subsystem_device_id: 6335
    revision: 161
    class: 197120
    uuid: "00000000-1111-2222-3333-000000000200"
    kernel_driver: "nvidia"
    vbios: "96.00.a5.00.1a"
    firmware: "580.178.04"
    link_width: 16
    bar_size: {value: 274877906944, unit: "bytes", gib: 256.0}
  nodes: {"/dev/nvidia0": "ok", "/dev/nvidiactl": "ok", "/dev/nvidia-uvm": "ok"}
- properties:
    address: "0000:00:07.0"
    vendor_id: 4318
    device_id: 9013
    subsystem_vendor_id: 4318
    subsystem_device_id: 6335
    revision: 161
    class: 197120
    kernel_driver: "nvidia"
    masked: true
    link_width: 16
    bar_size: {value: 274877906944, unit: "bytes", gib: 256.0}
  nodes: {"/dev/nvidiactl": "ok", "/dev/nvidia-uvm": "ok"}
- properties:
    address: "0000:00:08.0"
    vendor_id: 4098
    device_id: 29695
    subsystem_vendor_id: 4318
    subsystem_device_id: 6335
    revision: 161
    class: 197120
    bar_size: {value: 274877906944, unit: "bytes", gib: 256.0}
  nodes: {}
platforms:
- driver: "/opt/old/vendors/libcpu.so"
  properties:
    name: "cpu"
    vendor: "NVIDIA Corporation"
    version: "OpenCL 3.0 CUDA 13.0.100"
    numeric_version: "3.0.0"
    profile: "FULL_PROFILE"
    extensions: ["cl_khr_3d_image_writes", "cl_khr_byte_addressable_store", "cl_khr_device_uuid", "cl_khr_external_memory", "cl_khr_external_memory_opaque_fd", "cl_khr_external_semaphore", "cl_khr_external_semaphore_opaque_fd", "cl_khr_fp64", "cl_khr_gl_event", "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics", "cl_khr_icd", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics", "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics", "cl_khr_pci_bus_info", "cl_khr_semaphore", "cl_nv_compiler_options", "cl_nv_copy_opts", "cl_nv_create_buffer", "cl_nv_device_attribute_query", "cl_nv_kernel_attribute", "cl_nv_pragma_unroll"]
    extensions_with_version: [{name: "cl_khr_3d_image_writes", version: "1.0.0"}, {name: "cl_khr_byte_addressable_store", version: "1.0.0"}, {name: "cl_khr_device_uuid", version: "1.0.0"}, {name: "cl_khr_external_memory", version: "1.0.0"}, {name: "cl_khr_external_memory_opaque_fd", version: "1.0.0"}, {name: "cl_khr_external_semaphore", version: "1.0.0"}, {name: "cl_khr_external_semaphore_opaque_fd", version: "1.0.0"}, {name: "cl_khr_fp64", version: "1.0.0"}, {name: "cl_khr_gl_event", version: "1.0.0"}, {name: "cl_khr_global_int32_base_atomics", version: "1.0.0"}, {name: "cl_khr_global_int32_extended_atomics", version: "1.0.0"}, {name: "cl_khr_icd", version: "1.0.0"}, {name: "cl_khr_int64_base_atomics", version: "1.0.0"}, {name: "cl_khr_int64_extended_atomics", version: "1.0.0"}, {name: "cl_khr_local_int32_base_atomics", version: "1.0.0"}, {name: "cl_khr_local_int32_extended_atomics", version: "1.0.0"}, {name: "cl_khr_pci_bus_info", version: "1.0.0"}, {name: "cl_khr_semaphore", version: "1.0.0"}, {name: "cl_nv_compiler_options", version: "1.0.0"}, {name: "cl_nv_copy_opts", version: "1.0.0"}, {name: "cl_nv_create_buffer", version: "1.0.0"}, {name: "cl_nv_device_attribute_query", version: "1.0.0"}, {name: "cl_nv_kernel_attribute", version: "1.0.0"}, {name: "cl_nv_pragma_unroll", version: "1.0.0"}]
    icd_suffix_khr: "NV"
    host_timer_resolution: {value: 0, unit: "ns"}
    semaphore_import_handle_types_khr: ["CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR"]
    semaphore_export_handle_types_khr: []
    external_memory_import_handle_types_khr: ["CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR"]
  errors:
    semaphore_types_khr: {code: -30, message: "CL_INVALID_VALUE"}
  devices:
  - fingerprint: "8878f5516812366a"
    properties:
      name: "Example CPU"
      vendor: "NVIDIA Corporation"
      vendor_id: 4318
      type: {raw: 2, flags: ["CL_DEVICE_TYPE_CPU"]}
      available: true
      uuid: "01020304-0506-0708-090a-0b0c0d0e0f00"
      driver_uuid: "00000000-1111-2222-3333-000000000100"
      luid_valid: false
      node_mask: 0
      version: "OpenCL 3.0 CUDA"
      numeric_version: "3.0.0"
      driver_version: "580.178.04"
      profile: "FULL_PROFILE"
      opencl_c_version: "OpenCL C 1.2"
      opencl_c_all_versions: [{name: "OpenCL C", version: "1.0.0"}, {name: "OpenCL C", version: "1.1.0"}, {name: "OpenCL C", version: "1.2.0"}, {name: "OpenCL C", version: "3.0.0"}]
      latest_conformance_version_passed: "v2025-04-04-00"
      max_compute_units: 132
      max_clock_frequency: {value: 1980, unit: "MHz"}
      address_bits: {value: 64, unit: "bits"}
      endian_little: true
      execution_capabilities: {raw: 1, flags: ["CL_EXEC_KERNEL"]}
      max_work_item_dimensions: 3
      max_work_item_sizes: [1024, 1024, 64]
      max_work_group_size: 1024
      preferred_work_group_size_multiple: 32
      non_uniform_work_group_support: false
      work_group_collective_functions_support: false
      max_num_sub_groups: 0
      sub_group_independent_forward_progress: false
      global_mem_size: {value: 85017493504, unit: "bytes", gib: 79.178711}
      max_mem_alloc_size: {value: 21254373376, unit: "bytes", gib: 19.794678}
      local_mem_size: {value: 49152, unit: "bytes", gib: 0.000046}
      local_mem_type: "CL_LOCAL"
      max_constant_buffer_size: {value: 65536, unit: "bytes", gib: 0.000061}
      max_constant_args: 9
      global_mem_cache_type: "CL_READ_WRITE_CACHE"
      global_mem_cache_size: {value: 4325376, unit: "bytes", gib: 0.004028}
      global_mem_cacheline_size: {value: 128, unit: "bytes"}
      error_correction_support: true
      host_unified_memory: false
      mem_base_addr_align: {value: 4096, unit: "bits"}
      min_data_type_align_size: {value: 128, unit: "bytes"}
      svm_capabilities: {raw: 1, flags: ["CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"]}
      generic_address_space_support: false
      max_global_variable_size: {value: 0, unit: "bytes", gib: 0.0}
      global_variable_preferred_total_size: {value: 0, unit: "bytes", gib: 0.0}
      atomic_memory_capabilities: {raw: 17, flags: ["CL_DEVICE_ATOMIC_ORDER_RELAXED", "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP"]}
      atomic_fence_capabilities: {raw: 19, flags: ["CL_DEVICE_ATOMIC_ORDER_RELAXED", "CL_DEVICE_ATOMIC_ORDER_ACQ_REL", "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP"]}
      preferred_platform_atomic_alignment: {value: 0, unit: "bytes"}
      preferred_global_atomic_alignment: {value: 0, unit: "bytes"}
      preferred_local_atomic_alignment: {value: 0, unit: "bytes"}
      single_fp_config: {raw: 191, flags: ["CL_FP_DENORM", "CL_FP_INF_NAN", "CL_FP_ROUND_TO_NEAREST", "CL_FP_ROUND_TO_ZERO", "CL_FP_ROUND_TO_INF", "CL_FP_FMA", "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"]}
      double_fp_config: {raw: 63, flags: ["CL_FP_DENORM", "CL_FP_INF_NAN", "CL_FP_ROUND_TO_NEAREST", "CL_FP_ROUND_TO_ZERO", "CL_FP_ROUND_TO_INF", "CL_FP_FMA"]}
      preferred_vector_width_char: 1
      preferred_vector_width_short: 1
      preferred_vector_width_int: 1
      preferred_vector_width_long: 1
      preferred_vector_width_half: 0
      preferred_vector_width_float: 1
      preferred_vector_width_double: 1
      native_vector_width_char: 1
      native_vector_width_short: 1
      native_vector_width_int: 1
      native_vector_width_long: 1
      native_vector_width_half: 0
      native_vector_width_float: 1
      native_vector_width_double: 1
      image_support: true
      image2d_max_width: {value: 32768, unit: "pixels"}
      image2d_max_height: {value: 32768, unit: "pixels"}
      image3d_max_width: {value: 16384, unit: "pixels"}
      image3d_max_height: {value: 16384, unit: "pixels"}
      image3d_max_depth: {value: 16384, unit: "pixels"}
      image_max_buffer_size: {value: 268435456, unit: "pixels"}
      image_max_array_size: 2048
      image_pitch_alignment: {value: 0, unit: "pixels"}
      image_base_address_alignment: {value: 0, unit: "pixels"}
      max_read_image_args: 256
      max_write_image_args: 32
      max_read_write_image_args: 0
      max_samplers: 32
      compiler_available: true
      linker_available: true
      max_parameter_size: {value: 32764, unit: "bytes"}
      printf_buffer_size: {value: 1048576, unit: "bytes", gib: 0.000977}
      opencl_c_features: [{name: "__opencl_c_3d_image_writes", version: "3.0.0"}, {name: "__opencl_c_fp64", version: "3.0.0"}, {name: "__opencl_c_images", version: "3.0.0"}, {name: "__opencl_c_int64", version: "3.0.0"}]
      il_version: []
      ils_with_version: []
      built_in_kernels: []
      built_in_kernels_with_version: []
      queue_on_host_properties: {raw: 3, flags: ["CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "CL_QUEUE_PROFILING_ENABLE"]}
      profiling_timer_resolution: {value: 1000, unit: "ns"}
      device_enqueue_capabilities: {raw: 0, flags: [], size: 4}
      queue_on_device_properties: {raw: 0, flags: []}
      queue_on_device_preferred_size: {value: 0, unit: "bytes", gib: 0.0}
      queue_on_device_max_size: {value: 0, unit: "bytes", gib: 0.0}
      max_on_device_queues: 0
      max_on_device_events: 0
      pipe_support: false
      max_pipe_args: 0
      pipe_max_active_reservations: 0
      pipe_max_packet_size: {value: 0, unit: "bytes", gib: 0.0}
      partition_max_sub_devices: 1
      partition_properties: []
      partition_affinity_domain: {raw: 0, flags: []}
      partition_type: []
      reference_count: 1
      preferred_interop_user_sync: false
      extensions: ["cl_khr_3d_image_writes", "cl_khr_byte_addressable_store", "cl_khr_device_uuid", "cl_khr_external_memory", "cl_khr_external_memory_opaque_fd", "cl_khr_external_semaphore", "cl_khr_external_semaphore_opaque_fd", "cl_khr_fp64", "cl_khr_gl_event", "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics", "cl_khr_icd", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics", "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics", "cl_khr_pci_bus_info", "cl_khr_semaphore", "cl_nv_compiler_options", "cl_nv_copy_opts", "cl_nv_create_buffer", "cl_nv_device_attribute_query", "cl_nv_kernel_attribute", "cl_nv_pragma_unroll"]
      extensions_with_version: [{name: "cl_khr_3d_image_writes", version: "1.0.0"}, {name: "cl_khr_byte_addressable_store", version: "1.0.0"}, {name: "cl_khr_device_uuid", version: "1.0.0"}, {name: "cl_khr_external_memory", version: "1.0.0"}, {name: "cl_khr_external_memory_opaque_fd", version: "1.0.0"}, {name: "cl_khr_external_semaphore", version: "1.0.0"}, {name: "cl_khr_external_semaphore_opaque_fd", version: "1.0.0"}, {name: "cl_khr_fp64", version: "1.0.0"}, {name: "cl_khr_gl_event", version: "1.0.0"}, {name: "cl_khr_global_int32_base_atomics", version: "1.0.0"}, {name: "cl_khr_global_int32_extended_atomics", version: "1.0.0"}, {name: "cl_khr_icd", version: "1.0.0"}, {name: "cl_khr_int64_base_atomics", version: "1.0.0"}, {name: "cl_khr_int64_extended_atomics", version: "1.0.0"}, {name: "cl_khr_local_int32_base_atomics", version: "1.0.0"}, {name: "cl_khr_local_int32_extended_atomics", version: "1.0.0"}, {name: "cl_khr_pci_bus_info", version: "1.0.0"}, {name: "cl_khr_semaphore", version: "1.0.0"}, {name: "cl_nv_compiler_options", version: "1.0.0"}, {name: "cl_nv_copy_opts", version: "1.0.0"}, {name: "cl_nv_create_buffer", version: "1.0.0"}, {name: "cl_nv_device_attribute_query", version: "1.0.0"}, {name: "cl_nv_kernel_attribute", version: "1.0.0"}, {name: "cl_nv_pragma_unroll", version: "1.0.0"}]
      pci_bus_info_khr: "0000:01:00.0"
      semaphore_import_handle_types_khr: ["CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR"]
      semaphore_export_handle_types_khr: []
      external_memory_import_handle_types_khr: ["CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR"]
      external_memory_import_assume_linear_images_handle_types_khr: []
      pci_domain_id_nv: 0
      pci_bus_id_nv: 0
      pci_slot_id_nv: 6
      compute_capability_major_nv: 9
      compute_capability_minor_nv: 0
      warp_size_nv: 32
      registers_per_block_nv: 65536
      integrated_memory_nv: false
      gpu_overlap_nv: true
      attribute_async_engine_count_nv: 3
      kernel_exec_timeout_nv: false
    errors:
      semaphore_types_khr: {code: -30, message: "CL_INVALID_VALUE"}
    deep:
      properties:
        probe_kernel: {status: "passed"}
        probe_fp64: {status: "passed"}
        probe_fp16: {status: "skipped", message: "cl_khr_fp16 is not advertised"}
        probe_images: {status: "passed"}
        kernel_preferred_work_group_size_multiple: 64
        image_formats:
          image2d:
            read_only: ["CL_R/CL_FLOAT", "CL_RGBA/CL_UNORM_INT8"]
            write_only: ["CL_RGBA/CL_UNORM_INT8"]
            read_write: ["CL_RGBA/CL_UNORM_INT8"]
            kernel_read_and_write: ["CL_RGBA/CL_UNORM_INT8"]
      errors: {}
evidence:
- {kind: "tried_unset", subject: "/opt/old/vendors/libnvidia-opencl.so.1", source: "CUDA_VISIBLE_DEVICES", text: "0000:00:06.0"}
- {kind: "tried_set", subject: "/opt/old/vendors/libnvidia-opencl.so.1", source: "LD_LIBRARY_PATH=/opt/old/vendors", text: ""}
- {kind: "distribution", source: "/etc/os-release", text: "ubuntu 24.04"}
- {kind: "module_blocked", subject: "0000:00:08.0", source: "/etc/modprobe.d/local.conf", text: "blacklist amdgpu"}
- {kind: "module_present", subject: "0000:00:08.0", source: "/lib/modules/6.8.0-49-generic/modules.alias", text: "amdgpu"}
- {kind: "kernel_log", subject: "0000:00:08.0", source: "/dev/kmsg", text: "pci 0000:00:08.0: BAR 0: failed to assign [mem size 0x10000000]"}
source: "live"
