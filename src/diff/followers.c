#include "diff/followers.h"

static bool is_changed_limit(const Finding *finding)
{
    return (finding->rule == RULE_LIMIT_REDUCED || finding->rule == RULE_LIMIT_RAISED) &&
           finding->property->type == TYPE_NUMBER;
}

/* The part of one allocation that the limit lets a program use. */
static double share_of(Derivation derivation, const Value *limit, const Value *allocation)
{
    enum { MAX_PIXEL_BYTES = 16 };
    double number = (double)limit->number;
    double bytes = derivation == DERIVED_AS_BYTES    ? number
                   : derivation == DERIVED_AS_PIXELS ? number * MAX_PIXEL_BYTES
                                                     : number * number * MAX_PIXEL_BYTES;
    return bytes >= (double)allocation->number ? 1 : bytes / (double)allocation->number;
}

/* A limit that is far below the allocation limit, or that fell further, has a cause of its own.
 * Rounding a side to a power of two can leave a quarter of the area. */
static bool follows(const Finding *finding, const Finding *cause)
{
    Derivation derivation = finding->property->derivation;
    if (!derivation || !is_changed_limit(finding) || finding->rule != cause->rule)
        return false;
    double before = share_of(derivation, finding->before, cause->before),
           after = share_of(derivation, finding->after, cause->after);
    double low = cause->rule == RULE_LIMIT_REDUCED ? after : before,
           high = cause->rule == RULE_LIMIT_REDUCED ? before : after;
    return derivation == DERIVED_AS_SIDE ? low >= 0.25 : low >= 0.5 && low >= 0.98 * high;
}

void fold_derived_limits(Arena *arena, Findings *findings)
{
    Finding cause = {0};
    FOR_EACH (const Finding, finding, *findings)
        if (finding->property == &property_table[DEVICE_max_mem_alloc_size] &&
            is_changed_limit(finding))
            cause = *finding;
    if (!cause.property)
        return;
    size_t kept = 0;
    FOR_EACH (const Finding, finding, *findings) {
        if (follows(finding, &cause))
            *VECTOR_PUSH(arena, cause.derived) = *finding;
        else
            findings->items[kept++] = *finding;
    }
    findings->count = kept;
    FOR_EACH (Finding, finding, *findings)
        if (finding->property == cause.property)
            *finding = cause;
}
