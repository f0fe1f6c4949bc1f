/* Judges a changed number: by its tolerance, and by the allocation limit that it follows. */
#include "diff/internal.h"

static const Property *const allocation = &property_table[DEVICE_max_mem_alloc_size];

/* The bytes of the largest buffer or image that a derived limit allows. */
static double allowed_bytes(const Answers *answers, const Property *limit)
{
    enum { MAX_PIXEL_BYTES = 16 };
    double number = (double)answers_number(answers, property_id(limit), 0);
    return limit->derivation == DERIVED_AS_BYTES    ? number
           : limit->derivation == DERIVED_AS_PIXELS ? number * MAX_PIXEL_BYTES
                                                    : number * number * MAX_PIXEL_BYTES;
}

static double allocation_bytes(const Answers *answers)
{
    return (double)answers_number(answers, DEVICE_max_mem_alloc_size, 0);
}

/* The fraction of the largest allocation that the limit lets a program use. */
static double usable_fraction(const Answers *answers, const Property *limit)
{
    return MIN(allowed_bytes(answers, limit) / allocation_bytes(answers), 1);
}

/* The two sides of a part, by which has the lower number. */
typedef struct {
    const Answers *low, *high;
} OrderedSides;

static OrderedSides order_sides(const Part *part, const Property *limit)
{
    return allowed_bytes(part->after, limit) < allowed_bytes(part->before, limit)
               ? (OrderedSides){part->after, part->before}
               : (OrderedSides){part->before, part->after};
}

/* Rounding a length to a power of two can leave half of it, and so a quarter of a square. */
#define MIN_FRACTION_OF_LENGTH 0.5
#define MIN_FRACTION_OF_SQUARE 0.25
#define MIN_FRACTION_KEPT 0.98 /* of the fraction on the higher side */

/* A limit that is far below the allocation limit, or that fell further, has a cause of its own. */
bool moved_with_allocation(const Part *part, const Property *limit)
{
    OrderedSides sides = order_sides(part, limit);
    if (!limit->derivation || allocation_bytes(sides.low) == 0 ||
        allocation_bytes(sides.low) >= allocation_bytes(sides.high))
        return false;
    double low = usable_fraction(sides.low, limit), high = usable_fraction(sides.high, limit);
    return limit->derivation == DERIVED_AS_SIDE
               ? low >= MIN_FRACTION_OF_SQUARE
               : low >= MIN_FRACTION_OF_LENGTH && low >= MIN_FRACTION_KEPT * high;
}

/* An image may be wide and flat, so a shorter side is a loss even where no square image of the
 * longer one could be allocated. The allocation limit explains it only if that square ceased to
 * fit. */
static bool is_explained_by_allocation(const Part *part, const Property *limit)
{
    OrderedSides sides = order_sides(part, limit);
    double square = allowed_bytes(sides.high, limit);
    return moved_with_allocation(part, limit) &&
           (limit->derivation != DERIVED_AS_SIDE ||
            (allocation_bytes(sides.low) <= square && square <= allocation_bytes(sides.high)));
}

/* Whether an answer on either side is not the quantity that its property names. */
static bool is_meaningless(const Part *part, const Property *property, uint64_t before,
                           uint64_t after)
{
    /* An alignment of 0 means "does not apply", not "anything goes". */
    return (property->judgement == JUDGE_ALIGNMENT && (before == 0 || after == 0)) ||
           (answers_is_wrapped(part->before, property) &&
            answers_is_wrapped(part->after, property)) ||
           answers_is_pci_id(part->before, property) || answers_is_pci_id(part->after, property);
}

Rule comparison_number_rule(const Comparison *comparison, const Property *property, uint64_t before,
                            uint64_t after)
{
    const Part *part = comparison->part;
    const Policy *policy = comparison->policy;
    const Tolerances *tolerances = &policy->tolerances;
    if (is_meaningless(part, property, before, after))
        return RULE_VALUE_CHANGED;
    if (is_tolerated(tolerances, part, property, before, after))
        return RULE_WITHIN_TOLERANCE;
    if (is_judged_as_share(policy, part, property))
        return rule_for_share(part);
    /* A derived limit that has a tolerance of its own is held to that. */
    if (property->derivation && !tolerances->of[property_id(property)].count &&
        is_explained_by_allocation(part, property)) {
        if (is_judged_as_share(policy, part, allocation))
            return RULE_MACHINE_CHANGED;
        if (is_tolerated(tolerances, part, allocation,
                         answers_number(part->before, DEVICE_max_mem_alloc_size, 0),
                         answers_number(part->after, DEVICE_max_mem_alloc_size, 0)))
            return RULE_WITHIN_TOLERANCE;
    }
    bool is_worse = number_rank(property, after) < number_rank(property, before);
    return rule_for(property, is_worse ? DIRECTION_WORSE : DIRECTION_BETTER);
}
