#include "doctor/spec_impossible.h"

#include "model/display.h"

/* No size or count comes near an exbibyte; such a number is a negative one, or stray bytes. */
#define GARBAGE (UINT64_C(1) << 60)

/* Many 32-bit limits are rightly all ones, for "no limit". These describe hardware, and are not. */
static const PropertyId never_unlimited[] = {DEVICE_max_compute_units, DEVICE_max_clock_frequency,
                                             DEVICE_max_work_item_dimensions};

/* Each alignment, and whether 0 may stand for "does not apply". */
static const struct {
    PropertyId id;
    bool may_be_zero;
} alignments[] = {
    {DEVICE_mem_base_addr_align, false},  {DEVICE_min_data_type_align_size, false},
    {DEVICE_image_pitch_alignment, true}, {DEVICE_image_base_address_alignment, true},
    {DEVICE_page_size_qcom, true},
};

static bool is_garbage(const Property *property, const Value *value)
{
    if (property->judgement != JUDGE_LIMIT && property->judgement != JUDGE_SPEED)
        return false;
    uint64_t largest = value->number, ceiling = GARBAGE;
    FOR_EACH_ITEM (item, value)
        largest = MAX(largest, item->number);
    for (size_t i = 0; i < COUNT_OF(never_unlimited); i++)
        if (never_unlimited[i] == property_id(property))
            ceiling = INT32_MAX;
    return largest >= ceiling;
}

static bool is_misaligned(PropertyId id, uint64_t number)
{
    for (size_t i = 0; i < COUNT_OF(alignments); i++)
        if (alignments[i].id == id)
            return number ? (number & (number - 1)) != 0 : !alignments[i].may_be_zero;
    return false;
}

const char *spec_impossibility(Arena *arena, const Answers *answers, const Property *property)
{
    PropertyId id = property_id(property);
    const Value *value = answers_value(answers, id);
    if (!value || (property->type != TYPE_NUMBER && property->type != TYPE_NUMBERS) ||
        answers_support(answers, property) == ANSWER_NO)
        return NULL;
    if (is_garbage(property, value))
        return "more than any device has";
    if (is_misaligned(id, value->number))
        return "no power of two";
    if (id == DEVICE_address_bits && value->number != 32 && value->number != 64)
        return "neither 32 nor 64";
    uint64_t memory = answers_number(answers, DEVICE_global_mem_size, UINT64_MAX);
    if (id == DEVICE_max_mem_alloc_size && value->number > memory)
        return arena_printf(arena, "%s more than the global_mem_size of %s",
                            display_bytes(arena, value->number - memory),
                            display_bytes(arena, memory));
    return NULL;
}
