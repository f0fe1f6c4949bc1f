/* The answers of one platform, device or card, and what follows from them. */
#include <inttypes.h>

#include "base/hash.h"
#include "base/str.h"
#include "model/answers.h"
#include "os/text.h"

Tristate answers_list_has(const Answers *answers, PropertyId list, const char *name)
{
    const Value *names = answers_value(answers, list);
    if (!names)
        return ANSWER_UNKNOWN;
    return value_find_name(names, name) ? ANSWER_YES : ANSWER_NO;
}

static Tristate version_reaches(const Answers *answers, PropertyId id, uint32_t wanted)
{
    const char *banner = answers_text(answers, id);
    uint64_t version;
    if (!banner || !version_from_banner(banner, &version))
        return ANSWER_UNKNOWN;
    return version >= wanted ? ANSWER_YES : ANSWER_NO;
}

static Tristate either(Tristate a, Tristate b)
{
    return a == ANSWER_YES || b == ANSWER_NO ? a : b;
}

Tristate answers_support(const Answers *answers, const Property *property)
{
    if (!property->since && !property->extensions[0])
        return ANSWER_YES;
    bool of_platform = property->scope == SCOPE_PLATFORM;
    PropertyId version = of_platform ? PLATFORM_version : DEVICE_version;
    PropertyId extensions = of_platform ? PLATFORM_extensions : DEVICE_extensions;
    Tristate support =
        property->since ? version_reaches(answers, version, property->since) : ANSWER_NO;
    for (size_t i = 0; i < MAX_GATE_EXTENSIONS && property->extensions[i]; i++)
        support = either(support, answers_list_has(answers, extensions, property->extensions[i]));
    return support;
}

State answers_state(const Answers *answers, const Property *property)
{
    const Value *value = answers->of[property_id(property)];
    if (value)
        return value->is_error ? STATE_ERROR : STATE_VALUE;
    return answers_support(answers, property) == ANSWER_NO ? STATE_UNSUPPORTED : STATE_UNKNOWN;
}

const Builds *answers_builds(const Answers *answers)
{
    static const Builds none = {0};
    const Value *value = answers_value(answers, DEEP_user_kernels);
    return value ? value->builds : &none;
}

bool answers_are_of_cpu(const Answers *answers)
{
    return answers_number(answers, DEVICE_type, 0) & DEVICE_TYPE_CPU_BIT;
}

bool answers_are_of_host_processor(const Answers *answers)
{
    return !(answers_number(answers, DEVICE_type, 0) & DEVICE_TYPE_GPU_BIT) &&
           (answers_are_of_cpu(answers) ||
            search_nocase(str_or(answers_text(answers, DEVICE_name), ""), "emulation"));
}

/* Without cpufreq, PoCL gives the current clock, and nothing in its answers says when that is. */
bool answers_is_volatile(const Answers *answers, const Property *property)
{
    return property->judgement == JUDGE_VOLATILE ||
           (property->is_volatile_on_pocl && answers_are_of_cpu(answers) &&
            search_nocase(str_or(answers_text(answers, DEVICE_version), ""), "pocl"));
}

void answers_drop_invalid(Answers *answers)
{
    if (!answers_number(answers, DEVICE_luid_valid, false))
        answers->of[DEVICE_luid] = NULL;
}

typedef enum { HASH_WHOLE, HASH_CORE, HASH_STABLE } HashDepth;

static uint64_t sum_hashes(const Answers *answers, bool (*chosen)(const Property *),
                           HashDepth depth)
{
    uint64_t sum = 0;
    FOR_EACH_PROPERTY (property) {
        const Value *value = answers->of[property_id(property)];
        if (value && chosen(property) &&
            !(depth == HASH_STABLE && answers_is_volatile(answers, property)))
            sum +=
                hash_number(property->query, depth == HASH_WHOLE ? value->hash : value->core_hash);
    }
    return hash_number(0, sum);
}

uint64_t answers_hash(const Answers *answers, bool (*chosen)(const Property *))
{
    return sum_hashes(answers, chosen, HASH_WHOLE);
}

uint64_t answers_core_hash(const Answers *answers, bool (*chosen)(const Property *))
{
    return sum_hashes(answers, chosen, HASH_CORE);
}

uint64_t answers_stable_hash(const Answers *answers, bool (*chosen)(const Property *))
{
    return sum_hashes(answers, chosen, HASH_STABLE);
}

bool answers_is_wrapped(const Answers *answers, const Property *property)
{
    if (!property->wraps)
        return false;
    const Value *own = answers_value(answers, property_id(property)),
                *whole = answers_value(answers, property_id(property->wraps));
    return own && whole && own->number == (whole->number & UINT32_MAX) &&
           answers_number(answers, property_id(property->wraps_with), 1) > 0;
}

const Value *answers_wrapped_value(Arena *arena, const Answers *answers, const Property *property)
{
    const Value *whole = answers_value(answers, property_id(property->wraps));
    return whole ? value_finish(arena, property, (Value){.number = whole->number & UINT32_MAX})
                 : NULL;
}

bool answers_is_pci_id(const Answers *answers, const Property *property)
{
    enum { LOWEST_ID = 0x1000 };
    uint64_t number =
        property->may_hold_pci_id ? answers_number(answers, property_id(property), 0) : 0;
    return number >= LOWEST_ID && number <= UINT16_MAX &&
           answers_list_has(answers, DEVICE_extensions, "cl_amd_device_attribute_query") ==
               ANSWER_YES;
}

/* The greatest CL_KERNEL_LOCAL_MEM_SIZE of a kernel that may still run. An H100 launches kernels
 * with twice its local_mem_size and more, and NVIDIA's compiler refuses those that it could not.
 * rusticl 22.3 counts every variable twice. */
static uint64_t local_memory_allowed(const char *platform, const Answers *device)
{
    uint64_t size = answers_number(device, DEVICE_local_mem_size, 0);
    if (answers_list_has(device, DEVICE_extensions, "cl_nv_device_attribute_query") == ANSWER_YES)
        return UINT64_MAX;
    return str_equal(platform, "rusticl") ? 2 * size : size;
}

/* The kernel's own CL_KERNEL_WORK_GROUP_SIZE is no limit here, since NVIDIA gives 256 for kernels
 * that run with more. AMD allows a required size up to its own, larger maximum. */
static const char *work_group_excess(Arena *arena, const Answers *device, const size_t *required)
{
    const Value *sizes = answers_value(device, DEVICE_max_work_item_sizes);
    PropertyId total = answers_number(device, DEVICE_max_work_group_size_amd, 0) >
                               answers_number(device, DEVICE_max_work_group_size, 0)
                           ? DEVICE_max_work_group_size_amd
                           : DEVICE_max_work_group_size;
    uint64_t most = answers_number(device, total, 0);
    if (most && (double)required[0] * (double)required[1] * (double)required[2] > (double)most)
        return arena_printf(arena, "%s is %" PRIu64, property_table[total].key, most);
    for (size_t i = 0; sizes && i < MIN(sizes->count, WORK_DIMENSIONS); i++)
        if (sizes->items[i].number && required[i] > sizes->items[i].number)
            return arena_printf(arena, "max_work_item_sizes allows %" PRIu64 " in dimension %zu",
                                sizes->items[i].number, i);
    return NULL;
}

const char *launch_limit_exceeded(Arena *arena, const char *platform, const Answers *device,
                                  const BuiltKernel *kernel, const size_t required[WORK_DIMENSIONS])
{
    const char *excess = work_group_excess(arena, device, required);
    if (excess)
        return arena_printf(arena, "kernel %s requires work groups of %zu x %zu x %zu, and %s",
                            kernel->name, required[0], required[1], required[2], excess);
    uint64_t used = kernel->figures[FIGURE_LOCAL_MEMORY],
             most = answers_number(device, DEVICE_local_mem_size, 0);
    if (!most || used == FIGURE_UNKNOWN || used <= local_memory_allowed(platform, device))
        return NULL;
    return arena_printf(
        arena, "kernel %s needs %" PRIu64 " bytes of local memory, and local_mem_size is %" PRIu64,
        kernel->name, used, most);
}

double answers_allocation_share(const Answers *answers)
{
    uint64_t memory = answers_number(answers, DEVICE_global_mem_size, 0),
             limit = answers_number(answers, DEVICE_max_mem_alloc_size, 0);
    return memory ? (double)limit / (double)memory : 0;
}
