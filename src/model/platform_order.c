#include "model/platform_order.h"

#include "base/bounds.h"
#include "base/str.h"

bool loader_is_ocl_icd(const Node *facts)
{
    return str_starts(str_or(node_string(node_get(facts, "vendor")), ""), "OCL Icd");
}

/* ocl-icd goes by the number of GPUs, then of CPUs, then of all devices. */
static uint64_t weight(const Platform *platform)
{
    enum { CPU_BIT = 2, GPU_BIT = 4, BASE = MAX_DEVICES + 1 };
    uint64_t gpus = 0, cpus = 0;
    FOR_EACH (const Device, device, platform->devices) {
        uint64_t type = answers_number(&device->answers, DEVICE_type, 0);
        gpus += (type & GPU_BIT) != 0;
        cpus += (type & CPU_BIT) != 0;
    }
    return (gpus * BASE + cpus) * BASE + platform->devices.count;
}

typedef struct {
    uint64_t weight;
    size_t position;
    Platform platform;
} Ranked;

static int heavier_first(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    return a->weight != b->weight ? ORDER_OF(b->weight, a->weight)
                                  : ORDER_OF(a->position, b->position);
}

void report_order_platforms(Report *report)
{
    const Node *sorting = node_get(node_get(report->host, "environment"), "OCL_ICD_PLATFORM_SORT");
    if (report->source != SOURCE_LIVE || !loader_is_ocl_icd(report->loader) ||
        str_equal(node_string(sorting), "none"))
        return;
    Platform *platforms = report->platforms.items;
    VECTOR(Ranked) ranking = {0};
    for (size_t i = 0; i < report->platforms.count; i++)
        *VECTOR_PUSH(report->host->arena, ranking) =
            (Ranked){weight(&platforms[i]), i, platforms[i]};
    VECTOR_SORT(ranking, heavier_first);
    for (size_t i = 0; i < ranking.count; i++)
        platforms[i] = ranking.items[i].platform;
}
