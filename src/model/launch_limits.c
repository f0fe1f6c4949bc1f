#include "model/launch_limits.h"

#include <inttypes.h>

#include "base/str.h"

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
