#include "show/planning.h"

#include <inttypes.h>

#include "format/value_node.h"
#include "model/display.h"

Plan plan_largest_buffer(Arena *arena, const Report *report, const Answers *answers)
{
    uint64_t limit = answers_number(answers, DEVICE_max_mem_alloc_size, 0),
             memory = answers_number(answers, DEVICE_global_mem_size, 0), bytes;
    if (!limit || !memory)
        return (Plan){0, "it takes both the allocation limit and the global memory"};
    /* Drivers ignore the limits of a process, which must hold a buffer's data all the same. */
    const char *scarcest = "global memory";
    FOR_EACH_CHILD (fact, node_get(report->host, "limits")) {
        if (quantity_read(fact, UNIT_CAPACITY, &bytes, &(Error){0}) && bytes && bytes < memory) {
            memory = bytes;
            scarcest = arena_printf(arena, "the %s limit", fact->key);
        }
    }
    /* The driver, the display and other buffers need room too. */
    uint64_t cap = memory / 5 * 4 + memory % 5 * 4 / 5;
    if (limit <= cap)
        return (Plan){limit,
                      arena_printf(arena, "the allocation limit, which is within 80%% of %s (%s)",
                                   scarcest, display_bytes(arena, cap))};
    return (Plan){cap, arena_printf(arena, "80%% of %s, which is below the allocation limit (%s)",
                                    scarcest, display_bytes(arena, limit))};
}

Plan plan_work_group_size(Arena *arena, const Answers *answers)
{
    enum { USUAL_BEST = 256 };
    const Value *by_dimension = answers_value(answers, DEVICE_max_work_item_sizes);
    uint64_t limit = answers_number(answers, DEVICE_max_work_group_size, 0);
    if (by_dimension && by_dimension->count)
        limit = MIN(limit, by_dimension->items[0].number);
    if (!limit)
        return (Plan){0, "it takes the device's work-group limit"};
    uint64_t size = USUAL_BEST;
    while (size > limit)
        size /= 2;
    uint64_t multiple =
        answers_number(answers, DEVICE_preferred_work_group_size_multiple,
                       answers_number(answers, DEEP_kernel_preferred_work_group_size_multiple, 0));
    /* If any smaller power of two is a multiple, so is this one. */
    const char *fit =
        !multiple ? "the preferred multiple is unknown"
        : size % multiple
            ? arena_printf(arena, "none is a multiple of the preferred %" PRIu64, multiple)
            : arena_printf(arena, "a multiple of the preferred %" PRIu64, multiple);
    return (Plan){size, arena_printf(arena,
                                     "the largest power of two within %d and the limit of %" PRIu64
                                     "; %s",
                                     USUAL_BEST, limit, fit)};
}
