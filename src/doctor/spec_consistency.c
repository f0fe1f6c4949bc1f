#include "doctor/spec_consistency.h"

#include "doctor/spec_clause.h"

/* clang-format off */
#define ATOMICS_IMPLY(key, stronger, weaker)                                                       \
    {GIVEN(FLAG(key, "CL_DEVICE_ATOMIC_" #stronger)),                                              \
     DEMAND(FLAG(key, "CL_DEVICE_ATOMIC_" #weaker))}
#define ATOMICS_NEST(key)                                                                          \
    ATOMICS_IMPLY(key, ORDER_SEQ_CST, ORDER_ACQ_REL),                                              \
    ATOMICS_IMPLY(key, ORDER_ACQ_REL, ORDER_RELAXED),                                              \
    ATOMICS_IMPLY(key, SCOPE_ALL_DEVICES, SCOPE_DEVICE),                                           \
    ATOMICS_IMPLY(key, SCOPE_DEVICE, SCOPE_WORK_GROUP)

/* Of the flags that the specification wants of double and half, the tests accept any one. */
static const SpecRule rules[] = {
    {GIVEN(WITH("cl_khr_fp64")),
     DEMAND(FLAG(double_fp_config, "CL_FP_FMA CL_FP_ROUND_TO_NEAREST CL_FP_ROUND_TO_ZERO "
                                   "CL_FP_ROUND_TO_INF CL_FP_INF_NAN CL_FP_DENORM"),
            SOME(preferred_vector_width_double), SOME(native_vector_width_double))},
    {GIVEN(WITHOUT("cl_khr_fp64")),
     DEMAND(NONE(double_fp_config),
            NONE(preferred_vector_width_double), NONE(native_vector_width_double))},
    {GIVEN(WITH("cl_khr_fp16")),
     DEMAND(FLAG(half_fp_config, "CL_FP_ROUND_TO_ZERO CL_FP_ROUND_TO_NEAREST CL_FP_INF_NAN"),
            SOME(preferred_vector_width_half), SOME(native_vector_width_half))},
    {GIVEN(WITHOUT("cl_khr_fp16")),
     DEMAND(NONE(preferred_vector_width_half), NONE(native_vector_width_half))},
    {GIVEN(SOME(compiler_available)), DEMAND(SOME(linker_available))},

    ATOMICS_NEST(atomic_memory_capabilities),
    ATOMICS_NEST(atomic_fence_capabilities),

    {SINCE(3, 0), GIVEN(NONE(device_enqueue_capabilities)),
     DEMAND(NONE(queue_on_device_properties), NONE(queue_on_device_preferred_size),
            NONE(queue_on_device_max_size), NONE(max_on_device_queues),
            NONE(max_on_device_events))},
    {GIVEN(FLAG(device_enqueue_capabilities, "CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT")),
     DEMAND(FLAG(device_enqueue_capabilities, "CL_DEVICE_QUEUE_SUPPORTED"))},
    {GIVEN(FLAG(device_enqueue_capabilities, "CL_DEVICE_QUEUE_SUPPORTED")),
     DEMAND(SOME(generic_address_space_support))},
    {SINCE(3, 0), GIVEN(NONE(pipe_support)),
     DEMAND(NONE(max_pipe_args), NONE(pipe_max_active_reservations), NONE(pipe_max_packet_size))},
    {GIVEN(SOME(pipe_support)), DEMAND(SOME(generic_address_space_support))},
    {SINCE(3, 0), GIVEN(NONE(max_global_variable_size)),
     DEMAND(NONE(global_variable_preferred_total_size))},

    {SINCE(3, 0), GIVEN(WITH("cl_khr_image2d_from_buffer")),
     DEMAND(SOME(image_pitch_alignment), SOME(image_base_address_alignment))},
    {SINCE(3, 0), GIVEN(WITHOUT("cl_khr_image2d_from_buffer")),
     DEMAND(NONE(image_pitch_alignment), NONE(image_base_address_alignment))},
    {SINCE(3, 0), GIVEN(NONE(image_support)),
     DEMAND(WITHOUT("cl_khr_3d_image_writes"), WITHOUT("cl_khr_depth_images"))},
    {GIVEN(LISTS(opencl_c_features, "__opencl_c_3d_image_writes")),
     DEMAND(WITH("cl_khr_3d_image_writes"))},
    {GIVEN(WITH("cl_khr_3d_image_writes"), LISTS(opencl_c_features, "__opencl_c_images")),
     DEMAND(LISTS(opencl_c_features, "__opencl_c_3d_image_writes"))},

    {SINCE(3, 0), GIVEN(NONE(il_version)), DEMAND(WITHOUT("cl_khr_il_program"))},
    {SINCE(3, 0), GIVEN(NONE(max_num_sub_groups)),
     DEMAND(NONE(sub_group_independent_forward_progress), WITHOUT("cl_khr_subgroups"))},
};
/* clang-format on */

void spec_check_consistency(Breaches *breaches)
{
    spec_apply_rules(breaches, rules, COUNT_OF(rules));
}
