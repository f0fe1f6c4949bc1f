/* The entries under `tolerances`. */
#include <stdlib.h>

#include "base/str.h"
#include "format/format.h"
#include "policy/internal.h"

static bool read_margin(const Node *node, const Property *property, Tolerance *tolerance,
                        Error *error)
{
    if (node->kind != NODE_STRING && node->kind != NODE_NUMBER)
        return shape_refuse(node, "a share such as 5% or an amount such as 64MiB", error);
    if (str_ends(node->text, "%")) {
        char *end;
        tolerance->fraction = strtod(node->text, &end) / 100;
        return (is_digit(*node->text) && str_equal(str_skip_blanks(end), "%") &&
                tolerance->fraction <= 1) ||
               shape_refuse(node, "a share from 0% to 100%", error);
    }
    Amount amount;
    if (!amount_parse(property, node->text, &amount, error))
        return FAIL_AT(error, node->place, "%s", error->cause);
    tolerance->amount = amount.whole;
    return amount.whole || !amount.has_fraction ||
           shape_refuse(node, "a share with its sign, such as 5%", error);
}

static bool read_entry(Arena *arena, const Node *node, const Property *property,
                       Tolerance *tolerance, Error *error)
{
    if (node->kind != NODE_MAP)
        return read_margin(node, property, tolerance, error);
    const Node *within;
    RequirementScope subject = property->scope == SCOPE_CARD       ? ABOUT_CARD
                               : property->scope == SCOPE_PLATFORM ? ABOUT_PLATFORM
                                                                   : ABOUT_DEVICE;
    return shape_only_members(node, KEYS("within", "devices"), error) &&
           shape_require(node, "within", &within, error) &&
           read_margin(within, property, tolerance, error) &&
           requirements_read(arena, node_get(node, "devices"), subject | ABOUT_PLATFORM_NAME,
                             &tolerance->devices, error);
}

static bool read_property(Arena *arena, const Node *node, Tolerances *tolerances, Error *error)
{
    enum { MAX_ENTRIES = 100 };
    const Property *property = property_named_at(node, node->key, error);
    if (!property)
        return false;
    PropertyId id = property_id(property);
    if (property->type != TYPE_NUMBER && property->type != TYPE_NUMBERS)
        return FAIL_AT(error, node->place, "%s is not a number, so it can have no tolerance",
                       property->key);
    if (tolerances->of[id].count)
        return FAIL_AT(error, node->place, "%s has a tolerance already", property->key);
    if (node->kind != NODE_LIST)
        return read_entry(arena, node, property, VECTOR_PUSH(arena, tolerances->of[id]), error);
    if (!node->first || node_count(node) > MAX_ENTRIES)
        return FAIL_AT(error, node->place, "%s takes from 1 to %d tolerances", property->key,
                       MAX_ENTRIES);
    FOR_EACH_CHILD (entry, node) {
        Tolerance *tolerance = VECTOR_PUSH(arena, tolerances->of[id]);
        if (!read_entry(arena, entry, property, tolerance, error))
            return false;
        if (entry != node->first && tolerance->devices.count == 0)
            return FAIL_AT(error, entry->place,
                           "the last tolerance that fits counts, so one for every device must "
                           "come first");
    }
    return true;
}

bool tolerances_read(Arena *arena, const Node *map, Tolerances *tolerances, Error *error)
{
    if (!shape_expect(map, NODE_MAP, error))
        return false;
    FOR_EACH_CHILD (member, map)
        if (!read_property(arena, member, tolerances, error))
            return false;
    return true;
}

/* The old answers decide, because otherwise a value could fall into the range of a looser
 * tolerance. The new ones are the fallback, since the consensus of a fleet's peers has no name. */
static bool applies_to_device(const Tolerance *tolerance, const Part *part)
{
    Part old = {.platform = part->platform, .after = part->before};
    Tristate fits = requirements_test(&tolerance->devices, (Candidate){.part = &old});
    if (fits == ANSWER_UNKNOWN)
        fits = requirements_test(&tolerance->devices, (Candidate){.part = part});
    return fits == ANSWER_YES;
}

uint64_t tolerated_change(const Tolerances *tolerances, const Part *part, const Property *property,
                          uint64_t before)
{
    Tolerance chosen = {
        .fraction = property_is_memory_size(property) ? 0.01 : property->tolerance_percent / 100.0};
    FOR_EACH (const Tolerance, tolerance, tolerances->of[property_id(property)])
        if (applies_to_device(tolerance, part))
            chosen = *tolerance;
    double share = (double)before * chosen.fraction;
    return share >= (double)UINT64_MAX ? UINT64_MAX : MAX(chosen.amount, (uint64_t)share);
}

/* Measured figures fluctuate, so a gain is a finding only if the reverse change would be. */
bool is_tolerated(const Tolerances *tolerances, const Part *part, const Property *property,
                  uint64_t before, uint64_t after)
{
    bool is_reversed = property->judgement == JUDGE_MEASURED &&
                       number_rank(property, after) > number_rank(property, before);
    return MAX(before, after) - MIN(before, after) <=
           tolerated_change(tolerances, part, property, is_reversed ? after : before);
}
