#include "diff/side_effects.h"

#include "base/str.h"

static bool is_gate_of_a_count(const char *extension)
{
    FOR_EACH_PROPERTY (property)
        if (property->counts_other_cards && str_equal(property->extensions[0], extension))
            return true;
    return false;
}

static bool is_side_effect(const Finding *finding, size_t cards_before, size_t cards_after)
{
    /* A card that is left alone has no use for the extension, and its driver drops it. */
    if (finding->rule == RULE_EXTENSION_LOST)
        return cards_after == 1 && cards_before > 1 && is_gate_of_a_count(finding->item);
    if (!finding->property->counts_other_cards)
        return false;
    if (finding->rule == RULE_LIMIT_RAISED)
        return finding->after->number + cards_before <= finding->before->number + cards_after;
    if (finding->rule != RULE_LIMIT_REDUCED)
        return false;
    bool reaches_all = finding->after->number + 1 == cards_after;
    return reaches_all ||
           finding->before->number + cards_after <= finding->after->number + cards_before;
}

void drop_side_effects(Findings *findings, size_t cards_before, size_t cards_after)
{
    size_t kept = 0;
    FOR_EACH (const Finding, finding, *findings)
        if (!is_side_effect(finding, cards_before, cards_after))
            findings->items[kept++] = *finding;
    findings->count = kept;
}

void note_side_effects(Arena *arena, Finding *loss, const Listing *listing)
{
    FOR_EACH_PROPERTY (property)
        if (property->counts_other_cards &&
            answers_number(&listing->device->answers, property_id(property), 0))
            strings_add(arena, &loss->related, property->key);
}
