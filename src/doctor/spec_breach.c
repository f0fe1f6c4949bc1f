#include "doctor/spec_breach.h"

const Value *breaches_witness(const Breaches *breaches, PropertyId id)
{
    if (breaches->is_blamed[id] ||
        answers_support(breaches->answers, &property_table[id]) == ANSWER_NO)
        return NULL;
    return answers_value(breaches->answers, id);
}

void breaches_blame(Breaches *breaches, PropertyId id)
{
    breaches->is_blamed[id] = !property_lists_features(&property_table[id]);
}

void breaches_add(Breaches *breaches, PropertyId id, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const char *message = arena_vprintf(breaches->arena, pattern, arguments);
    va_end(arguments);
    *VECTOR_PUSH(breaches->arena, breaches->found) = (Breach){&property_table[id], message};
    breaches_blame(breaches, id);
}
