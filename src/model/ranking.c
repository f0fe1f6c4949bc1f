#include "model/ranking.h"

#include "model/version.h"

bool is_less_better(const Property *property)
{
    return property->less_is_better || property->judgement == JUDGE_ALIGNMENT ||
           property->judgement == JUDGE_RESTRICTION;
}

uint64_t number_rank(const Property *property, uint64_t number)
{
    return is_less_better(property) ? ~number : number;
}

static uint64_t text_rank(const Property *property, const Value *value)
{
    uint64_t version;
    if (property->judgement == JUDGE_VERSION)
        return version_from_banner(value->text, &version) ? version : 0;
    if (!property->vocabulary)
        return value->core_hash;
    const Term *term = vocabulary_find(property->vocabulary, value->text);
    return term ? (uint64_t)(term - property->vocabulary->terms) + 1 : 0;
}

uint64_t value_rank(const Property *property, const Value *value)
{
    switch (property->type) {
    case TYPE_BOOL:
    case TYPE_NUMBER:
        return number_rank(property, value->number);
    case TYPE_PROBE:
        return value->number == PROBE_PASSED ? 2 : value->number == PROBE_FAILED;
    case TYPE_VERSION:
        return value->number - version_unpack_as(property->layout, value->number).patch;
    case TYPE_TEXT:
        return text_rank(property, value);
    default:
        return value->core_hash;
    }
}

/* That it builds comes first, then its kernels, then their work groups, then their private memory.
 */
uint64_t build_rank(const Build *build)
{
    uint64_t work_items = 0, private_bytes = 0;
    FOR_EACH (const BuiltKernel, kernel, build->kernels) {
        work_items += (uint16_t)kernel->figures[FIGURE_WORK_GROUP];
        private_bytes += (uint16_t)kernel->figures[FIGURE_PRIVATE_MEMORY];
    }
    const uint64_t most = (1 << 24) - 1;
    return (uint64_t)build->status << 62 | (uint64_t)build->kernels.count << 48 |
           MIN(work_items, most) << 24 | (most - MIN(private_bytes, most));
}
