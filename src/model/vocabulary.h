/* The names of flag bits, enum values and error codes. All of it is static data. */
#ifndef CLREPORT_MODEL_VOCABULARY_H
#define CLREPORT_MODEL_VOCABULARY_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

typedef struct {
    const char *name;
    uint64_t value;
} Term;

typedef struct {
    const Term *terms; /* where values have an order of merit, worst first */
    size_t count;
    uint64_t drawbacks; /* flag bits that a device is better without */
} Vocabulary;

#define DEVICE_TYPE_DEFAULT_BIT UINT64_C(1)

extern const Vocabulary device_types, profiles, fp_capabilities, fp_atomic_capabilities,
    cache_types, local_memory_types, execution_capabilities, queue_properties, svm_capabilities,
    unified_svm_capabilities, atomic_capabilities, enqueue_capabilities, partition_schemes,
    affinity_domains, fission_schemes, fission_domains, dot_product_inputs,
    dot_product_accelerations, kernel_clock_scopes, command_buffer_capabilities,
    platform_command_buffer_capabilities, mutable_dispatch_fields, terminate_capabilities,
    semaphore_types, semaphore_handles, memory_handles, intel_usm_capabilities, intel_features,
    intel_queue_capabilities, arm_svm_capabilities, arm_scheduling_controls,
    arm_termination_capabilities, img_memory_capabilities, img_scheduling_controls, image_types,
    image_accesses, channel_orders, channel_types;

const Term *vocabulary_find(const Vocabulary *vocabulary, const char *name);

/* The value's name, or its number in hex when it has none. */
const char *vocabulary_name(Arena *arena, const Vocabulary *vocabulary, uint64_t value);

/* The reverse of vocabulary_name. */
bool vocabulary_value(const Vocabulary *vocabulary, const char *name, uint64_t *value);

/* "CL_INVALID_VALUE" for -30. */
const char *error_code_name(Arena *arena, int32_t code);

#endif
