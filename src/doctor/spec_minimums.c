#include "doctor/spec_minimums.h"

#include "doctor/spec_clause.h"

enum { KIB = 1 << 10, MIB = 1 << 20 };

/* The numbers are those of the full and of the embedded profile, and then that of OpenCL 1.0. */
/* clang-format off */
static const SpecRule minimums[] = {
    {DEMAND(AT_LEAST(max_compute_units, 1, 1))},
    {DEMAND(AT_LEAST(max_work_item_dimensions, 3, 3))},
    {DEMAND(AT_LEAST(max_work_item_sizes, 1, 1))},
    {DEMAND(AT_LEAST(max_mem_alloc_size, UINT64_C(128) * MIB, MIB))},
    {DEMAND(AT_LEAST_BY_VERSION(max_parameter_size, 1024, 256, 256))},
    {DEMAND(AT_LEAST(max_constant_buffer_size, UINT64_C(64) * KIB, KIB))},
    {DEMAND(AT_LEAST(max_constant_args, 8, 4))},
    {DEMAND(AT_LEAST_BY_VERSION(local_mem_size, UINT64_C(32) * KIB, KIB, UINT64_C(16) * KIB))},

    /* The embedded profile need not have 3D images. */
    {GIVEN(SOME(image_support)),
     DEMAND(AT_LEAST(max_read_image_args, 128, 8),
            AT_LEAST(max_write_image_args, 8, 1),
            AT_LEAST_BY_VERSION(image2d_max_width, 8192, 2048, 4096),
            AT_LEAST_BY_VERSION(image2d_max_height, 8192, 2048, 4096),
            AT_LEAST(image3d_max_width, 2048, 0),
            AT_LEAST(image3d_max_height, 2048, 0),
            AT_LEAST(image3d_max_depth, 2048, 0),
            AT_LEAST(image_max_buffer_size, 65536, 2048),
            AT_LEAST(image_max_array_size, 2048, 256),
            AT_LEAST(max_samplers, 16, 8))},
    {GIVEN(SOME(image_support), SOME(image3d_max_width)),
     DEMAND(AT_LEAST(image3d_max_width, 2048, 2048),
            AT_LEAST(image3d_max_height, 2048, 2048),
            AT_LEAST(image3d_max_depth, 2048, 2048))},

    {GIVEN(PROFILE(FULL)),
     DEMAND(FLAG(single_fp_config, "CL_FP_ROUND_TO_NEAREST"),
            FLAG(single_fp_config, "CL_FP_INF_NAN"))},
    {GIVEN(PROFILE(EMBEDDED)),
     DEMAND(FLAG(single_fp_config, "CL_FP_ROUND_TO_NEAREST CL_FP_ROUND_TO_ZERO"))},
    {GIVEN(PROFILE(FULL)), DEMAND(SOME(linker_available))},
    {DEMAND(FLAG(execution_capabilities, "CL_EXEC_KERNEL"))},
    {DEMAND(FLAG(queue_on_host_properties, "CL_QUEUE_PROFILING_ENABLE"))},
    {SINCE(3, 0),
     DEMAND(FLAG(atomic_memory_capabilities, "CL_DEVICE_ATOMIC_ORDER_RELAXED"),
            FLAG(atomic_memory_capabilities, "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP"))},
    {SINCE(3, 0),
     DEMAND(FLAG(atomic_fence_capabilities, "CL_DEVICE_ATOMIC_ORDER_RELAXED"),
            FLAG(atomic_fence_capabilities, "CL_DEVICE_ATOMIC_ORDER_ACQ_REL"),
            FLAG(atomic_fence_capabilities, "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP"))},

    {SINCE(1, 1),
     DEMAND(WITH("cl_khr_byte_addressable_store"),
            WITH("cl_khr_global_int32_base_atomics"),
            WITH("cl_khr_global_int32_extended_atomics"),
            WITH("cl_khr_local_int32_base_atomics"),
            WITH("cl_khr_local_int32_extended_atomics"))},
    {SINCE(2, 0), UNTIL(3, 0), GIVEN(SOME(image_support)),
     DEMAND(WITH("cl_khr_3d_image_writes"),
            WITH("cl_khr_depth_images"),
            WITH("cl_khr_image2d_from_buffer"))},
};
/* clang-format on */

void spec_check_minimums(Breaches *breaches)
{
    const Value *type = answers_value(breaches->answers, DEVICE_type);
    if (type && !(type->number & vocabulary_find(&device_types, "CL_DEVICE_TYPE_CUSTOM")->value))
        spec_apply_rules(breaches, minimums, COUNT_OF(minimums));
}
