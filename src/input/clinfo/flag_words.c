#include "input/clinfo/flag_words.h"

#include <string.h>

#include "base/str.h"

typedef struct {
    const Vocabulary *vocabulary;
    const Term *words; /* NULL ends the list */
} WordList;

/* clang-format off */
#define WORDS(vocabulary, ...) {&(vocabulary), (const Term[]){__VA_ARGS__, {0}}}

#define SVM_WORDS \
    {"Coarse-grained buffer sharing", 1}, {"Coarse grain buffer", 1}, \
    {"Fine-grained buffer sharing", 2}, {"Fine grain buffer", 2}, \
    {"Fine-grained system sharing", 4}, {"Fine grain system", 4}, {"Atomics", 8}
/* clang-format on */

static const WordList word_lists[] = {
    WORDS(device_types, {"Default", 1}, {"CPU", 2}, {"GPU", 4}, {"Accelerator", 8},
          {"CL_DEVICE_TYPE_ACCRLERATOR", 8}, {"Custom", 16}),
    WORDS(cache_types, {"None", 0}, {"Read-Only", 1}, {"Read only", 1}, {"Read/Write", 2}),
    WORDS(local_memory_types, {"None", 0}, {"Local", 1}, {"Scratchpad", 1}, {"Global", 2}),
    WORDS(fp_capabilities, {"Denormals", 1}, {"Denorms", 1}, {"Infinity and NANs", 2},
          {"Quiet NaNs", 2}, {"Round to nearest", 4}, {"Round to nearest even", 4},
          {"Round to zero", 8}, {"Round to infinity", 16}, {"Round to +ve and infinity", 16},
          {"IEEE754-2008 fused multiply-add", 32}, {"Support is emulated in software", 64},
          {"Correctly-rounded divide and sqrt operations", 128}),
    WORDS(fp_atomic_capabilities, {"Global Load/Store", 1}, {"Global Add", 2},
          {"Global Min/Max", 4}, {"Local Load/Store", 0x10000}, {"Local Add", 0x20000},
          {"Local Min/Max", 0x40000}, {"CL_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT", 1},
          {"CL_GLOBAL_FP_ATOMIC_ADD_EXT", 2}, {"CL_GLOBAL_FP_ATOMIC_MIN_MAX_EXT", 4},
          {"CL_LOCAL_FP_ATOMIC_LOAD_STORE_EXT", 0x10000}, {"CL_LOCAL_FP_ATOMIC_ADD_EXT", 0x20000},
          {"CL_LOCAL_FP_ATOMIC_MIN_MAX_EXT", 0x40000}),
    WORDS(execution_capabilities, {"Run OpenCL kernels", 1}, {"Execute OpenCL kernels", 1},
          {"Run native kernels", 2}, {"Execute native function", 2}),
    WORDS(queue_properties, {"Out-of-order execution", 1}, {"Out-of-Order", 1}, {"Profiling", 2}),
    WORDS(svm_capabilities, SVM_WORDS),
    WORDS(arm_svm_capabilities, SVM_WORDS, {"CL_DEVICE_SVM_COARSE_GRAIN_BUFFER", 1},
          {"CL_DEVICE_SVM_FINE_GRAIN_BUFFER", 2}, {"CL_DEVICE_SVM_FINE_GRAIN_SYSTEM", 4},
          {"CL_DEVICE_SVM_ATOMICS", 8}),
    WORDS(atomic_capabilities, {"relaxed", 1}, {"acquire/release", 2},
          {"sequentially-consistent", 4}, {"work-item scope", 8}, {"work-group scope", 16},
          {"device scope", 32}, {"all-devices scope", 64}),
    WORDS(enqueue_capabilities, {"supported", 1}, {"replaceable default queue", 2}),
    WORDS(partition_schemes, {"None", 0}, {"none specified", 0}, {"CL_NONE", 0},
          {"equally", 0x1086}, {"by counts", 0x1087}, {"by affinity domain", 0x1088},
          {"by names (Intel)", 0x4052}),
    WORDS(fission_schemes, {"None", 0}, {"none specified", 0}, {"CL_NONE", 0}, {"equally", 0x4050},
          {"by counts", 0x4051}, {"by names (Intel)", 0x4052},
          {"CL_DEVICE_PARTITION_BY_NAMES_INTEL", 0x4052}, {"by affinity domain", 0x4053}),
    WORDS(affinity_domains, {"NUMA", 1}, {"L4 cache", 2}, {"L3 cache", 4}, {"L2 cache", 8},
          {"L1 cache", 16}, {"next partitionable", 32}, {"next partitionalbe", 32}),
    WORDS(fission_domains, {"L1 cache", 1}, {"L2 cache", 2}, {"L3 cache", 3}, {"L4 cache", 4},
          {"NUMA", 0x10}, {"next fissionable", 0x100}),
    WORDS(command_buffer_capabilities, {"kernel printf", 1}, {"device side enqueue", 2},
          {"simultaneous use", 4}, {"out of order", 8}),
    WORDS(mutable_dispatch_fields, {"Global Offset", 1}, {"Local Offset", 2}, {"Global Size", 2},
          {"Local Size", 4}, {"Arguments", 8}, {"Exec Info", 16}),
    WORDS(terminate_capabilities, {"Context", 1}),
    WORDS(semaphore_types, {"Binary", 1}),
    WORDS(semaphore_handles, {"Opaque FD", 0x2055}, {"Opaque Win32", 0x2056},
          {"Opaque Win32 KMT", 0x2057}, {"Sync FD", 0x2058}, {"D3D12 Fence", 0x2059}),
    WORDS(memory_handles, {"Opaque FD", 0x2060}, {"Opaque Win32", 0x2061}, {"Opaqe Win32", 0x2061},
          {"Opaque Win32 KMT", 0x2062}, {"D3D11 Texture", 0x2063}, {"D3D11 Texture KMT", 0x2064},
          {"D3D12 Heap", 0x2065}, {"D3D12 Resource", 0x2066}, {"DMA buffer", 0x2067}),
    WORDS(intel_usm_capabilities, {"USM access", 1}, {"USM atomic access", 2},
          {"USM concurrent access", 4}, {"USM concurrent atomic access", 8}),
    WORDS(intel_features, {"DP4A", 1}, {"DPAS", 2}),
    WORDS(arm_scheduling_controls, {"Kernel batching", 1}, {"Work-group batch size", 2},
          {"Work-group batch size modifier", 4}, {"Deferred flush", 8}, {"Register allocation", 16},
          {"Warp throttling", 32}, {"Compute unit batch queue size", 64},
          {"Compute unit limit", 128}),
    WORDS(arm_termination_capabilities, {"Controlled Success", 1}, {"Controlled Failure", 2},
          {"Controlled Failurure", 2}, {"Query", 4}),
};

static const Term *look_up(const Vocabulary *vocabulary, const char *word)
{
    for (const WordList *list = word_lists; list < word_lists + COUNT_OF(word_lists); list++)
        for (const Term *term = list->words;
             (!vocabulary || list->vocabulary == vocabulary) && term->name; term++)
            if (str_equal_nocase(term->name, word))
                return term;
    return NULL;
}

bool flag_word_value(const Vocabulary *vocabulary, const char *word, uint64_t *value)
{
    const Term *term = look_up(vocabulary, word);
    if (term) {
        *value = term->value;
        return true;
    }
    /* clinfo prints a value that it has no name for as "<unknown> (0x40)". */
    const char *number = strstr(word, "<unknown> (");
    if (number && scan_literal(&number, "<unknown> ("))
        return scan_uint(&number, value);
    return vocabulary_value(vocabulary, word, value);
}

bool flag_word_is_known(const char *word)
{
    return look_up(NULL, word) != NULL;
}
