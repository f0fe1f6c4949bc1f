#include "model/wrapped.h"

bool is_wrapped(const Answers *answers, const Property *property)
{
    if (!property->wraps)
        return false;
    const Value *own = answers_value(answers, property_id(property)),
                *whole = answers_value(answers, property_id(property->wraps));
    return own && whole && own->number == (whole->number & UINT32_MAX) &&
           answers_number(answers, property_id(property->wraps_with), 1) > 0;
}

const Value *wrapped_value(Arena *arena, const Answers *answers, const Property *property)
{
    const Value *whole = answers_value(answers, property_id(property->wraps));
    return whole ? value_finish(arena, property, (Value){.number = whole->number & UINT32_MAX})
                 : NULL;
}
